import type { Contract } from "../../contract/contract.js";
import type { Field } from "../../fuzz/values/fields.js";
import { isTimeText } from "../../fuzz/values/instants.js";
import { leavesOfArgs, pathOf } from "../../fuzz/values/leaves.js";
import { createNames } from "../../fuzz/values/names.js";
import { remembered } from "../../json/memo.js";
import type { Random } from "../../json/random.js";
import { looksLikeTime } from "../../json/time.js";
import { jsonEqual, withValueAt } from "../../json/value.js";
import { sizeRange } from "../../logic/alternative.js";
import type { Call } from "../../model/model.js";
import { paramFieldsOf } from "../names.js";
import { callsIn, type Script, type ScriptCall } from "./shapes.js";

// Other values for a script's calls. Searching for a script costs a hundred times what these do.

/** Texts that a store may parse, escape or put into a path, and so give back changed or take for each other. */
const PARSED_TEXTS = [
  ["007", "7", "7.0", "+7", "-0", "0"],
  ["9007199254740993", "9007199254740992", "1e3", "0x10"],
  ["true", "false", "TRUE", "null", "nil", ""],
  ['{"a":1}', '{"a": 1}', '"a"', "[]", "[1, 2]"],
  ["a/b", "a//b", "a/b/", "/a", "../a", "a:b"],
  ["a b", "a+b", "a%20b", "a  b", "a=b&c", "a,b"],
  ["a\r\nb", "a\nb", "a\n", "a\tb", "\ufeffa"],
  ["$&", "$$", "\\n", "<a>", "&amp;", "{a}"],
  ["_a", "__a", ".a", "#a", "a~", "A"],
];
/** Just past the usual widths of a hash, a column or a buffer. */
const LENGTHS = [18, 34, 50, 66, 130, 260, 1030, 4100, 10_000];

/** The call with each scalar that is the caller's own choice replaced, unless that breaks its schemas. */
function withValues(
  contract: Contract,
  given: ScriptCall,
  replace: (value: unknown, field: Field, call: Call) => unknown,
  isKept: (call: Call) => boolean = () => true,
): ScriptCall {
  let { call } = given;
  for (const leaf of leavesOfArgs(paramFieldsOf(contract, call.operation), call.args)) {
    const { value, field } = leaf;
    if (isTimeText(value) || looksLikeTime(value) || field.variantOf(value)?.values) continue;
    const other = replace(value, field, call) ?? value;
    const changed = { operation: call.operation, args: withValueAt(call.args, pathOf(leaf), other) as unknown[] };
    if (other !== value && contract.isWellFormed(changed) && isKept(changed)) call = changed;
  }
  return call === given.call ? given : { ...given, call };
}

const shownIn = (script: Script): Set<unknown> =>
  new Set(callsIn(script).flatMap(({ shows }) => shows.map(([, value]) => value)));

const keysOf = ({ fastModel: model }: Contract, call: Call): unknown => model.keysOf(model.prepare(call), 0);

/**
 * The script with texts that are easily confused, or long and alike to their last character, in place of its own. From
 * the step `twinsFrom` on, each text becomes another of the same family.
 */
export function reworded(contract: Contract, script: Script, twinsFrom: number, random: Random): Script {
  const names = createNames(random, true, contract.model.reference.drawsUnsafeText === true, () => false);
  function textsFor(field: Field, value: string): readonly string[] {
    const roll = random.fraction();
    if (roll < 0.2) return [];
    for (let kind = "kind"; roll < 0.55; kind += "s") {
      const family = Array.from({ length: 8 }, () => names.name(kind));
      if (!family[0]?.startsWith(kind)) return family;
    }
    if (roll < 0.8) return random.pick(PARSED_TEXTS);
    const variant = field.variantOf(value);
    const length = Math.min(random.pick(LENGTHS), variant ? sizeRange(variant.alternative, "Length").max : Infinity);
    const stem = random.pick(["x", "x", "\u00e9", "\u4e2d"]).repeat(Math.max(0, length - 1));
    return [`${stem}a`, `${stem}b`, stem];
  }
  const families = new Map<string, { texts: string[]; used: number }>();
  const shown = shownIn(script);
  const swaps = new Map<unknown, unknown>();
  function swap(value: unknown, field: Field): unknown {
    if (typeof value !== "string" || shown.has(value)) return value;
    const family = remembered(families, field.name, () => ({
      texts: random.shuffled([...new Set(textsFor(field, value))]),
      used: 0,
    }));
    return remembered(swaps, value, () => family.texts[family.used++ % (family.texts.length + 1)] ?? value);
  }
  const steps = script.steps.map((step, i) => {
    if (i === twinsFrom) swaps.clear();
    return step.kind === "call" ? withValues(contract, step, swap) : step;
  });
  return { ...script, steps };
}

/** Gives a call of the script short texts that are new in each round, and leaves it on its partition. */
export function numbered(contract: Contract, script: Script): (call: ScriptCall, round: number) => ScriptCall {
  const shown = shownIn(script);
  const letters = new Map<unknown, string>();
  const letterOf = (value: string): string => remembered(letters, value, () => (letters.size + 10).toString(36));
  return (step, round) => {
    const keys = keysOf(contract, step.call);
    // With no partition to go by, any text may be a name.
    if (jsonEqual(keys, [])) return step;
    return withValues(
      contract,
      step,
      (value) => (typeof value === "string" && !shown.has(value) ? letterOf(value) + round : value),
      (call) => jsonEqual(keysOf(contract, call), keys),
    );
  };
}

/** The call with its numbers drawn up to `ms`, since one of them says how far off its deadline is. */
export const withDuration = (contract: Contract, call: ScriptCall, ms: number, random: Random): ScriptCall =>
  withValues(contract, call, (value) =>
    typeof value === "number" && value > 10 ? random.integer(1, Math.ceil(ms)) : value,
  );
