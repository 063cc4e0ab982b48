import { AssayError } from "../io/error.js";
import { jsonText } from "../json/text.js";
import { preview } from "../json/value.js";
import { publicUrl } from "./flags.js";
import { createHttpClient } from "./http-client.js";
import { readResponse } from "./response.js";
import type { Transport } from "./rpc.js";

function hintFor(status: number): string {
  if (status < 400) return " Redirects are not followed: give the final URL.";
  return status === 401 || status === 403 ? " Pass credentials with --header." : "";
}

/** JSON-RPC by POST. */
export async function httpTransport(address: string, given: Record<string, string>): Promise<Transport> {
  const label = `--url ${publicUrl(address)}`;
  const url = new URL(address);
  const client = await createHttpClient(url, label);
  const [path, headers] = [url.pathname + url.search, { "content-type": "application/json", ...given }];
  return {
    label,
    alive: true,
    async send(request, timeoutMs) {
      const post = { name: request.method, method: "POST", path, headers, body: jsonText(request) };
      const { status, statusText, body } = await client.send(post, timeoutMs);
      const reading = readResponse(body, (id) => id === request.id);
      if ("response" in reading) return reading.response;
      const shown = body === "" ? "" : `: ${preview(body.slice(0, 200), 200)}`;
      const what =
        status >= 300
          ? `HTTP ${status} ${statusText}${shown}.${hintFor(status)}`
          : `a body that ${reading.fault}${shown}. ${reading.hint ?? ""}`;
      throw new AssayError(`${label} answered ${request.method} with ${what}`.trimEnd());
    },
    betweenCases: client.considerReuse,
    close: async () => client.close(),
  };
}
