import { explain, type Definition } from "./explain.js";
import type { Issue } from "./fault.js";

/** The answer of a Standard Schema. */
export type Result<T = unknown> = { value: T; issues?: undefined } | { issues: Issue[] };

type Check = (value: unknown) => boolean;

/** A recursive schema follows a value as far as the stack goes. One that is deeper, or circular, is refused. */
export function guard(check: Check): Check {
  return (value) => {
    try {
      return check(value);
    } catch (error) {
      if (isStackOverflow(error)) return false;
      throw error;
    }
  };
}

/**
 * Keeps a recursive check linear when it visits parts of a value more than once. Most values never make it do so, and
 * pay only for a watch: one part is marked at every doubling of the calls, and verdicts are kept once a mark recurs.
 */
export function remembering(check: Check): Check {
  let calls = 0;
  let mark: unknown;
  let verdicts: Map<unknown, boolean> | undefined;
  return (value) => {
    if (typeof value !== "object" || value === null) return check(value);
    if (calls++ === 0)
      try {
        return check(value);
      } finally {
        calls = 0;
        mark = verdicts = undefined;
      }
    if (value === mark) verdicts ??= new Map();
    if ((calls & (calls - 1)) === 0) mark = value;
    const verdict = verdicts?.get(value) ?? check(value);
    verdicts?.set(value, verdict);
    return verdict;
  };
}

export function validator(is: Check, definition: Definition): (value: unknown) => Result {
  return (value) => {
    if (is(value)) return { value };
    try {
      return { issues: explain(definition, value) };
    } catch (error) {
      if (isStackOverflow(error)) return { issues: [{ message: "too deeply nested or too long to check", path: [] }] };
      throw error;
    }
  };
}

export function parser(validate: (value: unknown) => Result, name: string): (value: unknown) => unknown {
  return (value) => {
    const { issues } = validate(value);
    if (!issues) return value;
    throw Object.assign(new TypeError(`Invalid ${name}: ${issues.map(issueText).join("\n  ")}`), { issues });
  };
}

export function standardSchema(validate: (value: unknown) => Result): object {
  return { "~standard": { version: 1, vendor: "assay", validate } };
}

/** As in `items[2].id: expected a string, found 7`. */
export function issueText({ path, message }: Issue): string {
  const steps = path.map((key) => (/^[A-Za-z_$][\w$]*$/.test(String(key)) ? `.${key}` : `[${JSON.stringify(key)}]`));
  return path.length === 0 ? message : `${steps.join("").replace(/^\./, "")}: ${message}`;
}

/** Firefox calls it an InternalError. */
function isStackOverflow(error: unknown): boolean {
  return error instanceof Error && (error.name === "RangeError" || error.name === "InternalError");
}
