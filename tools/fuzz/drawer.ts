import type { Contract } from "../contract/contract.js";
import type { Operation } from "../schema/manifest.js";
import { withValueAt } from "../json/value.js";
import { partsOf } from "../json/walk.js";
import type { Draw } from "../model/draw.js";
import type { Call } from "../model/model.js";
import { holdsUnknown } from "../model/placeholder.js";
import { type Dice, NOTHING_TO_PICK } from "./dice.js";
import { drawJson } from "./json.js";
import type { Memory } from "./memory.js";
import { createNames, type Names } from "./names.js";
import type { Recall } from "./near-call.js";
import type { Driver } from "./driver.js";
import { drawValid } from "./values.js";

/** What one generated run is made with. */
export interface Run {
  contract: Contract;
  /** The operations that it may call. */
  operations: readonly Operation[];
  world: unknown;
  dice: Dice;
  driver: Driver;
  memory: Memory;
}

export interface Drawer {
  names: Names;
  /** Arguments aimed at `state`, by the reference's own `draw` or else from the schemas. */
  draw(operation: Operation, state: unknown): Call | undefined;
  recall: Recall;
}

export function createDrawer({ contract, world, dice, driver }: Run): Drawer {
  const { model } = contract;
  const names = createNames(dice, model.reference.drawsUnsafeText === true);
  const choices = {
    world,
    pick: dice.pick,
    chance: dice.chance,
    integer: dice.integer,
    around: (...limits: number[]) => dice.pick(limits) + dice.integer(-1, 1),
    name: names.name,
    newName: names.newName,
    textAround: names.textAround,
    json: () => drawJson(dice, names),
    valid: <Value>(definition: string) => drawValid(contract, dice, definition) as Value,
  };

  /** Recent things are the likelier to be alive. */
  const recent = <Item>(items: readonly Item[]): Item | undefined =>
    dice.chance(0.5) || items.length === 0 ? items.at(-1) : dice.pick(items);

  function recall(key: string | number): unknown {
    for (let tries = 0; tries < 3 && driver.entries.length > 0; tries++) {
      const { operation, args, response } = dice.pick(driver.entries);
      const params = contract.operations.get(operation)?.params ?? [];
      const named = args.filter((_, index) => index === key || params[index]?.name === key);
      const nested = partsOf([args, response?.kind === "reply" ? response.value : null])
        .filter(({ path }) => typeof key === "string" && path.at(-1) === key)
        .map(({ value }) => value);
      if (named.length + nested.length > 0) return dice.pick([...named, ...nested]);
    }
    return undefined;
  }

  /** Something that the run already holds, or a small value, so that calls drawn from schemas meet each other. */
  function familiar(key: string | number, drawn: unknown): unknown {
    const isId = typeof key === "string" && /(id|token|key|ref)$/i.test(key);
    if (dice.chance(isId ? 0.6 : 0.15)) {
      const issued = recent(driver.bindings)?.value;
      if (typeof issued === typeof drawn) return issued;
    }
    const seen = dice.chance(0.5) ? recall(key) : undefined;
    if (seen !== undefined) return seen;
    if (typeof drawn === "number") return dice.pick([drawn, 1, 2, 3, 10, 100, 1000, driver.now + dice.integer(-1, 5)]);
    return typeof drawn === "string" ? names.name(String(key)) : drawn;
  }

  function fromSchemas({ params }: Operation): unknown[] {
    const count = dice.integer(params.findLastIndex(({ required }) => required) + 1, params.length);
    return params.slice(0, count).map(({ name, definition }) => {
      let value = drawValid(contract, dice, definition);
      for (const { path, value: part } of partsOf(value)) {
        if ((typeof part === "object" && part !== null) || dice.chance(0.1)) continue;
        const changed = withValueAt(
          value,
          path,
          familiar(path.findLast((key) => typeof key === "string") ?? name, part),
        );
        if (contract.is(definition, changed)) value = changed;
      }
      return value;
    });
  }

  function draw(operation: Operation, state: unknown): Call | undefined {
    const own = model.reference.draw?.[operation.name];
    if (!own) return { operation: operation.name, args: fromSchemas(operation) };
    const context: Draw<unknown> = { state, now: driver.now, ...choices };
    const drawn = model.guard(`the draw for ${operation.name}`, () => {
      try {
        return own(context);
      } catch (error) {
        if (error !== NOTHING_TO_PICK) throw error;
        return undefined;
      }
    });
    if (!drawn || holdsUnknown(drawn)) return undefined;
    return { operation: operation.name, args: drawn.slice(0, drawn.findLastIndex((arg) => arg !== undefined) + 1) };
  }

  return { names, draw, recall };
}
