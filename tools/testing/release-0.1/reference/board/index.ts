import { defineReference, refuse, rule } from "assay-contracts";
import type { Context } from "assay-contracts";
import type { Implementation, Reply } from "../../generated/board/index.js";

type Pinned = { id: string; text: string; until: number };
type State = Pinned[];

const LIFETIME = 60_000;
const live = (state: State, now: number): State => state.filter(({ until }) => now < until);
const isStranger = ({ reply }: Context<State, Reply>, key: string) => key !== "good" && reply({ status: 401 });

export default defineReference<Implementation, State>({
  initial: [],
  invariants: { "ids differ": (_, after) => new Set(after.map(({ id }) => id)).size === after.length },
  operations: {
    post: [
      refuse("auth", "A write needs the key.", isStranger),
      refuse("post.twice", "A text is on the board once.", ({ state, now, reply }, _key, text) => {
        return live(state, now).some((note) => note.text === text) && reply({ status: 409 });
      }),
      rule("post.pinned", "A note stays for a minute.", ({ state, now, fresh, reply }, _key, text) => {
        const id = fresh("note");
        return reply({ status: 201, id }, [...state, { id, text, until: now + LIFETIME }]);
      }),
    ],
    remove: [
      refuse("auth", "A write needs the key.", isStranger),
      refuse("remove.unknown", "Only a live note can be removed.", ({ state, now, reply }, _key, id) => {
        return !live(state, now).some((note) => note.id === id) && reply({ status: 404 });
      }),
      rule("remove.removed", "The note goes.", ({ state, reply }, _key, id) => {
        return reply({ status: 200 }, state.filter((note) => note.id !== id));
      }),
    ],
    read: [
      rule("read.live", "The live notes come oldest first.", ({ state, now, free, reply }) => {
        const notes = live(state, now).map(({ id, text }) => ({ id, text }));
        return reply({ status: 200, notes, server: free("reference") });
      }),
    ],
  },
  draw: {
    post: ({ chance, name }) => [chance(0.8) ? "good" : "bad", name("text").slice(0, 20)],
    remove: ({ state, chance, pick }) => [chance(0.8) ? "good" : "bad", pick(state).id],
  },
  reads: () => [{ operation: "read", args: [] }],
  deadlines: (state) => state.map(({ until }) => until),
  restart: (state) => [state],
  show: { post: (key, text) => `${JSON.stringify(text)} with the ${key} key` },
  showReply: { read: ({ notes }) => `${notes?.length} notes` },
  lifecycle: { name: "note", stages: (state) => state.map(({ id }) => [id, "pinned"]) },
});
