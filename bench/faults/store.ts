// A `--module` for action-proposals. It is correct unless FAULT names one to plant.
import type { Environment } from "assay-contracts";
import { blind } from "./blind.js";
import { Store } from "./correct.js";
import type { Fault } from "./fault.js";
import { sighted } from "./sighted.js";
import { unseen } from "./unseen.js";

export const faults: readonly Fault[] = [...sighted, ...blind, ...unseen];

const name = process.env.FAULT;
const Planted = name ? faults.find((fault) => fault.name === name)?.Store : Store;
if (!Planted) throw new Error(`FAULT: there is no fault "${name}".`);

export default ({ clock }: Environment): Store => new Planted(clock);
