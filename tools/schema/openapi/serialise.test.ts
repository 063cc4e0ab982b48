import { expect, test } from "vitest";
import { parameterText } from "./serialise.js";

test.each([
  ["path", "simple", false, ["a%20b", "1,2", "x,1,y,2"]],
  ["path", "simple", true, ["a%20b", "1,2", "x=1,y=2"]],
  ["path", "label", false, [".a%20b", ".1,2", ".x,1,y,2"]],
  ["path", "label", true, [".a%20b", ".1.2", ".x=1.y=2"]],
  ["path", "matrix", false, [";p=a%20b", ";p=1,2", ";p=x,1,y,2"]],
  ["path", "matrix", true, [";p=a%20b", ";p=1;p=2", ";x=1;y=2"]],
  ["query", "form", false, ["p=a%20b", "p=1,2", "p=x,1,y,2"]],
  ["query", "form", true, ["p=a%20b", "p=1&p=2", "x=1&y=2"]],
  ["query", "pipeDelimited", false, ["p=a%20b", "p=1%7C2", "p=x%7C1%7Cy%7C2"]],
  ["query", "deepObject", true, ["p=a%20b", "p%5B0%5D=1&p%5B1%5D=2", "p%5Bx%5D=1&p%5By%5D=2"]],
  ["header", "simple", false, ["a b", "1,2", "x,1,y,2"]],
  ["cookie", "cookie", true, ["p=a b", "p=1; p=2", "x=1; y=2"]],
])("a %s parameter in the style %s, explode %s", (place, style, explode, texts) => {
  const parameter = { name: "p", in: place, style, explode, allowReserved: false };
  expect(["a b", [1, 2], { x: 1, y: 2 }].map((value) => parameterText(parameter, value))).toEqual(texts);
});
