import type { Contract } from "../../contract/contract.js";
import { suggest } from "../../io/suggest.js";
import { memoised } from "../../json/memo.js";
import type { Random } from "../../json/random.js";
import type { Draw } from "../../model/draw.js";
import type { Model } from "../../model/model.js";
import { validDraw } from "../../sample/valid-draw.js";
import { drawJson } from "./json.js";
import type { Palette } from "./scalars.js";

/** Thrown by `pick` on an empty list. It is no Error, since a stack trace would cost more than the draw. */
const NOTHING_TO_PICK = Symbol("nothing to pick");

const validDraws = memoised((contract: Contract) =>
  memoised((definition: string) => {
    const { bundle } = contract.manifest;
    if (bundle.exported.includes(definition))
      return validDraw(bundle, definition, (value) => contract.is(definition, value));
    throw contract.model.fault(
      `it draws the unknown definition "${definition}".${suggest(definition, bundle.exported)}`,
    );
  }),
);

export const drawValid = (contract: Contract, random: Random, definition: string): unknown =>
  validDraws(contract)(definition)(random);

/** The arguments that the reference's own `draw` gives. Undefined where it had nothing to pick from. */
export function drawByHint(
  contract: Contract,
  model: Model,
  operation: string,
  { random, names }: Palette,
  situation: Pick<Draw<unknown>, "state" | "now" | "world">,
): unknown[] | undefined {
  function pick<Item>(items: readonly Item[]): Item {
    if (items.length === 0) throw NOTHING_TO_PICK;
    return random.pick(items);
  }
  const context: Draw<unknown> = {
    ...situation,
    pick,
    chance: (probability) => random.chance(probability),
    integer: (min, max) => random.integer(min, max),
    around: (...limits) => pick(limits) + random.integer(-1, 1),
    name: names.name,
    newName: names.newName,
    textAround: names.textAround,
    json: () => drawJson(random, names),
    valid: <Value>(definition: string) => drawValid(contract, random, definition) as Value,
  };
  const drawn = model.guard(`the draw for ${operation}`, () => {
    try {
      return model.reference.draw?.[operation]?.(context);
    } catch (error) {
      if (error !== NOTHING_TO_PICK) throw error;
      return undefined;
    }
  });
  return drawn ? drawn.slice(0, drawn.findLastIndex((arg) => arg !== undefined) + 1) : undefined;
}
