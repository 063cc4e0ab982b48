import { expect, test } from "vitest";
import { redacted } from "./redact.js";

const target = {
  url: "http://ada:open%20sesame@127.0.0.1/rpc?key=query%2Fsecret&mode=test",
  headers: { authorization: "Bearer hush-0123456789", "x-key": 'a"quoted' },
};

test.each([
  ["bad Bearer hush-0123456789", "bad [hidden]"],
  ['"token hush-0123…', '"token [hidden]…'],
  ['"a\\"quoted"', '"[hidden]"'],
  ["POST /rpc?key=query%2Fsecret&mode=test", "POST /rpc?[hidden]"],
  ["no key query/secret", "no key [hidden]"],
  ["open sesame", "[hidden]"],
  [`Basic ${btoa("ada:open sesame")}`, "Basic [hidden]"],
  ["a test for ada…", "a test for ada…"],
])("an echo of %s is reported as %s", (text, shown) => {
  expect(redacted(text, target)).toBe(shown);
});

test("a secret is hidden in the keys of a reply, and in no key of the history itself", () => {
  const history = [{ id: 1, args: [], reply: { args: { count: 1 } } }];
  expect(redacted(history, { url: target.url, headers: { "x-key": "args" } })).toEqual([
    { id: 1, args: [], reply: { "[hidden]": { count: 1 } } },
  ]);
});
