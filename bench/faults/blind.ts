import { dataFaults } from "./blind-data.js";
import { lifecycleFaults } from "./blind-lifecycle.js";
import { queryFaults } from "./blind-queries.js";
import { raceFaults } from "./blind-races.js";
import type { Fault } from "./fault.js";

/** Chosen from the contract alone, without sight of the generator, the reference or the written cases. */
export const blind: Fault[] = [...dataFaults, ...queryFaults, ...lifecycleFaults, ...raceFaults];
