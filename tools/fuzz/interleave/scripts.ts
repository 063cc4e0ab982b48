import { remembered } from "../../json/memo.js";
import { pickWeighted, type Random } from "../../json/random.js";
import type { PlannedCall, PlannedStep } from "../plan.js";
import type { Knowledge } from "../search/knowledge.js";
import { isMeasure } from "../values/measures.js";
import type { Field } from "../values/fields.js";

const LONGEST = 60;
const KEPT_A_RULE = 30;
const NAMES_KEPT = 40;

/** What a name or an id names. It is told by the place where it first stood. */
export interface Kind {
  /** The implementation chooses it. */
  isIssued: boolean;
  /** Its schema lists its values. */
  isListed: boolean;
  /** Some that scripts have given. */
  names: unknown[];
}

/** The calls of an earlier history. */
export interface Script {
  calls: readonly PlannedCall[];
  /** Its names and ids. */
  kinds: ReadonlyMap<unknown, Kind>;
}

/** Some of the calls that have reached one rule. */
export interface Examples {
  operation: string;
  calls: [script: Script, index: number][];
  /** How often interleavings have written under that rule. */
  uses: number;
}

/** Earlier histories, by the rules that they reached. Its size is bounded. */
export class Scripts {
  readonly writes: Examples[] = [];
  readonly reads: Examples[] = [];
  readonly refusals: Examples[] = [];
  private readonly byRule = [new Map<string, Examples>(), new Map<string, Examples>()] as const;
  private readonly kinds = new Map<Field | string, Kind>();

  constructor(private readonly knowledge: Knowledge) {}

  add(steps: readonly PlannedStep[], random: Random): void {
    const script = this.scriptOf(steps.filter((step) => step.kind === "call").slice(0, LONGEST));
    for (const [index, { call, rule, writes, succeeds }] of script.calls.entries()) {
      const { calls } = remembered(this.byRule[writes ? 1 : 0], `${call.operation} ${rule}`, () => {
        const examples = { operation: call.operation, calls: [], uses: 0 };
        (writes ? this.writes : succeeds ? this.reads : this.refusals).push(examples);
        return examples;
      });
      calls[calls.length < KEPT_A_RULE ? calls.length : random.below(KEPT_A_RULE)] = [script, index];
    }
  }

  noteWrite({ call, rule }: PlannedCall): void {
    const examples = this.byRule[1].get(`${call.operation} ${rule}`);
    if (examples) examples.uses++;
  }

  /** How often interleavings have written under a rule, as a multiple of the mean. */
  commonnessOf(operation: string, rule: string): number {
    const mean = this.writes.reduce((sum, { uses }) => sum + uses, 20) / this.writes.length;
    return (this.byRule[1].get(`${operation} ${rule}`)?.uses ?? 0) / mean;
  }

  /** Mostly one that has a write which interleavings have seldom made. There must be a write. */
  choose(random: Random): Script {
    const examples = random.chance(0.8)
      ? pickWeighted(random, this.writes, ({ uses }) => 1 / (uses + 20))
      : random.pick(this.refusals);
    return random.pick((examples ?? random.pick(this.writes)).calls)[0];
  }

  private scriptOf(calls: readonly PlannedCall[]): Script {
    const kinds = new Map<unknown, Kind>();
    function note(value: unknown, kind: Kind): void {
      if (kinds.has(value)) return;
      kinds.set(value, kind);
      if (kind.names.length < NAMES_KEPT && !kind.names.includes(value)) kind.names.push(value);
    }
    for (const { call, shows, writes } of calls) {
      for (const { field, value } of writes ? this.knowledge.leavesOf(call) : []) {
        const isListed = field.variantOf(value)?.values !== undefined;
        if (typeof value === "string" && !isMeasure(value) && (isListed || field.identifies))
          note(
            value,
            remembered(this.kinds, field, () => ({ isIssued: false, isListed, names: [] })),
          );
      }
      for (const [path, value] of shows) {
        const place = [call.operation, ...path.filter((key) => typeof key === "string")].join();
        note(
          value,
          remembered(this.kinds, place, () => ({ isIssued: true, isListed: false, names: [] })),
        );
      }
    }
    return { calls, kinds };
  }
}
