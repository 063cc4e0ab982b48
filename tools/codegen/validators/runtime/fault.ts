import { childOf, isObject, preview, type Json } from "../../../json/value.js";

export interface Issue {
  message: string;
  /** The keys and indexes that lead to the offending value or key. */
  path: (string | number)[];
}

/** An issue before it is worded, so that the faults of a union's branches can be compared and merged. */
export interface Fault {
  kind: "type" | "value" | "missing" | "unexpected" | "other";
  path: Issue["path"];
  /** Alternatives, in words. */
  expected: string[];
  /** Alternatives that are values or, for an unexpected key, the keys that could stand there. */
  values?: Json[];
  found: string;
  /** The text that was found, which may be a slip for one of `values`. */
  typed?: string;
  /** For a missing key, the undeclared keys that are there: one may be a slip for it. */
  strangers?: string[];
  /** The sibling keys whose values made this rule apply. */
  because?: string[];
  /** Those values, in words, where they made a key required or forbidden. */
  when?: string;
}

export const UNEXPECTED_KEY = "unexpected key";

export function describe(value: unknown): string {
  if (Array.isArray(value)) return `an array of ${counted(value.length, "item")}`;
  if (isObject(value)) return "an object";
  if (typeof value === "string") return preview(value.slice(0, 80), 60);
  if (value === undefined) return "nothing";
  // From 1e21 a number prints with an exponent, and nobody takes it for exact.
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) < 1e21)
    return `${value} (past 2^53 only a bigint is exact)`;
  return ["number", "bigint", "boolean", "object"].includes(typeof value) ? String(value) : `a ${typeof value}`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Says of each missing or unexpected key which values of its siblings made it so. */
export function conditional(faults: Fault[], tested: string[], object: unknown): Fault[] {
  const plain = [...new Set(tested)].filter((key) =>
    /^(string|number|bigint|boolean)$/.test(typeof childOf(object, key)),
  );
  if (faults.length === 0 || plain.length === 0) return faults;
  const when = ` when ${plain.map((key) => `${preview(key)} is ${describe(childOf(object, key))}`).join(" and ")}`;
  return faults.map((fault) => (fault.path.length > 1 ? fault : { ...fault, when: fault.when ?? when }));
}

export function issueOf({ kind, path, expected, values = [], found, typed, strangers = [], when = "" }: Fault): Issue {
  const allowed = alternatives([...values.map((value) => preview(value, 60)), ...expected]);
  if (kind === "missing") {
    const slip = values.length === 1 ? closest(values[0] as string, strangers) : undefined;
    const hint = slip === undefined ? "" : `, found ${preview(slip)}. Did you mean ${allowed}?`;
    return { message: `missing required key ${allowed}${found}${when}${hint}`, path };
  }
  const near = typed === undefined ? undefined : closest(typed, values);
  const hint = near === undefined ? "" : `. Did you mean ${preview(near)}?`;
  if (kind !== "unexpected") return { message: `expected ${allowed || "nothing here"}, found ${found}${hint}`, path };
  return { message: `${UNEXPECTED_KEY} ${found}${when}${hint || (allowed && `, expected ${allowed}`)}`, path };
}

function alternatives(words: string[]): string {
  const all = [...new Set(words)];
  const shown = all.length > 12 ? [...all.slice(0, 10), `one of ${all.length - 10} more`] : all;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} or ${shown.at(-1)}`;
}

/** The known text that `typed` is most likely a slip for. */
export function closest(typed: string, known: Json[]): string | undefined {
  let best: string | undefined;
  let least = Math.min(Math.max(1, Math.floor(typed.length / 3)), 3, typed.length - 1) + 1;
  for (const name of known) {
    if (typeof name !== "string" || typed.length > 100 || Math.abs(name.length - typed.length) >= least) continue;
    const apart = editsBetween(typed.toLowerCase(), name.toLowerCase());
    if (apart < least) [best, least] = [name, apart];
  }
  return best;
}

/** Insertions, deletions, replacements, and swaps of neighbours. */
function editsBetween(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const [above, row] = [rows[i - 1]!, [i]];
    for (let j = 1; j <= b.length; j++) {
      const swap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? rows[i - 2]![j - 2]! + 1 : i + j;
      row[j] = Math.min(above[j]! + 1, row[j - 1]! + 1, above[j - 1]! + Number(a[i - 1] !== b[j - 1]), swap);
    }
    rows[i] = row;
  }
  return rows[a.length]![b.length]!;
}

/** Leaves out the faults of rules that a wrong sibling brought into force. */
export function withoutConsequences(faults: Fault[]): Fault[] {
  if (faults.every(({ because }) => !because?.length)) return faults;
  const plain = faults.filter(({ because }) => !because?.length);
  const wrongKeys = new Set([...plain.map(({ path }) => path[0]), ...keysMeant(plain)]);
  return faults.filter(({ because }) => !because?.some((key) => wrongKeys.has(key)));
}

/** The keys that the unexpected ones are slips for. */
function keysMeant(faults: Fault[]): Json[] {
  const unexpected = faults.filter(({ kind, path }) => kind === "unexpected" && path.length === 1);
  return unexpected.flatMap(({ typed, values = [] }) => closest(typed!, values) ?? []);
}

/** One fault for each wrong field. A misspelt key is not also missing, nor a missing key also one of a choice. */
export function withoutEchoes(faults: Fault[]): Fault[] {
  if (faults.length < 2) return faults;
  const causes = withoutConsequences(faults);
  const meant = new Set(keysMeant(causes));
  const missing = new Set<unknown>(
    causes.flatMap(({ kind, path }) => (kind === "missing" && path.length === 1 ? path : [])),
  );
  const paths = new Set<string>();
  return causes.filter(({ kind, path, values = [] }) => {
    if (kind === "missing" && path.length === 0 && values.some((key) => meant.has(key) || missing.has(key)))
      return false;
    if (kind === "missing" && path.length === 1 && meant.has(path[0] as string)) return false;
    return paths.size < paths.add(JSON.stringify(path)).size;
  });
}
