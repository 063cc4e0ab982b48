import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { loadCases } from "../cases/load.js";
import { Partitions } from "../check/partitions.js";
import { loadContract } from "../contract/load.js";
import { jsonEqual } from "../json/value.js";
import { Search } from "./search/search.js";
import { FIRST_SERIAL, simulatorOf } from "./search/simulator.js";

const folders = readdirSync(new URL("../../reference", import.meta.url), { withFileTypes: true });
const contracts = await Promise.all(folders.filter((each) => each.isDirectory()).map(({ name }) => loadContract(name)));
const partitioned = contracts.filter(({ model }) => model.reference.partition);

test.each(partitioned.map((each) => [each.name, each]))(
  "in %s, calls of different keys commute",
  async (_, contract) => {
    const { model } = contract;
    const simulator = await simulatorOf(contract);
    const { written } = loadCases(contract);
    const operations = [...contract.operations.values()].filter((each) => !contract.isPure(each));
    const search = new Search(simulator, { seed: 1, label: "keys", operations, world: undefined, written });
    /** The same call, with its own time and fresh values, in another state. */
    const from = (state, { before, call }) => simulator.try({ ...before, state }, call);
    const clashes = [];
    let writes = 0;

    for (let run = 0; run < 25; run++) {
      const partitions = new Partitions();
      let [snapshot, last] = [{ state: model.initial, now: 0, serial: FIRST_SERIAL }, undefined];
      for (const { call, now } of search.next("history").steps.filter(({ kind }) => kind === "call")) {
        const trial = simulator.try({ ...snapshot, now }, call);
        const keys = model.keysOf(model.prepare(call, simulator.replyOf(trial)), now);
        const key = partitions.join(keys);
        if (last?.key !== undefined && key !== undefined && !partitions.areJoined(last.key, key)) {
          const first = from(last.trial.before.state, trial);
          const second = from(first.after.state, last.trial);
          const isSame = simulator.sameAnswer(first, trial) && simulator.sameAnswer(second, last.trial);
          if (!isSame || !jsonEqual(second.after.state, trial.after.state)) clashes.push([last.trial.call, call]);
          if (trial.writes || last.trial.writes) writes++;
        }
        [snapshot, last] = [trial.after, { trial, key }];
      }
    }
    expect(clashes.slice(0, 1)).toEqual([]);
    expect(writes).toBeGreaterThan(10);
  },
);
