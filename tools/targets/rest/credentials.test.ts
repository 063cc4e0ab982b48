import { expect, test } from "vitest";
import { credentialsIn } from "./credentials.js";

test("a key that a response shows is a credential, unlike an id, a page's token or Assay's own text", () => {
  const long = (letter) => letter.repeat(32);
  const item = { id: long("a"), key: long("b"), clientSecret: long("c"), token: `zq0000001${long("x")}` };
  const body = JSON.stringify({ results: [item, { key: "colour" }], next_page_token: long("d") });
  expect(credentialsIn(body)).toEqual([long("b"), long("c")]);
});
