import { type AnyNode, type BinaryExpression, type Expression, parse } from "acorn";

/**
 * `member` has a collection on the left and an item on the right. `division` turns where the left is a multiple of the
 * right. `test` is a condition, with one operand.
 */
export type SiteKind = "equal" | "order" | "member" | "division" | "test";

/** Told of each comparison and condition that an instrumented reference evaluates. */
export interface Observer {
  compare(site: number, left: unknown, right: unknown): void;
  test(site: number, value: unknown): void;
}

// It takes no line of its own, so that the source map still holds.
// `a < b` becomes `$compare(site, a, b) < $right`, which evaluates the same operands in the same order.
const PRELUDE = `let $observer, $right;
export function observe(observer) { $observer = observer; }
function $compare(site, left, right) { $observer?.compare(site, left, right); $right = right; return left; }
function $test(site, value) { $observer?.test(site, value); return value; }
`.replaceAll("\n", " ");

const OPERATORS: Record<string, SiteKind> = {
  ...Object.fromEntries(["===", "!==", "==", "!="].map((operator) => [operator, "equal"])),
  ...Object.fromEntries(["<", "<=", ">", ">="].map((operator) => [operator, "order"])),
};
const DIVISIONS = new Set(["/", "%"]);
const MEMBER_METHODS = new Set(["includes", "has", "indexOf"]);
const PAIR_FUNCTIONS = new Map<string, SiteKind>([
  ["Math.min", "order"],
  ["Math.max", "order"],
  ["Object.hasOwn", "member"],
]);
/** esbuild heads the code of each file with its path. */
const FILE_HEADING = /^(?=\/\/ .+\.[cm]?[jt]sx?$|export \{$)/m;

const isNode = (value: unknown): value is AnyNode => typeof (value as AnyNode | undefined)?.type === "string";

/** Whether an expression is made of comparisons, which report themselves. */
function reportsItself(node: AnyNode): boolean {
  if (node.type === "UnaryExpression" && node.operator === "!") return reportsItself(node.argument);
  if (node.type === "ParenthesizedExpression") return reportsItself(node.expression);
  return node.type === "BinaryExpression" && node.operator in OPERATORS;
}

function isCondition(node: AnyNode, parent: AnyNode): boolean {
  if (parent.type === "IfStatement" || parent.type === "ConditionalExpression") return parent.test === node;
  if (parent.type === "ArrowFunctionExpression") return parent.body === node && node.type === "UnaryExpression";
  return parent.type === "LogicalExpression" && (parent.left === node || node.type === "UnaryExpression");
}

function instrumentFile(code: string, sites: SiteKind[]): string {
  const source = (node: AnyNode): string => code.slice(node.start, node.end);
  const pair = (kind: SiteKind, left: AnyNode, right: AnyNode): string =>
    `$compare(${sites.push(kind) - 1}, ${print(left)}, ${print(right)})`;

  /** `a.priority - b.priority`, as a comparator has it. */
  const isOrdering = ({ operator, left, right }: BinaryExpression): boolean =>
    operator === "-" &&
    left.type === "MemberExpression" &&
    right.type === "MemberExpression" &&
    source(left.property) === source(right.property);

  function comparison(node: AnyNode): string | undefined {
    if (node.type === "BinaryExpression") {
      const kind = isOrdering(node) ? "order" : DIVISIONS.has(node.operator) ? "division" : OPERATORS[node.operator];
      return kind && `${pair(kind, node.left, node.right)} ${node.operator} $right`;
    }
    if (node.type !== "CallExpression" || node.arguments.some(({ type }) => type === "SpreadElement")) return undefined;
    const { callee } = node;
    const [first, second, third] = node.arguments as Expression[];
    if (callee.type !== "MemberExpression" || !first || third) return undefined;
    const kind = PAIR_FUNCTIONS.get(source(callee));
    if (kind && second) return `${source(callee)}(${pair(kind, first, second)}, $right)`;
    const method = source(callee.property);
    // An optional chain may stop before it evaluates the argument.
    if (second || callee.computed || !MEMBER_METHODS.has(method) || /\?\.|^super\b/.test(source(callee)))
      return undefined;
    return `${pair("member", callee.object, first)}.${method}($right)`;
  }

  function print(node: AnyNode): string {
    const replaced = comparison(node);
    if (replaced !== undefined) return replaced;
    let [text, done] = ["", node.start];
    const children = Object.values(node).flat().filter(isNode);
    for (const child of children.sort((a, b) => a.start - b.start || b.end - a.end)) {
      // A shorthand property's key and value are the same text, and a loop's counter says nothing of the rules.
      if (child.start < done || (node.type === "ForStatement" && child === node.test)) continue;
      const isTested = isCondition(child, node) && !reportsItself(child);
      text += code.slice(done, child.start);
      text += isTested ? `$test(${sites.push("test") - 1}, (${print(child)}))` : print(child);
      done = child.end;
    }
    return text + code.slice(done, node.end);
  }

  try {
    return print(parse(code, { ecmaVersion: "latest", sourceType: "module", preserveParens: true }));
  } catch (error) {
    // The list of exports cannot be parsed alone, and has nothing to report.
    if (error instanceof SyntaxError) return code;
    throw error;
  }
}

/** A contract's bundled code, with an export `observe(observer)`. Generated validators are left as they are. */
export function instrument(code: string): { code: string; sites: SiteKind[] } {
  const sites: SiteKind[] = [];
  const files = code.split(FILE_HEADING);
  const isGenerated = (file: string): boolean => /^\/\/ (.*\/)?generated\/[^/\n]+\/index\.js\n/.test(file);
  return {
    code: PRELUDE + files.map((file) => (isGenerated(file) ? file : instrumentFile(file, sites))).join(""),
    sites,
  };
}
