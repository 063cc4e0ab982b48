import { expect, test } from "vitest";
import { rpcTarget } from "./rpc.js";

test("a by-name method gets its arguments as an object, and any other as a list", async () => {
  const params = [{ name: "key" }, { name: "ttl" }];
  const operations = [
    { name: "put", params, paramStructure: "by-name" },
    { name: "set", params },
  ];
  const hello = { protocol: 1, name: "echo", operations: ["put", "set"], durable: false };
  const send = async (request) => ({ result: request.method === "assay.hello" ? hello : request.params });
  const target = await rpcTarget({ label: "echo", alive: true, send, async close() {} }, 1000, undefined, operations);
  const sent = async (operation, ...args) => (await target.call({ operation, args })).response.value;
  expect([await sent("put", "a", 5), await sent("put", "a"), await sent("set", "a")]).toEqual([
    { key: "a", ttl: 5 },
    { key: "a" },
    ["a"],
  ]);
});
