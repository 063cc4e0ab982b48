import type { Failure } from "../../generated/assay/index.js";
import type { Difference } from "../check/match.js";
import type { Contract } from "../contract/contract.js";
import { isNumber } from "../json/number.js";
import { type Path, withValueAt } from "../json/value.js";
import { cut } from "./brief.js";

// A signature reads "auth in remove at status, got 200": the rule, the operation, the place, and a wrong tag.
// Another wrong tag is another fault, whereas another wrong id or time is not.

/** Stands for a throw among expected and actual replies. */
export const A_THROW: symbol = Symbol("a throw");

const WORD = /^[a-z][a-z:_-]{3,99}$/i;
const TOKEN = /^[\w.:-]{1,40}$/;
const STATUS_KEY = /^(status|code|(status|error|exit|result)[_-]?code|http[_-]?status)$/i;

/** Indexes and the depths of a payload vary between instances of one fault. */
export const placeOf = (path: Path = [], depth = 2): string =>
  path
    .filter((key) => !/^\d+$/.test(String(key)))
    .slice(0, depth)
    .map((key) => cut(String(key), 100))
    .join(".");

/** How many keys of a path tell one fault from another. Those of a REST response's envelope tell nothing. */
export function depthOf({ service }: Contract, operation: string): number | undefined {
  const route = service?.routes.get(operation);
  if (!route) return undefined;
  const envelope = [...(route.paging?.items ?? []), ...route.shownAt].filter((key) => typeof key === "string");
  return 2 + new Set(envelope).size + Math.sign(route.attributes.length);
}

/** Whether the result schema lists the values for a part of a reply. A contract keeps validators only, so one is asked. */
export function isEnumerated(
  contract: Contract,
  operation: string,
  reply: unknown,
  path: Path,
  part: unknown,
): boolean {
  if (typeof part !== "string" && !isNumber(part)) return false;
  const probe = withValueAt(reply, path, typeof part === "string" ? "~" : 987_654);
  return contract
    .issuesOf(contract.operations.get(operation)?.result ?? "", probe)
    .some((issue) => issue.path.join() === path.join() && /^expected (one of|null\b|["\d-])/.test(issue.message));
}

/** The signature of a reply that differs from `permitted`. */
export function signatureOf(
  contract: Contract,
  rule: string,
  operation: string,
  permitted: unknown,
  differences: readonly Difference[],
): string {
  const [first] = differences;
  const depth = depthOf(contract, operation);
  const place = placeOf(first?.path, depth);
  const head = `${rule} in ${operation}${place && ` at ${place}`}`;
  if (first?.actual === A_THROW) return `${head}, got a throw`;
  if (first && first.path.length <= 1 && typeof first.actual === "string" && WORD.test(first.actual))
    return `${head}, got ${first.actual}`;
  const tag = differences.slice(0, 8).find(({ path, expected, actual }) => {
    if (actual === undefined || (typeof actual === "object" && actual !== null) || !TOKEN.test(String(actual)))
      return false;
    // In a list, one wrong item shifts the others, whose tags then differ by chance.
    if (path.some((key) => typeof key === "number") && path !== first?.path) return false;
    if (typeof expected === "boolean" || STATUS_KEY.test(String(path.at(-1)))) return true;
    return isEnumerated(contract, operation, permitted, path, expected);
  });
  if (!tag) return head;
  return `${head}, got ${String(tag.actual)}${tag === first ? "" : ` at ${placeOf(tag.path, depth)}`}`;
}

export const ALSO_AT = ", also at ";

/** A generated failure's signature as one for each wrong place. A baseline must know them all to tolerate it. */
export function placesOf(signature: string): string[] {
  const [first = "", ...others] = signature.split(ALSO_AT);
  return [first, ...others.map((place) => first + ALSO_AT + place)];
}

/** The signature as 0.1.0 wrote it into baselines: with no operation, and no tag but a throw or a word at the top. */
export function formerSignature({ signature, operation, differences: [first] }: Failure): string {
  const isAtTop = /^([^.]*|"[^"]*")$/.test(first?.path ?? "");
  return signature
    .replace(` in ${operation}`, "")
    .replace(/, got ([^,]+)/, (clause, tag: string) =>
      tag === "a throw" || (isAtTop && WORD.test(tag) && first?.actual === `"${tag}"`) ? clause : "",
    );
}

/** The rule and the operation alone. */
export const headOf = (signature: string): string => signature.split(/ at |,/, 1).join();

export const namesOperation = (signature: string, operation: string): boolean =>
  ["in", "from", "of"].some((word) => headOf(signature).endsWith(` ${word} ${operation}`));
