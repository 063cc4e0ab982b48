import { type Context, may, type Outcome, refuse, rule, type RulesFor } from "assay-contracts";
import type { Client, Implementation, LoadRequest, Reaction } from "../../generated/conversation-sync/index.js";
import { FRAME_TABLE, withNewerQueue } from "./frames.js";
import { emptyClient, loadFor, NO_SLOTS, type State, viewOf } from "./state.js";

function react(
  { state, reply }: Context<State, Reaction>,
  client: Client,
  load: LoadRequest | null,
): Outcome<State, Reaction> {
  return reply({ load, view: viewOf(client) }, client === state.client ? state : { ...state, client });
}

export const join: RulesFor<State, Implementation["join"]> = [
  rule(
    "join.joined",
    "A join forgets all that was held, even of the same thread, and asks for a load.",
    (context, threadId) => {
      const client = emptyClient(threadId);
      return [{ threadId }, loadFor(client)].map((load) => react(context, client, load));
    },
  ),
];

const handling: RulesFor<State, Implementation["receive"]> = FRAME_TABLE.map(({ id, sentence, refuses, result }) =>
  (refuses ? refuse : rule)(id, sentence, (context, frame) => {
    const { client } = context.state;
    const found = result(client, frame);
    if (typeof found === "string") return react(context, client, found === "load" ? loadFor(client) : null);
    return found && react(context, found, null);
  }),
);

export const receive: RulesFor<State, Implementation["receive"]> = [
  ...handling.slice(0, -1),
  may(
    "load.misfit-queue",
    "The newer queue of a response that does not fit may be taken or left.",
    (context, { body }) => {
      const { client } = context.state;
      const taken = "sync" in body ? withNewerQueue(client, body.queue) : client;
      return taken !== client && react(context, taken, loadFor(client));
    },
  ),
  ...handling.slice(-1),
];

export const classify: RulesFor<State, Implementation["classify"]> = FRAME_TABLE.map(
  ({ id, sentence, refuses, result }) =>
    (refuses ? refuse : rule)(id, sentence, ({ reply }, client, frame) => {
      const found = result(client, frame);
      return found && reply(typeof found === "string" ? found : "apply");
    }),
);

export const reconnect: RulesFor<State, Implementation["reconnect"]> = [
  refuse("reconnect.not-joined", "Before the first join there is nothing to load.", (context) => {
    return context.state.client.threadId === null && react(context, context.state.client, null);
  }),
  rule(
    "reconnect.reloads",
    "A reconnect keeps durable state, empties the slots, and asks for a load from the version held.",
    (context) => {
      const { client } = context.state;
      return react(context, { ...client, slots: NO_SLOTS }, loadFor(client));
    },
  ),
];

export const view: RulesFor<State, Implementation["view"]> = [
  rule("view.shown", "The view is the one that the last call left.", ({ state, reply }) => reply(viewOf(state.client))),
];
