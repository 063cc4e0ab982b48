import { TWIST_NAMES, TWISTS } from "../cases/twists.js";
import { isJudged } from "../contract/contract.js";
import type { Random } from "../json/random.js";
import { valueAt } from "../json/value.js";
import { withScalars } from "../json/walk.js";
import type { Entry } from "../check/entry.js";
import type { Call } from "../model/model.js";
import { holdsUnknown } from "../model/placeholder.js";
import type { Driver } from "./driver.js";
import type { Plan, PlannedCall } from "./plan.js";
import { FailedTrial, FIRST_SERIAL, type Simulator } from "./search/simulator.js";
import { flip } from "./search/solve.js";
import { shiftedTime } from "./values/instants.js";

/** Starting a process again costs as much as hundreds of calls. */
const KILLS_A_RUN = 3;
const REPAIRS = 4;

/** Whether an argument may hold a time or a twisted value. Most are plain names and amounts. */
const mayChange = (part: unknown, { twisted, now }: PlannedCall): boolean =>
  twisted === true || (typeof part === "object" && part !== null) || shiftedTime(part, now, 1) !== undefined;

/**
 * Makes a plan's calls. The implementation's own ids, tokens and cursors take the place of the reference's, and times
 * follow its clock. Once it has taken another permitted way, each call is aimed again at the rule that it was meant for.
 * Gives the calls that came from written sequences.
 */
export async function playPlan(simulator: Simulator, plan: Plan, driver: Driver, random: Random): Promise<Set<Entry>> {
  const written = new Set<Entry>();
  const real = new Map<unknown, unknown>();
  let diverged = plan.diverges === true;
  let kills = 0;

  function translate(part: unknown, { twisted, now }: PlannedCall): unknown {
    if (real.has(part)) return real.get(part);
    const time = shiftedTime(part, now, driver.now - now);
    // A call that is repeated later must have the same time in it.
    if (time !== undefined) return real.set(part, time).get(part);
    for (const [planned, actual] of twisted && typeof part === "string" ? real : []) {
      const twist = typeof planned === "string" && TWIST_NAMES.find((name) => TWISTS[name](planned) === part);
      if (!twist) continue;
      // A twist may leave the real value as it is, as an accent does one with no vowel.
      const near = TWISTS[twist](String(actual));
      return near === actual ? TWISTS.padded(near) : near;
    }
    return undefined;
  }

  function reaim(call: Call, rule: string): Call {
    try {
      let trial = simulator.try({ state: driver.state, now: driver.now, serial: FIRST_SERIAL }, call);
      for (let tries = 0; trial && !trial.succeeds && trial.rule.id !== rule && tries < REPAIRS; tries++) {
        const next = flip(simulator, random, trial);
        if (next && simulator.progressOf(next) >= simulator.progressOf(trial)) trial = next;
      }
      return trial?.rule.id === rule && !holdsUnknown(trial.call.args) ? trial.call : call;
    } catch (error) {
      if (error instanceof FailedTrial) return call;
      throw error;
    }
  }

  /** Undefined if the contract does not judge what the call has become. */
  function adapt(planned: PlannedCall): Call | undefined {
    let { call } = planned;
    const translated = (part: unknown): unknown => translate(part, planned) ?? part;
    if (
      call.args.some((part) => real.has(part) || mayChange(part, planned)) &&
      (real.size > 0 || driver.now !== planned.now)
    )
      call = { operation: call.operation, args: withScalars(call.args, translated) as unknown[] };
    // The driver gives any other call its names as it makes it.
    if (!plan.fixed || planned.shows.length > 0) call = driver.named?.(call) ?? call;
    if (diverged && !plan.fixed) call = reaim(call, planned.rule);
    return call === planned.call || isJudged(simulator.contract, call) ? call : undefined;
  }

  function learn(planned: PlannedCall, entry: Entry | undefined): void {
    if (planned.written && entry) written.add(entry);
    const reply = entry?.response?.kind === "reply" ? entry.response.value : undefined;
    for (const [path, value] of planned.shows) {
      const actual = valueAt(reply, path);
      if (actual === undefined || actual === null) diverged = true;
      else if (actual !== value) real.set(value, actual);
    }
  }

  for (const step of plan.steps) {
    if (driver.stopped) break;
    if (step.kind === "wait") await driver.advance(step.ms);
    else if (step.kind === "restart") await driver.crash();
    else if (step.kind === "race") {
      const planned = new Map<unknown, PlannedCall>();
      const clients = step.clients.map((calls) => {
        const adapted: Call[] = [];
        for (const each of calls) {
          const call = adapt(each);
          if (!call) continue;
          const args = each.written || each.shows.length > 0 ? [...call.args] : undefined;
          if (args) planned.set(args, each);
          adapted.push(args ? { operation: call.operation, args } : call);
        }
        return adapted;
      });
      const first = driver.entries.length;
      await driver.race(clients);
      for (const entry of driver.entries.slice(first)) {
        const each = planned.get(entry.args);
        if (each) learn(each, entry);
      }
      diverged = true;
    } else {
      const planned = step.kind === "kill" ? step.during : step;
      const call = adapt(planned);
      if (call) {
        if (step.kind === "kill" && (step.orOnReply || kills < KILLS_A_RUN)) {
          if (await driver.crashAt(call, step.afterMs, step.orOnReply)) [kills, diverged] = [kills + 1, true];
        } else {
          const outcome = (await driver.call(call))?.effect?.outcome;
          if (outcome?.rule.id !== planned.rule && outcome?.rule.kind !== "refuse") diverged = true;
        }
        learn(planned, driver.entries.at(-1));
      }
    }
  }
  return written;
}
