// A payments service as one might find it: REST over node:http, with no knowledge of Assay.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setImmediate as askBank } from "node:timers/promises";

const KEY_LIFETIME_MS = 24 * 60 * 60 * 1000;

export function createService({ now = Date.now } = {}) {
  const payments = new Map();
  const keys = new Map();

  async function capture(amount) {
    await askBank();
    const payment = { id: `pay_${randomUUID()}`, amount, refunded: 0 };
    payments.set(payment.id, payment);
    return payment;
  }

  async function charge(key, { amount }) {
    const earlier = keys.get(key);
    if (earlier && now() - earlier.at < KEY_LIFETIME_MS) {
      if (earlier.amount !== amount) return [422, { error: "key_reused" }];
      return [200, { id: (await earlier.payment).id }];
    }
    const payment = capture(amount);
    keys.set(key, { amount, at: now(), payment });
    return [201, { id: (await payment).id }];
  }

  function refund(payment, { amount }) {
    if (payment.refunded + amount > payment.amount) return [409, { error: "too_much" }];
    payment.refunded += amount;
    return [200, payment];
  }

  async function route(request) {
    const { method, url, headers } = request;
    if (method === "POST" && url === "/payments") return charge(headers["idempotency-key"], await json(request));
    const [, id, isRefund] = /^\/payments\/([^/]+)(\/refunds)?$/.exec(url) ?? [];
    const payment = payments.get(id);
    if (payment && method === "GET" && !isRefund) return [200, payment];
    if (payment && method === "POST" && isRefund) return refund(payment, await json(request));
    return [404, { error: "not_found" }];
  }

  return createServer(async (request, response) => {
    const [status, body] = await route(request).catch(() => [400, { error: "bad_request" }]);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
}
