import type { Certificate } from "../../../generated/assay/index.js";
import { loadCases } from "../../cases/load.js";
import type { Contract } from "../../contract/contract.js";
import type { Permitted } from "../../model/model.js";
import { runSuiteOn } from "../suite.js";
import type { Executor } from "../../run/executor.js";
import { runUnit } from "../../run/run-unit.js";
import type { Survey } from "./survey.js";
import { type Behaviour, conductOf, rigOf, siteAt, type Tape } from "./tape.js";

/** Certifies the reference as `certify` would, and surveys each case and run as a tape. */
export async function record(
  contract: Contract,
  survey: Survey,
  options: { seed: number; runs?: number },
): Promise<Certificate> {
  const { model } = contract;
  let tape: Tape = { origin: "written", name: "", start: 0, moves: [] };
  let nextName = (): string => "";
  let origin = tape.origin;
  const soFar = (): Tape => tape;

  const recorder: Behaviour = {
    begin: (start) => void (tape = { origin, name: nextName(), start, moves: [] }),
    wait: (advance) => void tape.moves.push({ advance }),
    answer(position, call) {
      const site = siteAt(model, position, call);
      survey.checkCall(site, soFar);
      for (const id of new Set(site.permitted.map(({ rule }) => rule.id))) survey.noteSite(id, tape, site);
      tape.moves.push({ call });
      return { ...conductOf(site.permitted[0] as Permitted), serial: site.serialAfter };
    },
    restart({ state, now }) {
      const states = model.restart(state, now);
      survey.checkRestart(state, states, soFar);
      tape.moves.push({ restart: true });
      return states[0];
    },
  };
  const harness = rigOf(contract, recorder, true);
  const executor: Executor = {
    hello: harness.target.hello,
    run(unit) {
      let index = "batch" in unit ? unit.batch.first : 0;
      origin = "written" in unit ? "written" : "generated";
      nextName = () =>
        "batch" in unit ? `${unit.batch.property.id} ${++index}` : "written" in unit ? unit.written.id : "";
      return runUnit(harness, unit);
    },
    close: harness.target.close,
  };
  return (await runSuiteOn(contract, loadCases(contract), [executor], options)).certificate;
}
