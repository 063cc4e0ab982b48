import { type AST, visitRegExpAST } from "@eslint-community/regexpp";
import { memoised } from "../../json/memo.js";
import { isNegated, leastLength, parsed } from "./syntax.js";

/** Where a text must repeat one of its parts, as the numbers of two capturing groups. */
interface Repetition {
  source: number;
  copy: number;
  times: number;
}

/** The pattern with each backreference that must match replaced by a group that takes any text. */
const loosened = memoised((pattern: string): { expression: RegExp; repetitions: Repetition[] } => {
  const groups: AST.Node[] = [];
  const references: AST.Backreference[] = [];
  visitRegExpAST(parsed(pattern), {
    onCapturingGroupEnter: (group) => groups.push(group),
    onBackreferenceEnter(reference) {
      references.push(reference);
      if (!isNegated(reference)) groups.push(reference);
    },
  });
  const repetitions: Repetition[] = [];
  let source = pattern;
  for (const reference of references.toReversed()) {
    const { parent, resolved } = reference;
    const { start, end } = parent.type === "Quantifier" ? parent : reference;
    const times = parent.type === "Quantifier" ? parent.min : 1;
    const [group, copy] = [[resolved].flat()[0]!, groups.indexOf(reference) + 1];
    if (copy > 0) repetitions.push({ source: groups.indexOf(group) + 1, copy, times });
    source =
      source.slice(0, start) + (copy > 0 ? `([^]{${times * leastLength(group)},}?)` : "(?!)") + source.slice(end);
  }
  return { expression: new RegExp(source, "du"), repetitions };
});

/** The text with each group's match copied to where the pattern refers back to it. The result may still not match. */
export function withGroupsRepeated(pattern: string, text: string): string {
  const { expression, repetitions } = loosened(pattern);
  const match = repetitions.length > 0 ? expression.exec(text) : null;
  if (!match) return text;
  const edits = repetitions.flatMap(({ source, copy, times }) => {
    const span = match.indices![copy];
    return span ? [{ span, part: (match[source] ?? "").repeat(times) }] : [];
  });
  return edits
    .sort((a, b) => b.span[0] - a.span[0])
    .reduce((result, { span, part }) => result.slice(0, span[0]) + part + result.slice(span[1]), text);
}
