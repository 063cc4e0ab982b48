import { childOf, isObject, preview } from "../../../json/value.js";
import type { Schema, SchemaObject } from "../../../schema/bundle.js";
import { ambiguous, brokenLimit, fault, forbidden, matches, mismatch, outside, type FormatTest } from "./assertions.js";
import { likeliest, type BranchResult } from "./branches.js";
import { firstRepeat, presentKeys } from "./checks.js";
import { conditional, describe, issueOf, withoutConsequences, withoutEchoes, type Fault, type Issue } from "./fault.js";

/** A definition's compiled check, its schema (as JSON, if that can hold it), and the definitions and formats that it names. */
export type Definition = () => [check: (value: unknown) => boolean, schema: string | Schema, uses: Uses];
type Uses = Record<string, Definition | FormatTest>;

type Key = string | number;

interface Opened {
  check(value: unknown): boolean;
  schema: Schema;
  uses: Uses;
}

interface ExplainContext {
  uses: Uses;
  /** Without this, unions inside a recursive schema would take exponential time. */
  readings: Map<Definition, Map<unknown, BranchResult>>;
}

const MAX_ISSUES = 100;
/** In `seen`, every key or index, so that a long list is not listed again. */
const ALL = -1;
const opened = new WeakMap<Definition, Opened>();

function open(definition: Definition): Opened {
  if (!opened.has(definition)) {
    const [check, schema, uses] = definition();
    opened.set(definition, { check, schema: typeof schema === "string" ? JSON.parse(schema) : schema, uses });
  }
  return opened.get(definition)!;
}

/** Why the compiled check refused a value. This walks the schema, so valid values never pay for messages. */
export function explain(definition: Definition, value: unknown): Issue[] {
  const { faults } = readDefinition({ uses: {}, readings: new Map() }, definition, value);
  const reported = faults.length > 0 ? withoutEchoes(faults) : [fault("plain JSON data", describe(value))];
  return reported.slice(0, MAX_ISSUES).map(issueOf);
}

function readDefinition({ readings }: ExplainContext, definition: Definition, value: unknown): BranchResult {
  const known = readings.get(definition) ?? new Map<unknown, BranchResult>();
  readings.set(definition, known);
  const { schema, uses } = open(definition);
  if (!known.has(value)) known.set(value, read({ uses, readings }, schema, value));
  return known.get(value)!;
}

function read(context: ExplainContext, schema: Schema, value: unknown): BranchResult {
  const reading: BranchResult = { faults: [], seen: new Set(), declared: [], patterns: [], deciding: [] };
  if (schema === true) return reading;
  const wrong = mismatch(schema || { enum: [] }, value);
  if (wrong || !schema) return { ...reading, faults: [wrong!] };
  const broken = brokenLimit(schema, value, context.uses[schema.format ?? ""] as FormatTest | undefined);
  if (broken) reading.faults.push(broken);
  if (isObject(value)) readProperties(context, schema, value, reading);
  if (Array.isArray(value)) readItems(context, schema, value, reading);
  readInPlace(context, schema, value, reading);

  const isArray = Array.isArray(value);
  const rest = isArray ? schema.unevaluatedItems : isObject(value) ? schema.unevaluatedProperties : undefined;
  if (rest !== undefined && !reading.seen.has(ALL))
    for (const key of isArray ? value.keys() : presentKeys(value as object))
      if (!reading.seen.has(key)) readChild(context, rest, value, key, reading, reading.deciding);
  return reading;
}

function faultsOf(context: ExplainContext, schema: Schema, value: unknown): Fault[] {
  if (schema === true) return [];
  const isReference = typeof schema === "object" && schema.$ref !== undefined && Object.keys(schema).length === 1;
  if (isReference && open(context.uses[schema.$ref!] as Definition).check(value)) return [];
  return withoutEchoes(read(context, schema, value).faults);
}

function readChild(
  context: ExplainContext,
  schema: Schema,
  parent: unknown,
  key: Key,
  into: BranchResult,
  because?: string[],
): void {
  if (!into.seen.has(ALL)) into.seen.add(key);
  if (into.faults.length >= MAX_ISSUES) return;
  if (schema === false && typeof key === "string") {
    const values = into.declared.filter((name) => childOf(parent, name) === undefined);
    into.faults.push({
      kind: "unexpected",
      path: [key],
      expected: into.patterns.flatMap((pattern) => (matches(pattern, key) ? [] : `a key matching /${pattern}/`)),
      values,
      found: describe(key),
      typed: key,
      because,
    });
  } else
    for (const inner of faultsOf(context, schema, childOf(parent, key)))
      into.faults.push({ ...inner, path: [key, ...inner.path], because });
}

function readProperties(context: ExplainContext, schema: SchemaObject, object: object, into: BranchResult): void {
  const { properties = {}, patternProperties = {}, additionalProperties, propertyNames = true } = schema;
  const keys = presentKeys(object);
  into.declared = Object.keys(properties).filter((key) => properties[key] !== false);
  into.patterns = Object.keys(patternProperties).filter((pattern) => patternProperties[pattern] !== false);
  if (additionalProperties !== undefined) into.seen.add(ALL);
  for (const key of keys) {
    const [badName] = faultsOf(context, propertyNames, key);
    if (badName) into.faults.push({ ...badName, kind: "other", path: [key], found: `the key ${describe(key)}` });
    const patterns = Object.keys(patternProperties).filter((pattern) => matches(pattern, key));
    const schemas = patterns.map((pattern) => patternProperties[pattern]!);
    if (Object.hasOwn(properties, key)) schemas.unshift(properties[key]!);
    if (schemas.length === 0 && additionalProperties !== undefined) schemas.push(additionalProperties);
    for (const child of schemas) readChild(context, child, object, key, into);
  }

  let strangers: string[] | undefined;
  const demand = (key: string, reason = ""): void => {
    if (childOf(object, key) !== undefined || into.faults.length >= MAX_ISSUES) return;
    strangers ??= keys.filter((other) => !Object.hasOwn(properties, other) && !schema.required?.includes(other));
    into.faults.push({ kind: "missing", path: [key], expected: [], values: [key], found: reason, strangers });
  };
  for (const key of schema.required ?? []) demand(key);
  for (const [key, others] of Object.entries(schema.dependentRequired ?? {}))
    if (childOf(object, key) !== undefined) for (const other of others) demand(other, `, which ${preview(key)} needs`);
}

function readItems(context: ExplainContext, schema: SchemaObject, items: unknown[], into: BranchResult): void {
  const { prefixItems = [], contains } = schema;
  const end = [...prefixItems, schema.items].indexOf(false);
  if (schema.items !== undefined) into.seen.add(ALL);
  for (const index of items.keys()) {
    const child = prefixItems[index] ?? schema.items;
    if (end !== -1 && index >= end) into.seen.add(index);
    else if (child !== undefined) readChild(context, child, items, index, into);
  }
  // Items past the end of a tuple are one fault, shown at the first of them.
  const surplus = end === -1 ? undefined : outside(items.length, 0, end, "item");
  if (surplus) into.faults.push({ ...surplus, path: [end] });
  const repeat = schema.uniqueItems ? firstRepeat(items) : -1;
  if (repeat !== -1) into.faults.push(fault("unique items", `${describe(items[repeat])} again`, [repeat]));
  if (contains === undefined) return;
  const matching = [...items.keys()].filter((index) => faultsOf(context, contains, items[index]).length === 0);
  for (const index of matching) into.seen.add(index);
  const count = outside(matching.length, schema.minContains ?? 1, schema.maxContains, "item");
  if (count) into.faults.push(fault(`${count.expected[0]} matching ${preview(contains)}`, count.found));
}

function readInPlace(context: ExplainContext, schema: SchemaObject, value: unknown, into: BranchResult): void {
  const apply = (part: Schema): BranchResult => read(context, part, value);
  const holds = ({ faults }: BranchResult): boolean => faults.length === 0;
  const absorb = ({ faults, seen, declared, patterns, deciding }: BranchResult, because: string[] = []): void => {
    for (const inner of faults.slice(0, MAX_ISSUES))
      into.faults.push(because.length === 0 ? inner : { ...inner, because: [...because, ...(inner.because ?? [])] });
    for (const key of seen) into.seen.add(key);
    into.declared = into.declared.concat(declared);
    into.patterns = [...new Set([...into.patterns, ...patterns])];
    into.deciding = into.deciding.concat(deciding, because);
  };

  if (schema.$ref !== undefined) absorb(readDefinition(context, context.uses[schema.$ref] as Definition, value));
  for (const part of schema.allOf ?? []) absorb(apply(part));
  for (const [key, part] of Object.entries(schema.dependentSchemas ?? {}))
    if (isObject(value) && childOf(value, key) !== undefined) absorb(apply(part));

  for (const keyword of ["anyOf", "oneOf"] as const) {
    const branches = schema[keyword]?.map(apply);
    if (!branches) continue;
    const passed = branches.filter(holds);
    for (const branch of passed) absorb(branch);
    if (passed.length === 0) {
      const settled = branches.map((branch) => ({ ...branch, faults: withoutConsequences(branch.faults) }));
      absorb(likeliest(settled, value));
    } else if (passed.length > 1 && keyword === "oneOf") {
      into.faults.push(ambiguous(schema.oneOf!, branches.map(holds)));
    }
  }

  if (schema.not !== undefined && holds(apply(schema.not)))
    into.faults.push(forbidden(schema.not, value, (part) => holds(apply(part))));
  if (schema.if !== undefined) {
    const condition = apply(schema.if);
    if (holds(condition)) absorb(condition);
    const outcome = apply((holds(condition) ? schema.then : schema.else) ?? true);
    absorb({ ...outcome, faults: conditional(outcome.faults, condition.declared, value) }, condition.declared);
  }
}
