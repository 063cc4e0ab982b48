import { refuse, type Rule, rule } from "assay-contracts";
import type { Acted } from "../../../generated/chat-control/index.js";
import type { Host, Moment } from "./host.js";

/** A host action's refusal. The id is the action and the code: `launch.live` answers `refused:live`. */
export function refusedIf<Args extends unknown[]>(
  id: string,
  sentence: string,
  holds: NoInfer<(host: Host, ...args: Args) => unknown>,
): Rule<Host, Args, Acted> {
  const outcome = `refused:${id.split(".")[1]}`;
  return refuse(id, sentence, ({ state, reply }, ...args) => !!holds(state, ...args) && reply(outcome));
}

/** A host action's effect, where `next` gives a state. The id is the action and its outcome. */
export function done<Args extends unknown[]>(
  id: string,
  sentence: string,
  next: NoInfer<(context: Moment & { state: Host }, ...args: Args) => Host | false | null | undefined>,
): Rule<Host, Args, Acted> {
  const outcome = id.split(".")[1] as Acted;
  return rule(id, sentence, (context, ...args) => {
    const host = next(context, ...args);
    return host && context.reply(outcome, host);
  });
}
