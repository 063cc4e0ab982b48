import { expect, test } from "vitest";
import { Random } from "../../json/random.js";
import { FORMATS } from "../../schema/keywords.js";
import { boundsOf, hasFormat, isWithin } from "./formats.js";

const EDGES =
  String.raw`2024-02-29 1900-02-28 23:59:60Z 1998-12-31t15:59:60.1-08:00 P1Y2M3DT4H P4W a.b+c@d-e.fr "a\"b"@[1.2.3.4]
  é@é.fr a@[IPv6:::1] xn--a.b1 bücher.de 255.0.10.1 ::FFFF:1.2.3.4 http://u@[::1]:8/%2f?q#f //é/a {+a,b:1} /a~0/~1 0#
  123e4567-E89B-12d3-a456-426614174000 ^[a-z]+$`.split(/\s+/);
const SLIPS = ["", ...Array.from('aFZT0369-_.:/@%#?[{"\\ \n~é😀')];

test("every format lies between the two patterns that stand for it in a proof", () => {
  const random = new Random(1);
  const slipped = (text, at = random.below(text.length + 1)) =>
    text.slice(0, at) + random.pick(SLIPS) + text.slice(at + random.below(2));
  const texts = EDGES.flatMap((text) => [text, ...Array.from({ length: 100 }, () => slipped(text))]);
  for (const format of FORMATS) {
    const [inner, outer] = [boundsOf(format).inner, boundsOf(format).outer].map((it) => new RegExp(it, "u"));
    const wider = FORMATS.filter((other) => isWithin(format, other));
    const isMisjudged = (text) =>
      hasFormat(format, text) ? !outer.test(text) || wider.some((it) => !hasFormat(it, text)) : inner.test(text);
    expect(
      texts.some((text) => hasFormat(format, text)),
      format,
    ).toBe(true);
    expect(texts.filter(isMisjudged), format).toEqual([]);
  }
});
