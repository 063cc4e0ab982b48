import { json } from "node:stream/consumers";
import { afterEach, describe, expect, test, vi } from "vitest";
import { proxyFor } from "./proxy.js";
import { HELLO, listening, runSteps } from "./testing/adapters.js";

afterEach(() => vi.unstubAllEnvs());

const READS = [{ call: "read" }, { call: "read" }, { call: "read" }];

/** A counter at zero. It closes the connection in place of an answer where `drops` says so. */
async function counterThat(drops) {
  const [reads, dropped, uses, urls] = [[], [], new Map(), new Set()];
  const { url } = await listening(async (request, response) => {
    const { id, method } = await json(request);
    uses.set(request.socket, (uses.get(request.socket) ?? 0) + 1);
    urls.add(request.url);
    if (method === "read") reads.push(id);
    if (drops(method, uses.get(request.socket))) dropped.push(request.socket.destroy());
    else response.end(JSON.stringify({ id, result: method === "read" ? 0 : HELLO }));
  });
  return { url, reads, dropped, urls };
}

test("a server that closes each connection once it is idle conforms", async () => {
  const { url, reads } = await counterThat((_, use) => use > 1);
  expect([(await runSteps(READS, { url })).result.status, reads.length]).toEqual(["pass", 3]);
});

test("a long run reuses connections, and one that is closed under a call costs neither blame nor the verdict", async () => {
  const { url, reads, dropped } = await counterThat((method, use) => method === "read" && use > 3);
  const { result } = await runSteps(Array(60).fill(READS[0]), { url, attempts: 11 });
  expect([result.status, dropped.length, new Set(reads).size]).toEqual(["pass", 1, reads.length]);
});

test("a call that the server drops fails, and is not sent again", async () => {
  const { url, reads } = await counterThat((method) => method === "read");
  expect([(await runSteps(READS, { url })).result.failure.rule, reads.length]).toEqual(["assay.no-reply", 1]);
});

describe("a proxy", () => {
  test("carries the requests once NODE_USE_ENV_PROXY asks for it", async () => {
    const [proxy, origin] = [await counterThat(() => false), await counterThat(() => false)];
    vi.stubEnv("NODE_USE_ENV_PROXY", "1");
    vi.stubEnv("http_proxy", proxy.url);
    vi.stubEnv("no_proxy", "other.invalid");
    expect((await runSteps(READS, { url: `${origin.url}rpc` })).result.status).toBe("pass");
    expect([[...proxy.urls], origin.reads]).toEqual([[`${origin.url}rpc`], []]);
  });

  test("is asked for a tunnel to an https URL, and its refusal is named", async () => {
    const { server, url } = await listening(() => {});
    const tunnels = [];
    server.on("connect", (request, socket) => (tunnels.push(request.url), socket.end("HTTP/1.1 407 Who\r\n\r\n")));
    vi.stubEnv("NODE_USE_ENV_PROXY", "1");
    vi.stubEnv("https_proxy", url);
    vi.stubEnv("no_proxy", "other.invalid");
    await expect(runSteps(READS, { url: url.replace("http", "https") })).rejects.toThrow("HTTP 407");
    expect(tunnels).toEqual([new URL(url).host]);
  });

  const ON = { NODE_USE_ENV_PROXY: "1", HTTP_PROXY: "http://upper.invalid" };
  test.each([
    [{ HTTP_PROXY: "http://upper.invalid" }, undefined],
    [{ HTTP_PROXY: "http://upper.invalid", NODE_OPTIONS: "--use-env-proxy" }, "upper.invalid"],
    [{ ...ON, http_proxy: "http://lower.invalid" }, "lower.invalid"],
    [{ ...ON, NO_PROXY: "*" }, undefined],
    [{ ...ON, NO_PROXY: "a.invalid, api.shop.invalid" }, undefined],
    [{ ...ON, NO_PROXY: ".shop.invalid" }, undefined],
    [{ ...ON, NO_PROXY: "*.shop.invalid" }, undefined],
    [{ ...ON, NO_PROXY: "api.shop.invalid:80" }, undefined],
    [{ ...ON, NO_PROXY: "api.shop.invalid:81,.hop.invalid" }, "upper.invalid"],
  ])("under %j is %s", (env, host) => {
    expect(proxyFor(new URL("http://api.shop.invalid/"), env, [])?.host).toBe(host);
  });

  test("is left out for a range of addresses", () => {
    const env = { ...ON, NO_PROXY: "127.0.0.2-127.0.0.10" };
    expect([9, 11].map((last) => proxyFor(new URL(`http://127.0.0.${last}/`), env, [])?.host)).toEqual([
      undefined,
      "upper.invalid",
    ]);
  });
});
