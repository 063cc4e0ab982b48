import { refuse, rule, type RulesFor } from "assay-contracts";
import type { Implementation } from "../../generated/kv/index.js";
import { deadline, type State, type Watcher, withKey } from "./state.js";

const watcherOf = ({ watchers }: State, id: string): Watcher | undefined =>
  watchers.find((watcher) => watcher.id === id);

export const watch: RulesFor<State, Implementation["watch"]> = [
  rule("watch.started", "A watch gets a new id, and none of the changes from before it.", (context, key) => {
    const id = context.fresh("watch");
    return withKey(context, key, (state) => {
      const index = state.watchers.findLastIndex((watcher) => watcher.id < id) + 1;
      return context.reply(id, { ...state, watchers: state.watchers.toSpliced(index, 0, { id, key, waiting: [] }) });
    });
  }),
];

export const poll: RulesFor<State, Implementation["poll"]> = [
  refuse(
    "poll.unknown",
    "An id that was never issued gives null.",
    ({ state, reply }, id) => !watcherOf(state, id) && reply(null),
  ),
  rule(
    "poll.changes",
    "A poll hands over the first of the changes that are waiting, once each and in order: at least those over a second old.",
    (context, id) =>
      withKey(context, watcherOf(context.state, id)!.key, (state) => {
        const watcher = watcherOf(state, id)!;
        const { waiting } = watcher;
        const least = waiting.findLastIndex(({ at }) => context.now > deadline(context, at)) + 1;
        const counts = context.observed
          ? [Math.min(Math.max(context.observed.length, least), waiting.length)]
          : Array.from({ length: waiting.length - least + 1 }, (_, fewer) => waiting.length - fewer);
        return counts.map((count) => {
          const watchers = state.watchers.map((each) =>
            each === watcher ? { ...each, waiting: waiting.slice(count) } : each,
          );
          const values = waiting.slice(0, count).map(({ value }) => value);
          return context.reply(values, count === 0 ? state : { ...state, watchers });
        });
      }),
  ),
];
