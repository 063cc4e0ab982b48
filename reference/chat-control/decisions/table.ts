import { type Context, type Outcome, refuse, rule, type RulesFor } from "assay-contracts";
import type { Decision } from "../../../generated/chat-control/index.js";
import { authority, control, reach, retries } from "./common.js";
import { EVERY_ACT, type Refusal } from "./refusal.js";
import { drafts, queue, uploads } from "./sending.js";
import type { Act, Situation } from "./situation.js";
import { confirmations, recovery } from "./stopping.js";
import { successes } from "./successes.js";
import { approvals, cursors } from "./watching.js";

/** The lowest tier in which a refusal holds decides, by any of its refusals that hold. */
const TIERS: Refusal[][] = [
  authority,
  reach,
  retries,
  [...control, ...cursors, ...queue, ...drafts, ...uploads, ...approvals, ...confirmations, ...recovery],
];

/** How one operation meets the table. */
interface Use<State, Args extends unknown[], Reply> {
  acts: readonly Act[];
  situate: (context: Context<State, Reply>, ...args: Args) => Situation;
  refused: (outcome: Decision) => Reply;
  admitted: (context: Context<State, Reply>, outcome: Decision, situation: Situation) => Outcome<State, Reply>;
}

/** The table as the rules of an operation. */
export function tableFor<State, Args extends unknown[], Reply>(
  use: Use<State, Args, Reply>,
): RulesFor<State, (...args: Args) => Reply> {
  type Asked = Context<State, Reply>;
  const situations = new WeakMap<Asked, Situation>();
  const situate = (context: Asked, args: Args): Situation => {
    let situation = situations.get(context);
    if (!situation) situations.set(context, (situation = use.situate(context, ...args)));
    return situation;
  };
  const appliesTo = ({ acts }: Refusal, act: Act): boolean => acts === EVERY_ACT || acts.includes(act);

  const refusals = TIERS.map((tier) =>
    tier
      .filter((row) => use.acts.some((act) => appliesTo(row, act)))
      .map((row) =>
        refuse<State, Args, Reply>(row.id, row.sentence, (context, ...args) => {
          const situation = situate(context, args);
          const outcome = appliesTo(row, situation.act) && row.answer(situation);
          return outcome ? context.reply(use.refused(outcome)) : false;
        }),
      ),
  );
  const admissions = successes
    .filter(({ act }) => use.acts.includes(act))
    .map(({ id, sentence, act, outcome, holds }) =>
      rule<State, Args, Reply>(id, sentence, (context, ...args) => {
        const situation = situate(context, args);
        return situation.act === act && holds(situation) && use.admitted(context, outcome, situation);
      }),
    );
  return [...refusals, ...admissions] as RulesFor<State, (...args: Args) => Reply>;
}
