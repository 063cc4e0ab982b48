import { cas } from "./cas.js";
import { expiry } from "./expiry.js";
import { heal } from "./heal.js";
import { read } from "./read.js";
import { retry } from "./retry.js";
import { watch } from "./watch.js";

/** The second set of faults, by name. Written without sight of how Assay generates calls. */
export const SECOND = new Map(
  Object.entries({ read, cas, retry, expiry, watch, heal }).flatMap(([kind, faults]) =>
    Object.entries(faults).map(([name, fault]) => [name, { kind, ...fault }] as const),
  ),
);
