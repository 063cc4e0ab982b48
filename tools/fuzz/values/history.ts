import type { Random } from "../../json/random.js";
import type { Call } from "../../model/model.js";
import type { Field } from "./fields.js";
import { DAY_MS, instantAhead, isDate } from "./instants.js";
import type { Leaf } from "./leaves.js";

/** A call that succeeded, as a source of values for later ones. */
export interface Source {
  call: Call;
  writes: boolean;
  /** Those of its arguments, then of its reply, then of the state that it changed. */
  leaves: readonly Leaf[];
  argumentCount: number;
  /** The fresh values that it issued. */
  issued: readonly unknown[];
  /** Stands for its rule and the fields of the state that it changed. */
  effect: number;
  rule: number;
  /** Its reply was the first to show some value. */
  reveals: boolean;
}

/** A call that has not been made, as a source of its arguments alone. */
export const sourceOfArguments = (call: Call, leaves: readonly Leaf[]): Source => ({
  call,
  writes: false,
  leaves,
  argumentCount: leaves.length,
  issued: [],
  effect: 0,
  rule: 0,
  reveals: false,
});

/** What has happened to the thing that one value names. */
export interface Entity {
  key: unknown;
  /** The field that first held its key, which tells what kind of thing it is. */
  kind: number;
  /** The writes, and the reads that showed something new. */
  sources: Source[];
  lastRead: Source | undefined;
  /** Stands for the rule of the last write, and for whether a deadline has come since. */
  stage: number;
  /** The last effect on it, and the one before. */
  last: number;
  previous: number;
  /** How often it has had each effect. */
  effects: Map<number, number>;
}

/** The effect of time on something whose deadline has come. */
const TIME_PASSED = 1;
const RECENT = 6;

const createEntity = (key: unknown, kind: number): Entity => ({
  key,
  kind,
  sources: [],
  lastRead: undefined,
  stage: 0,
  last: 0,
  previous: 0,
  effects: new Map(),
});

function affect(entity: Entity, effect: number): void {
  entity.previous = entity.last;
  entity.last = effect;
  entity.effects.set(effect, (entity.effects.get(effect) ?? 0) + 1);
}

/** The values of one run so far, indexed by field and by the things that they name. */
export class History {
  /** Stands for the whole state. */
  readonly whole: Entity = createEntity(undefined, -1);
  readonly entities = new Map<unknown, Entity>();
  /** The things that were last met for the first time. */
  readonly recent: Entity[] = [];
  readonly fields: Field[] = [];
  readonly leavesByField: Leaf[][] = [];
  /** The fields that have held each string or fresh number. */
  readonly holders = new Map<unknown, Set<Field>>();
  /** Fresh values that no reply has shown, so that no caller knows them. */
  readonly hidden = new Set<unknown>();
  /** The instants ahead, each with a call that mentioned it. */
  readonly deadlines = new Map<number, Source>();
  /** How often each operation has written. */
  readonly writes = new Map<string, number>();
  private readonly issued = new Set<unknown>();

  /** The things that a call named or changed. */
  entitiesOf({ leaves, writes, argumentCount }: Source): Entity[] {
    const found: Entity[] = [];
    for (let i = 0; i < (writes ? leaves.length : argumentCount); i++) {
      const { field, value } = leaves[i] as Leaf;
      if (!(field.identifies && typeof value === "string") && !(field.holdsFresh && this.issued.has(value))) continue;
      let entity = this.entities.get(value);
      if (!entity) {
        this.entities.set(value, (entity = createEntity(value, field.id)));
        if (this.recent.push(entity) > RECENT) this.recent.shift();
      }
      if (!found.includes(entity)) found.push(entity);
    }
    return found;
  }

  /** One of the things that a call was about. A name that few calls share says most. */
  subjectOf(source: Source, random: Random): Entity | undefined {
    const entities = this.entitiesOf(source);
    const [a, b] = [random.pick(entities), random.pick(entities)];
    return a && b && b.sources.length < a.sources.length ? b : a;
  }

  add(source: Source, now: number): void {
    const { operation } = source.call;
    if (source.writes) this.writes.set(operation, (this.writes.get(operation) ?? 0) + 1);
    for (const value of source.issued) this.issued.add(value);
    for (const leaf of source.writes || source.reveals ? source.leaves : []) {
      const { field, value } = leaf;
      if (!this.leavesByField[field.id]) this.fields.push(field);
      (this.leavesByField[field.id] ??= []).push(leaf);
      const isFresh = (field.holdsFresh || source.issued.length > 0) && this.issued.has(value);
      if (isFresh) field.holdsFresh = true;
      if (isFresh || typeof value === "string") {
        if (!this.holders.get(value)?.add(field)) this.holders.set(value, new Set([field]));
      }
      const deadline = source.writes ? instantAhead(value, now) : undefined;
      if (deadline !== undefined) this.deadlines.set(deadline, source);
      if (deadline !== undefined && isDate(value)) this.deadlines.set(deadline + DAY_MS, source);
    }
    for (const entity of [this.whole, ...this.entitiesOf(source)]) {
      if (source.writes || source.reveals) entity.sources.push(source);
      if (!source.writes) entity.lastRead = source;
      else {
        entity.stage = source.rule;
        affect(entity, source.effect);
      }
    }
  }

  /** `noticed` is a call whose answer the wait changes. */
  wait(until: number, noticed?: Source): void {
    const due = new Set(noticed && this.entitiesOf(noticed));
    for (const [deadline, source] of this.deadlines) {
      if (deadline > until) continue;
      this.deadlines.delete(deadline);
      for (const entity of this.entitiesOf(source)) due.add(entity);
    }
    for (const entity of due.size > 0 ? [this.whole, ...due] : []) {
      if (entity.last !== TIME_PASSED) entity.stage += TIME_PASSED;
      affect(entity, TIME_PASSED);
    }
  }
}
