import { defineReference, refuse, rule } from "assay-contracts";
import type { Implementation, Lease } from "../../generated/counter/index.js";

type State = { count: number; lease: Lease | null };

const liveToken = ({ lease }: State, now: number): string | null =>
  lease && now < lease.expiresAt ? lease.token : null;

export default defineReference<Implementation, State>({
  initial: { count: 0, lease: null },
  invariants: { "the count never falls": (before, after) => after.count >= before.count },
  operations: {
    acquire: [
      refuse("acquire.held", "A live lease keeps everyone else out.", ({ state, now, reply }) => {
        return liveToken(state, now) !== null && reply(null);
      }),
      rule("acquire.granted", "With no live lease, the caller gets a new one.", ({ state, now, fresh, reply }, ms) => {
        const lease = { token: fresh("token"), expiresAt: now + ms };
        return reply(lease, { ...state, lease });
      }),
    ],
    add: [
      refuse("add.no-lease", "Adding needs the token of the live lease.", ({ state, now, reply }, token) => {
        return token !== liveToken(state, now) && reply("no-lease");
      }),
      rule("add.added", "The holder's amount is added.", ({ state, reply }, _token, amount) => {
        return reply("added", { ...state, count: state.count + amount });
      }),
    ],
    read: [rule("read.count", "The count is the sum of all that was added.", ({ state, reply }) => reply(state.count))],
  },
});
