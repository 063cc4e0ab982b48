import { expect, test } from "vitest";
import { readResponse } from "./response.js";

const read = (text) => readResponse(text, (id) => id === 1);

test.each([
  ['{"jsonrpc":"2.0","id":1,"result":0,"error":null}', 'Leave "error" out'],
  ['{"jsonrpc":"2.0","id":1}', '"result": null'],
  ['{"jsonrpc":"2.0","result":0}', '"id" of its request'],
  ['{"id":1,"error":"boom"}', '"code"'],
  ['{"id":1,"error":{"message":"boom"}}', '"code"'],
  ['{"jsonrpc":"1.0","id":1,"result":0}', '"2.0"'],
  ['{"id":"1","result":0}', "as a number"],
  ['{"id":null,"error":{"code":-32700,"message":""}}', "could not read"],
  ['{"jsonrpc":"2.0","method":"log","params":[]}', "only responses"],
  ['[{"id":1,"result":0}]', "not with a list"],
  ['{"id": 1, "result": NaN}', "no NaN"],
  ["{'id': 1, 'result': None}", "JSON encoder"],
  ["{", "one line"],
  ["Content-Length: 20\r", "no header"],
])("%s gets a hint of its own", (text, hint) => {
  expect(read(text).hint).toContain(hint);
});

test.each(["starting", '{"level":"info","error":"none"}', "[INFO] ready"])("%s is taken for a log", (text) => {
  expect(read(text)).toEqual({ fault: "is not a JSON-RPC response" });
});

test("two integers past 2^53 stay apart", () => {
  const { response } = read('{"id":1,"result":[9007199254740993,9007199254740992]}');
  expect(response.result).toEqual([9007199254740993n, 9007199254740992n]);
});

test("a reply nested 100,000 deep is refused by its limit", () => {
  expect(read(`{"id":1,"result":${"[".repeat(1e5)}${"]".repeat(1e5)}}`).fault).toContain("limit of 256 levels");
});
