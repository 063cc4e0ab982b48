import { childOf, isObject, jsonEqual } from "../../json/value.js";
import { sizeRange } from "../../logic/alternative.js";
import { ARRAY, NULL, NUMBER, STRING } from "../../logic/kinds.js";
import type { Operation } from "../../schema/manifest.js";
import type { Affinity } from "./affinity.js";
import { type Field, type Fields, isContainer, type Variant } from "./fields.js";
import type { Entity, History, Source } from "./history.js";
import { instantAhead, isTimeText } from "./instants.js";
import { drawJson } from "./json.js";
import type { Holder, Leaf } from "./leaves.js";
import { drawInstant, drawScalar, timeFormOf, type Palette } from "./scalars.js";
import { Way, type Ways } from "./ways.js";

/** What a call is to be about. */
export interface Aim {
  /** The earlier call to take values from first. */
  source?: Source;
  entity?: Entity;
  /** Arguments to keep much of. */
  example?: readonly unknown[];
  /** The weight of keeping a value of the example, where the other ways weigh about 10 together. */
  fidelity?: number;
  /** The weight of giving an optional part, where leaving it out weighs 1. */
  verbosity?: number;
  /** Take values from the source's reply, as the next page does. */
  continues?: boolean;
}

/** What the search has learned about arguments. */
export interface Lessons {
  fields: Fields;
  affinity: Affinity;
  ways: Ways;
}

/** A fidelity at which even names are mostly kept. */
export const EXACT = 300;
const RELATED_SOURCES = 4;
const MOST_PARTS = 150;

/** Draws the arguments of one call from the schemas, the run so far and an example. */
export class ArgumentGenerator {
  /** How each field got its value, for `Ways.note`. */
  readonly choices: [Field, Way][] = [];
  private readonly sources: Source[];
  private readonly used: unknown[] = [];
  private record: Holder | undefined;
  private parts = 0;
  /** Most calls take all their names from what they are about, since one stray name makes a call miss. */
  private readonly isCoherent: boolean;

  constructor(
    private readonly lessons: Lessons,
    private readonly palette: Palette,
    private readonly history: History,
    private readonly now: number,
    private readonly aim: Aim,
  ) {
    this.isCoherent = palette.random.chance(0.8);
    this.sources = aim.entity?.sources.slice(-RELATED_SOURCES).reverse() ?? [];
    if (aim.source) this.sources.unshift(aim.source);
    const [first] = aim.entity?.sources ?? [];
    if (first && !this.sources.includes(first)) this.sources.push(first);
    if (aim.entity?.lastRead) this.sources.push(aim.entity.lastRead);
  }

  argumentsOf(operation: Operation): unknown[] {
    const args: unknown[] = [];
    const lastRequired = operation.params.findLastIndex(({ required }) => required);
    for (const [i, field] of this.lessons.fields.of(operation).params.entries()) {
      const value = this.valueOf(field, i > lastRequired, this.aim.example, i);
      if (value === undefined) break;
      args.push(value);
    }
    return args;
  }

  /** Undefined leaves an optional part out. `holder[key]` is the example's value. */
  valueOf(field: Field, optional: boolean, holder?: unknown, key: string | number = 0): unknown {
    const example = childOf(holder, key);
    const weights = this.weightsFor(field, optional, holder !== undefined && (optional || example !== undefined));
    if (typeof example === "object" && example !== null && field.depth < 2) weights[Way.Example] = 0;
    if (example !== undefined) weights[Way.Absent] = (weights[Way.Absent] as number) / 4;
    for (;;) {
      const way = this.lessons.ways.choose(this.palette.random, field, weights);
      const value = way === Way.Example ? example : this.valueBy(way, field, example);
      const isLeftOut = optional && (way === Way.Absent || way === Way.Example);
      if (value === undefined && !isLeftOut && way !== Way.Own) weights[way] = 0;
      else {
        this.choices.push([field, way]);
        if (typeof value === "string") this.noteUsed(value, way);
        return value;
      }
    }
  }

  private weightsFor(field: Field, optional: boolean, hasExample: boolean): number[] {
    const { fidelity = 4, verbosity = 1, continues } = this.aim;
    const weights = [0, 0, 0, 0, 0, 0, 0, 0];
    const { variants, identifies } = field;
    weights[Way.Own] = identifies ? 1.5 : 5;
    if (variants.length === 0) weights[Way.Related] = weights[Way.Earlier] = 1;
    for (const variant of variants) {
      if (variant.kinds === NULL) weights[Way.Null] = identifies ? 1 : 2;
      else if (!isContainer(variant)) {
        weights[Way.Related] = continues
          ? 400
          : identifies
            ? this.isCoherent
              ? 150
              : 5
            : variant.kinds === STRING
              ? 1
              : 3;
        if (variant.values) continue;
        weights[Way.Earlier] = identifies ? (this.isCoherent ? 12 : 2) : 0.3;
        if (variant.kinds === STRING) weights[Way.New] = 0.5;
        if (variant.kinds & NUMBER) weights[Way.Instant] = field.isInstant ? 30 : 0.3;
        else if (timeFormOf(field)) [weights[Way.Instant], weights[Way.Related], weights[Way.Earlier]] = [30, 15, 4];
      } else if (continues) weights[Way.Own] = 400;
    }
    if (field.mustBeNew) [weights[Way.Related], weights[Way.Earlier], weights[Way.New]] = [0.3, 0.1, 3];
    if (optional) weights[Way.Absent] = this.parts > MOST_PARTS || field.depth > 5 ? 1e6 : 7 / verbosity;
    if (hasExample && !field.mustBeNew) weights[Way.Example] = identifies && fidelity < EXACT ? fidelity : 4 * fidelity;
    return weights;
  }

  private valueBy(way: Way, field: Field, example: unknown): unknown {
    if (way === Way.Absent) return undefined;
    if (way === Way.Null) return null;
    if (way === Way.Related) return this.related(field);
    if (way === Way.Earlier) return this.earlier(field);
    if (way === Way.Instant) return drawInstant(this.palette, field, this.timeSoFar());
    const { random, names, sampler } = this.palette;
    const { variants } = field;
    this.parts++;
    if (variants.length === 0 && field.depth < 6) return drawJson(random, names);
    if (variants.length === 0 || this.parts > 2 * MOST_PARTS) return sampler(field.schemas)(random, 0);
    let variant = (example !== undefined && random.chance(0.95) && field.variantOf(example)) || random.pick(variants);
    if (variant.kinds === NULL) variant = random.pick(variants.filter(({ kinds }) => kinds !== NULL)) ?? variant;
    if (!isContainer(variant)) return drawScalar(this.palette, field, variant, way === Way.New);
    if (variant.kinds === ARRAY) return this.list(field, variant, Array.isArray(example) ? example : undefined);
    return this.object(field, variant, isObject(example) ? example : undefined);
  }

  /** The second time of a call is often the end of a span that the first begins. */
  private timeSoFar(): number {
    const start = this.used.findLast(isTimeText);
    return (start !== undefined && this.palette.random.chance(0.8) && instantAhead(start, this.now)) || this.now;
  }

  private list(field: Field, variant: Variant, example: unknown[] | undefined): unknown[] {
    const { random } = this.palette;
    const { min, max } = sizeRange(variant.alternative, "Items");
    let length = example && random.chance(0.7) ? example.length : random.pick([0, 1, 1, 1, 1, 2, 2, 2, 3, 4]);
    if (max <= 30 && random.chance(0.03)) length = max;
    if (this.parts > MOST_PARTS || field.depth > 5) length = 0;
    length = Math.max(min, Math.min(max, length));
    const mayRepeat = random.chance(0.1);
    const items: unknown[] = [];
    for (let tries = 0; items.length < length && tries < 3 * length; tries++) {
      const item = this.valueOf(field.member(variant, items.length), false, example, tries);
      if (item !== undefined && (mayRepeat || !items.some((other) => jsonEqual(other, item)))) items.push(item);
    }
    return items;
  }

  private object(field: Field, variant: Variant, example: object | undefined): unknown {
    const entries: [string, unknown][] = [];
    const { random } = this.palette;
    const takesOthers = variant.keys.length === 0 || (variant.typesOtherKeys && random.chance(0.4));
    const count = takesOthers && this.parts <= MOST_PARTS ? random.pick([0, 1, 1, 1, 2]) : 0;
    const others = count > 0 ? this.keys(field.keysOf(variant), count) : [];
    for (const key of others.length > 0 ? new Set([...variant.keys, ...others]) : variant.keys) {
      const isOptional = !others.includes(key) && !variant.required.has(key);
      const value = this.valueOf(field.member(variant, key), isOptional, example, key);
      if (value !== undefined) entries.push([key, value]);
    }
    return Object.fromEntries(entries);
  }

  /** The keys of a map often name things that are there, as the products of an order do. */
  private keys(field: Field, count: number): string[] {
    const { random } = this.palette;
    const { entities, hidden } = this.history;
    const things = [...entities.keys()]
      .filter((it) => !hidden.has(it))
      .map(String)
      .filter((it) => field.accepts(it));
    const unused = things.filter((it) => !this.used.includes(it));
    const keys = Array.from({ length: count }, () => {
      const key =
        (random.chance(0.7) && random.pick(random.chance(0.8) ? unused : things)) || this.valueOf(field, false);
      if (typeof key === "string") this.noteUsed(key, Way.Earlier);
      return key;
    });
    return [...new Set(keys.filter((key) => typeof key === "string"))];
  }

  /** A name that came from elsewhere brings its own version, token and total. */
  private noteUsed(value: string, way: Way): void {
    this.used.push(value);
    const latest = way === Way.Related ? undefined : this.history.entities.get(value)?.sources.at(-1);
    if (latest) this.sources.splice(this.aim.continues ? 1 : 0, 0, latest);
  }

  /** A value from the calls that this one is about, the latest first, and from one record where it can be. */
  private related(field: Field): unknown {
    const { random } = this.palette;
    const { entity, continues } = this.aim;
    const { affinity } = this.lessons;
    const takesNumbers = field.variants.some(({ kinds }) => kinds & NUMBER);
    const weights = affinity.weightsOf(field);
    const sources = this.sources.length > 2 && !field.identifies ? this.sources.slice(0, 2) : this.sources;
    for (const { leaves, argumentCount } of continues ? sources.slice(0, 1) : sources) {
      let [chosen, total, fit] = [undefined as Leaf | undefined, 0, 0];
      for (let i = continues ? argumentCount : 0; i < leaves.length; i++) {
        const leaf = leaves[i] as Leaf;
        let weight = weights[leaf.field.id] ?? affinity.of(field, leaf.field);
        if (weight < 0.03) {
          // An amount may be any number of the record, and a cursor any text of the reply.
          if (!continues && (typeof leaf.value !== "number" || !takesNumbers)) continue;
          weight = 0.03;
        }
        if (this.used.includes(leaf.value) && leaf.field.name !== field.name) weight /= 30;
        fit = Math.max(fit, weight);
        if (leaf.value === entity?.key) weight *= 10;
        if (leaf.holder && leaf.holder === this.record) weight *= 10;
        if (random.fraction() * (total += weight) < weight) chosen = leaf;
      }
      if (
        !chosen ||
        !random.chance((fit < 0.2 && !takesNumbers ? fit : 3 * fit) + (continues ? 0.1 : 0)) ||
        !this.suits(field, chosen)
      )
        continue;
      this.record = chosen.holder;
      return chosen.value;
    }
    return undefined;
  }

  /** A value from anywhere in the run. */
  private earlier(field: Field): unknown {
    const { random } = this.palette;
    let [chosen, total] = [undefined as Field | undefined, 0];
    for (const source of this.history.fields) {
      const weight = this.lessons.affinity.of(field, source);
      if (random.fraction() * (total += weight) < weight) chosen = source;
    }
    if (!random.chance(5 * total)) return undefined;
    for (let tries = 0; chosen && tries < 3; tries++) {
      const leaf = random.pick(this.history.leavesByField[chosen.id] as Leaf[]);
      if (!this.used.includes(leaf.value) && this.suits(field, leaf)) return leaf.value;
    }
    return undefined;
  }

  private suits(field: Field, { value }: Leaf): boolean {
    return field.accepts(value) && !this.history.hidden.has(value);
  }
}
