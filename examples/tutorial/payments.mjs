import { once } from "node:events";
import { createService } from "./service.mjs";

export default async ({ clock }) => {
  const server = createService({ now: clock }).listen(0, "127.0.0.1");
  await once(server, "listening");

  async function send(method, path, body, headers) {
    const url = `http://127.0.0.1:${server.address().port}${path}`;
    const response = await fetch(url, { method, headers, body: JSON.stringify(body) });
    return { status: response.status, ...(await response.json()) };
  }

  return {
    charge: (key, amount) => send("POST", "/payments", { amount }, { "idempotency-key": key }),
    refund: (id, amount) => send("POST", `/payments/${id}/refunds`, { amount }),
    get: (id) => send("GET", `/payments/${id}`),
    [Symbol.dispose]() {
      server.close();
      server.closeAllConnections();
    },
  };
};
