import { type AST, RegExpParser, visitRegExpAST } from "@eslint-community/regexpp";
import { memoised } from "../../json/memo.js";

export function parsed(pattern: string): AST.Pattern {
  return new RegExpParser().parsePattern(pattern, 0, pattern.length, { unicode: true });
}

/** Whether the node stands inside an odd number of negative lookarounds, so that its matching counts against a text. */
export function isNegated({ parent }: AST.Node): boolean {
  return parent !== null && isNegated(parent) !== (parent.type === "Assertion" && parent.negate);
}

/** Whether an automaton is exact for the pattern. */
export const isRegular = memoised((pattern: string): boolean => {
  let [regular, behind] = [true, 0];
  visitRegExpAST(parsed(pattern), {
    onBackreferenceEnter: () => (regular = false),
    onModifiersEnter: () => (regular = false),
    onAssertionEnter({ kind }) {
      if (behind > 0 && kind !== "start") regular = false;
      if (kind === "lookbehind") behind++;
    },
    onAssertionLeave: ({ kind }) => kind === "lookbehind" && behind--,
  });
  return regular;
});

/** The fewest characters that the element can match. */
export function leastLength(node: AST.Element): number {
  if (node.type === "Assertion" || node.type === "Backreference") return 0;
  if (node.type === "Quantifier") return node.min * leastLength(node.element);
  if (node.type !== "Group" && node.type !== "CapturingGroup") return 1;
  return Math.min(...node.alternatives.map(({ elements }) => elements.reduce((sum, it) => sum + leastLength(it), 0)));
}
