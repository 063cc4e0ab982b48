// The in-memory store with two faults planted in it. The report beside this file is its certificate.
import { setImmediate as nextTurn } from "node:timers/promises";
import { MemoryStore } from "../../examples/proposals-memory/store.js";
import type { Implementation } from "../../generated/action-proposals/index.js";

export default ({ clock }: { clock: () => number }): Implementation => {
  const store = new MemoryStore({ clock });
  const [create, settle] = [store.createActionProposal.bind(store), store.settleActionProposal.bind(store)];
  const faults: Partial<Implementation> = {
    // It looks, waits and then writes, so two racing clients are both told that they created the proposal.
    async createActionProposal(input) {
      const isNew = store.getActionProposal(input, input.id) === null;
      const payload = structuredClone(input);
      await nextTurn();
      const result = create(payload);
      return isNew && result.status === "unchanged" ? { ...result, status: "created" } : result;
    },
    // It settles with the stored lease, not the caller's, so a worker that lost its lease is not fenced out.
    settleActionProposal(scope, id, command) {
      const { token, generation } = store.getActionProposal(scope, id)?.execution?.lease ?? command;
      return settle(scope, id, command.generation < generation ? { ...command, token, generation } : command);
    },
  };
  return Object.assign(store, faults, { name: "memory store, with two planted faults" });
};
