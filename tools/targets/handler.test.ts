import { expect, onTestFinished, test } from "vitest";
import { loadContract } from "../contract/load.js";
import { serveImplementation, serveReference } from "./serve.js";

const counter = await loadContract("counter");
const request = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });

async function post(serving, message) {
  const server = await serving;
  onTestFinished(() => server.close());
  const body = typeof message === "string" ? message : JSON.stringify(message);
  return (await fetch(server.url, { method: "POST", body })).text();
}
const ask = async (message) => JSON.parse(await post(serveReference(counter, { port: 0 }), message));
const echoing = () => serveImplementation(() => ({ acquire() {}, add: (...args) => args, read() {} }), { port: 0 });

test("a batch is answered in a list, without its notifications", async () => {
  const batch = [
    request(undefined, "acquire", [1000]),
    request("a", "add", { amount: 2, token: "token-1" }),
    7,
    request(1.5, "read"),
  ];
  expect(await ask(batch)).toMatchObject([
    { id: "a", result: "added" },
    { id: null, error: { code: -32600 } },
    { id: 1.5, result: 2 },
  ]);
});

test("notifications alone get no answer, even for an unknown method", async () => {
  expect(await post(echoing(), [request(undefined, "read"), request(undefined, "nothing")])).toBe("");
});

test.each([
  [
    request(1, "add", { token: "t", amuont: 1 }),
    { id: 1, error: { code: -32602, message: expect.stringContaining('"amount"') } },
  ],
  [request(1, "add", { amount: 1 }), { id: 1, error: { code: -32602, message: expect.stringContaining('"token"') } }],
  [request(1, "assay.setClock", { now: 5 }), { id: 1, result: null }],
  [request(1, "read", "text"), { id: 1, error: { code: -32600 } }],
  [[], { id: null, error: { code: -32600 } }],
  ["[".repeat(300), { id: null, error: { code: -32700 } }],
])("a request gets its own id back where it has one: %#", async (message, response) => {
  expect(await ask(message)).toMatchObject(response);
});

test("a served implementation takes parameters by name, and large integers exactly", async () => {
  const message =
    '{"jsonrpc":"2.0","id":9007199254740993,"method":"add","params":{"amount":9007199254740995,"token":"t"}}';
  expect(await post(echoing(), message)).toBe(
    '{"jsonrpc":"2.0","id":9007199254740993,"result":["t",9007199254740995]}',
  );
});
