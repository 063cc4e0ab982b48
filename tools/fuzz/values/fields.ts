import { memoised, remembered } from "../../json/memo.js";
import { childOf, isObject, type Json, type Path } from "../../json/value.js";
import {
  allOf,
  type Alternative,
  declaredKeys,
  requiredKeys,
  schemasAtIndex,
  schemasAtKey,
} from "../../logic/alternative.js";
import { ANY, ARRAY, kindOf, type Kinds, OBJECT } from "../../logic/kinds.js";
import { type Space, spaceOf } from "../../logic/space.js";
import { VALID } from "../../logic/verdict.js";
import type { Bundle, Schema } from "../../schema/bundle.js";
import type { Operation } from "../../schema/manifest.js";

const MOST_VARIANTS = 48;
const MOST_MEMBERS = 64;
const DEEPEST = 9;
const ANNOTATIONS = new Set(["$ref", "title", "description", "default", "examples", "deprecated"]);

/** One branch of a field's schema: a list of values, or one type with its keywords. */
export interface Variant {
  alternative: Alternative;
  kinds: Kinds;
  values: readonly Json[] | undefined;
  /** For an object, its declared keys. */
  keys: readonly string[];
  required: ReadonlySet<string>;
  /** It gives a schema for the values of keys that it does not declare. */
  typesOtherKeys: boolean;
  members: Map<string | number, Field>;
  /** For an object, the keys whose values tell it from the other variants. */
  tags?: [key: string, field: Field][];
}

/** A place in the arguments or the reply of one operation, or in the state. What the search learns is kept by field. */
export class Field {
  readonly id: number;
  readonly depth: number;
  /** Its values name something: a call's answer has depended on which of them it was given. */
  identifies = false;
  /** Its values have been compared with the clock. */
  isInstant = false;
  /** It has held a value that the implementation chooses. */
  holdsFresh = false;
  /** How often a call wrote with a value here that nothing had held. */
  inventions = 0;
  /** How often a call wrote only once this was new, and how often one wrote with a value that it had held before. */
  readonly novelty = { needed: 0, needless: 0 };
  private branches: Variant[] | undefined;
  private readonly children = new Map<unknown, Field>();
  private readonly verdicts = new Map<unknown, boolean>();

  constructor(
    private readonly tree: { space: Space; count: number },
    readonly name: string,
    readonly schemas: readonly Schema[],
    readonly parent?: Field,
  ) {
    this.id = tree.count++;
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /** It names what a call makes, as an id that the caller chooses does. */
  get mustBeNew(): boolean {
    return this.novelty.needed > 8 * this.novelty.needless;
  }

  /** Empty where the schema allows anything, or lies too deep to follow. */
  get variants(): readonly Variant[] {
    return (this.branches ??= this.depth > DEEPEST ? [] : variantsOf(this.tree.space, this.schemas));
  }

  get definitions(): string[] {
    return this.variants.flatMap(({ alternative }) => alternative.parts.flatMap(({ schema }) => schema.$ref ?? []));
  }

  /** For a scalar. */
  accepts(value: unknown): boolean {
    let verdict = this.verdicts.get(value);
    if (verdict !== undefined) return verdict;
    if (this.verdicts.size > 2000) this.verdicts.clear();
    verdict = this.schemas.every((it) => this.tree.space.judge(it, value as Json) === VALID);
    this.verdicts.set(value, verdict);
    return verdict;
  }

  variantOf(value: unknown): Variant | undefined {
    const { variants } = this;
    if (variants.length === 1) return (variants[0] as Variant).kinds & kindOf(value) ? variants[0] : undefined;
    return variants.find((variant) => {
      if (!(variant.kinds & kindOf(value))) return false;
      if (!isObject(value)) return true;
      variant.tags ??= variant.keys
        .map((key): [string, Field] => [key, this.member(variant, key)])
        .filter(([, field]) => field.variants.length > 0 && field.variants.every(({ values }) => values));
      for (const key of variant.required) if (!Object.hasOwn(value, key)) return false;
      return variant.tags.every(([key, field]) => value[key] === undefined || field.accepts(value[key]));
    });
  }

  /** The field of a key or an item. Variants that agree on its schema share it. */
  member(variant: Variant, key: string | number): Field {
    const place = typeof key === "number" ? Math.min(key, 3) : key;
    const known = variant.members.get(place);
    if (known) return known;
    const { alternative } = variant;
    const schemas = typeof key === "number" ? schemasAtIndex(alternative, key) : schemasAtKey(alternative, key);
    const name = typeof key === "string" && variant.keys.includes(key) ? key : this.name;
    const same = [...this.children.values()].find(
      (child) => child.name === name && this.tree.space.of(child.schemas) === this.tree.space.of(schemas),
    );
    const field = same ?? new Field(this.tree, name, schemas, this);
    this.children.set(field, field);
    if (variant.members.size < MOST_MEMBERS + variant.keys.length) variant.members.set(place, field);
    return field;
  }

  /** The field that the keys of a map are values of. */
  keysOf(variant: Variant): Field {
    const schemas = (): Schema[] => [{ type: ["string"] }, ...allOf(variant.alternative, "propertyNames")];
    return remembered(this.children, variant, () => new Field(this.tree, this.name, schemas(), this));
  }

  /** The field of a key, where there is no schema. */
  untypedMember(name: string): Field {
    if (this.depth > DEEPEST || (this.children.size >= MOST_MEMBERS && !this.children.has(name))) return this;
    return remembered(this.children, name, () => new Field(this.tree, name, [], this));
  }
}

function variantsOf({ of, split }: Space, schemas: readonly Schema[]): Variant[] {
  const root = of(schemas);
  const saysNothing = ({ kinds, parts }: Alternative): boolean =>
    kinds === ANY && parts.every(({ schema }) => Object.keys(schema).every((word) => ANNOTATIONS.has(word)));
  const variants: Variant[] = [];
  const open = root && !saysNothing(root) ? [root] : [];
  for (let steps = 0; open.length > 0 && variants.length < MOST_VARIANTS && steps < 20 * MOST_VARIANTS; steps++) {
    const alternative = open.pop() as Alternative;
    const branches = split(alternative);
    if (branches) open.push(...branches.flatMap((branch) => branch.alternative() ?? []).reverse());
    else {
      const { values } = alternative;
      const kinds = values?.reduce((all: Kinds, value) => all | kindOf(value), 0) ?? alternative.kinds;
      const required = requiredKeys(alternative);
      const keys = kinds === OBJECT ? [...new Set([...declaredKeys(alternative), ...required])] : [];
      const typesOtherKeys = allOf(alternative, "additionalProperties").some(isObject);
      variants.push({
        alternative,
        kinds,
        values,
        keys,
        required: new Set(required),
        typesOtherKeys,
        members: new Map(),
      });
    }
  }
  return variants;
}

export const isContainer = ({ kinds, values }: Variant): boolean => !values && (kinds === OBJECT || kinds === ARRAY);

export interface Fields {
  of(operation: Operation): { params: Field[]; result: Field };
  state: Field;
}

export function createFields(bundle: Bundle): Fields {
  const tree = { space: spaceOf(bundle), count: 0 };
  return {
    state: new Field(tree, "", []),
    of: memoised(({ name, params, result }: Operation) => {
      const root = new Field(tree, name, []);
      return {
        params: params.map((param) => new Field(tree, param.name, [{ $ref: param.definition }], root)),
        result: new Field(tree, name, [{ $ref: result }], root),
      };
    }),
  };
}

/** The field at a path into a call's arguments, as far as the schemas go. */
export function fieldAt(params: readonly Field[], args: unknown, [index = 0, ...rest]: Path): Field | undefined {
  let [field, value] = [params[Number(index)], childOf(args, index)];
  for (const key of rest) {
    const variant = field?.variantOf(value);
    [field, value] = [variant && field?.member(variant, key), childOf(value, key)];
  }
  return field;
}
