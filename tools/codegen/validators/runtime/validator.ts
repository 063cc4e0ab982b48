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
