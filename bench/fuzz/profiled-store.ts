// The in-memory example, with a CPU profile of the worker that runs it, which `node --cpu-prof` does not reach.
import { writeFileSync } from "node:fs";
import { Session } from "node:inspector";
import createStore from "../../examples/proposals-memory/store.js";

const { PROFILE_FILE, PROFILE_MS } = process.env;
const session = new Session();
session.connect();
session.post("Profiler.enable");
session.post("Profiler.start");
let until = performance.now() + Number(PROFILE_MS);

export default function createProfiledStore(environment: { clock: () => number }): object {
  if (performance.now() > until) {
    until = Infinity;
    session.post("Profiler.stop", (_error, { profile }) => writeFileSync(PROFILE_FILE!, JSON.stringify(profile)));
  }
  return createStore(environment);
}
