import type { Random } from "../../json/random.js";
import { type Path, valueAt } from "../../json/value.js";
import { withScalars } from "../../json/walk.js";
import type { Call } from "../../model/model.js";
import type { PlannedCall } from "../plan.js";
import { shiftedTime } from "../values/instants.js";
import type { Kind, Script } from "./scripts.js";
import type { Thing, Things } from "./things.js";

/** One playing of a script, on the things of an interleaving. */
export class Client {
  constructor(
    readonly script: Script,
    private readonly things: Things,
    private readonly random: Random,
    /** How likely it is to use a thing that is there, in place of the one that its script names. */
    private readonly shareRate: number,
    /** What stands for each of the script's names, ids and times. */
    private readonly values = new Map<unknown, unknown>(),
  ) {}

  get shares(): boolean {
    return this.shareRate > 0;
  }

  /** One that has some of the same things. */
  fellow(): Client {
    const { script, things, random, values } = this;
    return new Client(script, things, random, 0.7, new Map([...values].filter(() => random.chance(0.7))));
  }

  /** One of the script's calls as it would be made `now`, and the script's names and ids in it. */
  translate(planned: PlannedCall, now: number): { call: Call; names: unknown[] } {
    const { script, values, things, random, shareRate } = this;
    const names: unknown[] = [];
    const args = withScalars(planned.call.args, (value) => {
      const kind = script.kinds.get(value);
      if (kind) names.push(value);
      let other = values.get(value);
      if (other !== undefined) return other;
      if (!kind) other = shiftedTime(value, planned.now, now - planned.now);
      else if (kind.isIssued || random.chance(shareRate)) other = things.recent(kind)?.value;
      else other = kind.isListed || !things.get(value) ? value : kind.names.find((name) => !things.get(name));
      if (other !== undefined) values.set(value, other);
      return other ?? value;
    });
    return { call: { operation: planned.call.operation, args: args as unknown[] }, names };
  }

  thingOf(name: unknown): Thing | undefined {
    return this.things.get(this.values.get(name) ?? name);
  }

  /** If a write would only make one more of a kind that there are enough of, takes one of those and says so. */
  doesWithout({ shows }: PlannedCall, names: readonly unknown[]): boolean {
    const { things, values } = this;
    if (names.some((name) => this.thingOf(name) && !this.kindOf(name).isListed)) return false;
    const made = [...names.filter((name) => !this.thingOf(name)), ...shows.map(([, value]) => value)];
    if (!made.some((name) => !this.kindOf(name).isListed && things.areEnough(this.kindOf(name)))) return false;
    for (const name of made) values.set(name, things.recent(this.kindOf(name))?.value);
    return true;
  }

  meet(name: unknown): Thing {
    return this.things.meet(this.kindOf(name), this.values.get(name) ?? name);
  }

  /** Takes from a reply what stands for each value that the script's own reply showed. */
  learn({ shows }: PlannedCall, reply: unknown): [path: Path, thing: Thing][] {
    return shows.flatMap(([path, name]): [Path, Thing][] => {
      const value = valueAt(reply, path);
      if (value === undefined || value === null) return [];
      this.values.set(name, value);
      return [[path, this.meet(name)]];
    });
  }

  private kindOf(name: unknown): Kind {
    return this.script.kinds.get(name) as Kind;
  }
}
