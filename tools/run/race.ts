import type { Called, Raced } from "../check/log.js";
import type { Call } from "../model/model.js";
import type { Answer } from "../targets/target.js";
import type { Gate } from "./gate.js";

/** With `dropsReply`, the call's outcome is unknown whatever the implementation answers. */
export type Send = (call: Call, dropsReply?: boolean) => Promise<Called | undefined>;

/** One client of a race. It sends its calls in turn, and gets undefined once the case has stopped. */
export type Client = (send: Send) => Promise<void>;

/** How the case makes a call. Each gives undefined where the case has stopped. */
interface Caller {
  begin(call: Call): Called | undefined;
  send(called: Called, dropsReply?: boolean): Promise<Answer | undefined>;
}

/** Runs the clients at once, and adds each call to `calls` with the places of its sending and its return. */
export async function runRace(clients: readonly Client[], calls: Raced[], caller: Caller, gate?: Gate): Promise<void> {
  let tick = 0;
  const sendAs =
    (client: number): Send =>
    async (call, dropsReply) => {
      if (gate && calls.length >= clients.length) await gate.burst();
      const called = caller.begin(call);
      if (!called) return undefined;
      const raced: Raced = Object.assign(called, { client, start: (tick += 2), end: Number.MAX_SAFE_INTEGER });
      calls.push(raced);
      const answer = await caller.send(raced, dropsReply);
      if (answer) raced.end = answer.atOnce ? raced.start + 1 : (tick += 2);
      return raced;
    };
  await gate?.enter(clients.length);
  await Promise.all(clients.map((client, i) => client(sendAs(i + 1)))).finally(() => gate?.leave(clients.length));
}

export const overlappingAmong = (calls: readonly Raced[]): number =>
  calls.filter((a) => calls.some((b) => a !== b && a.start < b.end && b.start < a.end)).length;
