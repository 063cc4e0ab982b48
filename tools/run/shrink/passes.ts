import type { CallStep, Step } from "../../../generated/assay/index.js";
import { type CaseIn, callsIn, DEFAULT_START } from "../../cases/case.js";
import { pathOf, patchesBetween } from "../../cases/patch.js";
import { isForm, namesIn } from "../../cases/template.js";
import { type Contract, isJudged } from "../../contract/contract.js";
import { jsonEqual, valueAt, withValueAt } from "../../json/value.js";
import { mapParts, partsOf } from "../../json/walk.js";

export type Sequence = CaseIn<"sequence">;

/** Gives variants of a sequence, each smaller in some way. */
export type Pass = (sequence: Sequence, contract: Contract, world: unknown) => Iterable<Sequence>;

/** Past this many steps, passes that try each pair of steps or each field cost more than they give. */
const SHORT = 16;

const splice = (sequence: Sequence, index: number, count: number, ...added: Step[]): Sequence => ({
  ...sequence,
  steps: sequence.steps.toSpliced(index, count, ...added) as Sequence["steps"],
});

/** Keeps the last few steps, and those whose replies they use. Most faults of a REST service need no more. */
function* withLastStepsAlone(sequence: Sequence, { service }: Contract): Iterable<Sequence> {
  const { steps } = sequence;
  for (const count of service ? [1, 2, 3, 6] : []) {
    const needed = new Set<string | undefined>();
    const kept = steps.toReversed().filter((step, i) => {
      const calls = callsIn(step).map(({ call }) => call);
      if (i >= count && !calls.some((call) => needed.has(call.as))) return false;
      for (const { name } of calls.flatMap(({ args }) => namesIn(args))) needed.add(name);
      return true;
    });
    if (kept.length < steps.length) yield { ...sequence, steps: kept.toReversed() } as Sequence;
  }
}

function* withoutRuns(sequence: Sequence): Iterable<Sequence> {
  const { length } = sequence.steps;
  // The last step stays: it is the one that fails.
  for (let size = length >> 1; size >= 1; size >>= 1) {
    for (let end = length - 1; end - size >= 0; end -= size) yield splice(sequence, end - size, size);
  }
}

function* withoutPairs(sequence: Sequence): Iterable<Sequence> {
  const { length } = sequence.steps;
  for (let last = Math.min(length, SHORT) - 2; last > 0; last--) {
    for (let first = 0; first < last; first++) yield splice(splice(sequence, last, 1), first, 1);
  }
}

/** Leaves out all that was done to one thing: the step that made it, and each that names it. */
function* withoutSubjects(sequence: Sequence): Iterable<Sequence> {
  const subjects = sequence.steps.map((step) =>
    callsIn(step).flatMap(({ call }) => [
      ...(call.as === undefined ? [] : [call.as]),
      ...namesIn(call.args).map(({ name }) => name),
      ...partsOf(call.args, isForm).flatMap(({ value }) => (typeof value === "string" ? [`=${value}`] : [])),
    ]),
  );
  for (const subject of new Set(subjects.flat())) {
    if (subjects.at(-1)?.includes(subject)) continue;
    yield { ...sequence, steps: sequence.steps.filter((_, i) => !subjects[i]?.includes(subject)) } as Sequence;
  }
}

/** Makes one call of two to the same operation: later steps name the one that stays, and amounts may be added up. */
function* withCallsMerged(sequence: Sequence): Iterable<Sequence> {
  const { steps } = sequence;
  for (const [index, lost] of steps.length > SHORT ? [] : steps.slice(0, -1).entries()) {
    for (const kept of steps.slice(0, -1).filter((step) => step !== lost && step.call && step.call === lost.call)) {
      const pairs = partsOf(lost.args, isForm).map(({ path, value }) => ({
        path,
        value,
        other: valueAt(kept.args, path),
      }));
      const names = new Map(
        pairs.filter(({ value }) => typeof value === "string").map(({ value, other }) => [value, other]),
      );
      const name = kept.as ?? lost.as;
      const renamed = (part: unknown): unknown => {
        const from = isForm(part) && typeof part.$from === "string" ? part.$from.split(".") : undefined;
        if (from)
          return from[0] === lost.as ? { ...(part as object), $from: from.with(0, name ?? "").join(".") } : part;
        return names.get(part);
      };
      const sums = pairs.flatMap(({ path, value, other }) =>
        typeof value === "number" && typeof other === "number" ? [withValueAt(kept.args, path, value + other)] : [],
      );
      for (const args of [kept.args, ...sums]) {
        const merged = splice(splice(sequence, steps.indexOf(kept), 1, { ...kept, as: name, args } as Step), index, 1);
        yield mapCalls(merged, (call) => mapParts(call.args, renamed));
      }
    }
  }
}

/** Later arguments hold absolute times, so a wait is moved, to the next one or to the start, more easily than dropped. */
function* withFewerWaits(sequence: Sequence): Iterable<Sequence> {
  const { steps, start = DEFAULT_START } = sequence;
  for (const [index, { advance }] of steps.entries()) {
    if (advance === undefined) continue;
    const next = steps.findIndex((step, i) => i > index && step.advance !== undefined);
    if (next > 0) yield splice(splice(sequence, next, 1, { advance: advance + (steps[next]?.advance ?? 0) }), index, 1);
    yield { ...splice(sequence, index, 1), start: start + advance };
  }
}

function* withLessAtOnce(sequence: Sequence): Iterable<Sequence> {
  for (const [index, { parallel, during }] of sequence.steps.entries()) {
    if (during) {
      yield splice(sequence, index, 1, during);
      yield splice(sequence, index, 1, { crash: true });
      yield splice(sequence, index, 1, during, { crash: true });
    }
    if (!parallel) continue;
    const replaced = (clients: CallStep[][], ...before: CallStep[]): Sequence => {
      const left = clients.filter((calls) => calls.length > 0);
      return splice(sequence, index, 1, ...before, ...(left.length > 1 ? [{ parallel: left } as Step] : left.flat()));
    };
    if (parallel.some((calls) => calls.length > 1)) {
      // Clients keep in step only if each loses a call.
      yield replaced(parallel.map((calls) => calls.slice(-1)));
      yield replaced(parallel.map((calls) => calls.slice(0, 1)));
    }
    for (const [client, calls] of parallel.entries()) {
      yield replaced(parallel.toSpliced(client, 1));
      for (const i of calls.length > 1 ? calls.keys() : [])
        yield replaced((parallel as CallStep[][]).with(client, calls.toSpliced(i, 1)));
    }
    for (const [client, calls] of parallel.entries()) yield replaced(parallel.toSpliced(client, 1), ...calls);
  }
}

function mapCalls(sequence: Sequence, change: (call: CallStep) => unknown): Sequence {
  const steps = sequence.steps.map((step) =>
    callsIn(step).reduce<unknown>((so, { call, path }) => withValueAt(so, path, { ...call, args: change(call) }), step),
  );
  return { ...sequence, steps } as Sequence;
}

const allCalls = ({ steps }: Sequence): CallStep[] => steps.flatMap(callsIn).map(({ call }) => call);

/** Leaves out an optional part, or empties a payload: in all calls that have it alike, then in one alone. */
function* withLessData(sequence: Sequence, contract: Contract, world: unknown): Iterable<Sequence> {
  if (sequence.steps.length > SHORT) return;
  for (const call of allCalls(sequence)) {
    const args = call.args ?? [];
    const only = (changed: unknown): Sequence => mapCalls(sequence, (other) => (other === call ? changed : other.args));
    if (contract.operations.get(call.call)?.answers === "stateCases" && world !== undefined) {
      // A world is smaller the less it differs from the contract's own. Appended items go from the last.
      const patches = patchesBetween(world, args[0]);
      for (const { path } of patches.toReversed()) {
        const keys = pathOf(path);
        yield only(withValueAt(args, [0, ...keys], valueAt(world, keys)));
      }
      continue;
    }
    for (const { path, value } of partsOf(args, isForm).slice(1)) {
      const removable = path.length > 1 || path[0] === args.length - 1;
      const emptiable = typeof value === "object" && value !== null && !isForm(value);
      for (const simpler of [...(removable ? [undefined] : []), ...(emptiable ? [null] : [])]) {
        const changed = withValueAt(args, path, simpler) as unknown[];
        if (namesIn(args).length === 0 && !isJudged(contract, { operation: call.call, args: changed })) continue;
        const isAlike = (other: CallStep): boolean =>
          other.call === call.call && jsonEqual(valueAt(other.args, path), value);
        if (allCalls(sequence).filter(isAlike).length > 1) {
          yield mapCalls(sequence, (other) => (isAlike(other) ? withValueAt(other.args, path, simpler) : other.args));
        }
        yield only(changed);
      }
    }
  }
}

/** Renames each odd string everywhere, so that one which remains is odd for a reason. */
function* withPlainerText(sequence: Sequence, contract: Contract): Iterable<Sequence> {
  const calls = allCalls(sequence).filter(({ call }) => contract.operations.get(call)?.answers !== "stateCases");
  const parts = sequence.steps.length > SHORT ? [] : calls.flatMap(({ args }) => partsOf(args, isForm));
  const texts = new Set(parts.map(({ value }) => value).filter((value) => typeof value === "string"));
  const plain = ["x", "y", "z", "w", "v", "u"].find((name) => !texts.has(name));
  for (const odd of plain === undefined ? [] : texts) {
    if (/^[a-z][a-z\d_-]{0,23}$/.test(odd) && !/^(null|undefined|constructor)$/.test(odd)) continue;
    yield mapCalls(sequence, ({ args }) =>
      mapParts(args, (part) => (isForm(part) ? part : part === odd ? plain : undefined)),
    );
  }
}

export const PASSES: readonly Pass[] = [
  withLastStepsAlone,
  withoutSubjects,
  withoutRuns,
  withLessAtOnce,
  withFewerWaits,
  withoutPairs,
  withCallsMerged,
  withLessData,
  withPlainerText,
];
