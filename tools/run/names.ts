import { randomInt } from "node:crypto";
import type { Contract } from "../contract/contract.js";
import { createFields, type Field } from "../fuzz/values/fields.js";
import { isTimestamp } from "../fuzz/values/instants.js";
import { memoised } from "../json/memo.js";
import { Random } from "../json/random.js";
import { isObject, jsonEqual, type Path, withKeyAt, withValueAt } from "../json/value.js";
import { mapParts, partsOf } from "../json/walk.js";
import { ReferenceFault } from "../model/fault.js";
import type { Call } from "../model/model.js";
import type { Operation } from "../schema/manifest.js";

/** Which arguments get new names: those that the reference's `partition` goes by, or all free text besides. */
export type Naming = "keys" | "all";

const TAG_LENGTH = 8;
const TAGS = 26 ** TAG_LENGTH;
/** With fewer characters to vary, two cases could meet by chance. */
const LEAST_VARIED = 8;
const ALPHABETS = ["0123456789", "abcdef", "ghijklmnopqrstuvwxyz", "ABCDEF", "GHIJKLMNOPQRSTUVWXYZ"];
/** A field is tried this often before it counts as no key. */
const KEY_TRIES = 8;

/** Counting from a random start, no thread repeats a tag, and two meet only if their ranges do. */
let lastTag = randomInt(TAGS);

const nextTag = (): string =>
  (lastTag = (lastTag + 1) % TAGS)
    .toString(26)
    .padStart(TAG_LENGTH, "0")
    .replace(/./g, (digit) => String.fromCharCode(97 + Number.parseInt(digit, 26)));

const fieldsOf = memoised(({ bundle }: Contract["manifest"]) => createFields(bundle));

/** True for a key, and otherwise how often the field was tried. */
const keyFields = new WeakMap<Field, true | number>();

export const paramFieldsOf = ({ manifest, operations }: Contract, name: string): Field[] =>
  fieldsOf(manifest).of(operations.get(name) as Operation).params;

/** Gives one case names that no other has used. Names that are easily confused, such as "ab" and "AB", stay so. */
export class Names {
  readonly tag: string = nextTag();
  /** A key that its schema leaves no room to make new, such as a small number. */
  unchangeable: unknown;
  private readonly renamed = new Map<unknown, unknown>();
  private readonly originals = new Map<unknown, unknown>();
  private readonly issued = new Set<unknown>();
  private readonly replied = new Set<unknown>();

  constructor(
    private readonly contract: Contract,
    readonly naming: Naming,
  ) {}

  get count(): number {
    return this.renamed.size;
  }

  /** Whether a key of the reference's `partition` is made of one of this case's names. */
  owns(key: unknown): boolean {
    const text = String(key);
    if (text.includes(this.tag)) return true;
    for (const values of [this.issued, this.originals.keys()])
      for (const value of values) if (text.includes(String(value))) return true;
    return false;
  }

  appearIn(args: unknown): boolean {
    return partsOf(args).some(
      ({ value }) =>
        this.originals.has(value) || this.issued.has(value) || (typeof value === "string" && value.includes(this.tag)),
    );
  }

  /** A value that the implementation chose for this case is new already. */
  noteIssued(value: unknown): void {
    this.issued.add(value);
  }

  /** Text from a reply, such as a cursor, goes back as it came. */
  noteReply(reply: unknown): void {
    if (this.naming === "keys") return;
    if (typeof reply === "string") this.replied.add(reply);
    else if (typeof reply === "object" && reply !== null) for (const part of Object.values(reply)) this.noteReply(part);
  }

  /** The call with this case's names. It is the same object if it has them already. */
  apply(call: Call): Call {
    const operation = this.contract.operations.get(call.operation) as Operation;
    if (this.contract.isPure(operation)) return call;
    let { args } = call;
    for (const [i, field] of paramFieldsOf(this.contract, call.operation).entries()) {
      const renamed = this.renamedAt(call, field, args[i], [i]);
      if (renamed !== args[i]) args = args.with(i, renamed);
    }
    if (args === call.args) return call;
    return { operation: call.operation, args };
  }

  /** A value with the names that the case itself uses. */
  plain(value: unknown): unknown {
    return mapParts(value, (part) => {
      if (typeof part === "string") return this.originals.get(part) ?? this.plainText(part);
      if (!isObject(part)) return this.originals.get(part);
      return Object.fromEntries(Object.entries(part).map(([key, child]) => [this.plainText(key), this.plain(child)]));
    });
  }

  plainText(text: string): string {
    return text.replaceAll(`${this.tag}-`, "").replaceAll(this.tag, "");
  }

  private renamedAt(call: Call, field: Field, value: unknown, path: Path): unknown {
    if (typeof value === "string" || typeof value === "number") return this.nameFor(call, field, value, path);
    const variant = typeof value === "object" && value !== null && field.variantOf(value);
    if (!variant) return value;
    for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value as object)) {
      const renamed = this.renamedAt(call, field.member(variant, key), child, [...path, key]);
      // A key of a map may be a name that an earlier call gave.
      const name = typeof key === "string" && !variant.keys.includes(key) ? (this.renamed.get(key) ?? key) : key;
      if (name !== key) value = withKeyAt(value, [key], name, renamed);
      else if (renamed !== child) value = withValueAt(value, [key], renamed);
    }
    return value;
  }

  private nameFor(call: Call, field: Field, value: string | number, path: Path): unknown {
    const isKey = this.isKey(call, field, value, path);
    if (!isKey && (this.naming === "keys" || typeof value !== "string" || this.replied.has(value))) return value;
    if (this.originals.has(value) || this.issued.has(value)) return value;
    const known = this.renamed.get(value);
    if (known !== undefined && (this.naming === "keys" || field.accepts(known))) return known;
    if (typeof value === "string" && (value.includes(this.tag) || isTimestamp(value))) return value;
    // A call that breaks its schemas must go on doing so.
    if (field.variantOf(value)?.values || !field.accepts(value)) return value;
    for (const name of typeof value === "string" ? this.textsFor(value, field) : this.numbersFor(value)) {
      if (!field.accepts(name)) continue;
      this.renamed.set(value, name);
      this.originals.set(name, value);
      return name;
    }
    if (isKey) this.unchangeable = value;
    return value;
  }

  private *textsFor(text: string, field: Field): Iterable<string> {
    const { tag } = this;
    // Space and punctuation at either end stay there, for a store that trims or reserves them.
    yield text.replace(/^[\s!-/:-@[-`{-~]*/, `$&${tag}-`);
    yield tag + text;
    yield text + tag;
    yield tag.toUpperCase() + text;
    yield tag + [...text].slice(TAG_LENGTH).join("");
    // For a fixed form, such as a UUID's, each character moves within its own kind.
    const random = new Random(0, tag);
    const characters = [...text];
    let varied = 0;
    for (const [i, character] of characters.entries()) {
      const alphabet = ALPHABETS.find((each) => each.includes(character));
      const step = random.below(60);
      if (!alphabet) continue;
      characters[i] = alphabet.charAt((alphabet.indexOf(character) + step) % alphabet.length);
      if (field.accepts(characters.join(""))) varied++;
      else characters[i] = character;
    }
    if (varied >= LEAST_VARIED) yield characters.join("");
  }

  private numbersFor(value: number): number[] {
    const random = new Random(0, this.tag);
    return [2 ** 45, 2 ** 30].map((range) => value + range + random.below(range - 2 ** 20));
  }

  /** Whether the call's partition depends on this value. */
  private isKey(call: Call, field: Field, value: string | number, path: Path): boolean {
    const { model } = this.contract;
    const known = keyFields.get(field) ?? 0;
    if (known === true || known >= KEY_TRIES || !model.reference.partition) return known === true;
    if (!this.contract.isWellFormed(call)) return false;
    const keysOf = (args: unknown): unknown =>
      model.keysOf({ call: { ...call, args: args as unknown[] }, isMalformed: false, observed: undefined }, 0);
    let isKey = true;
    try {
      const other = withValueAt(call.args, path, typeof value === "string" ? `x${value}` : value + 1);
      isKey = !jsonEqual(keysOf(call.args), keysOf(other));
    } catch (error) {
      if (!(error instanceof ReferenceFault)) throw error;
    }
    keyFields.set(field, isKey || known + 1);
    return isKey;
  }
}
