import { Random } from "../../json/random.js";

export const START = Date.UTC(2026, 0);

/**
 * What clients see of a service on its own clock. `serviceOf(random, clock)` gives a function that picks the next call,
 * with a `run` that carries it out. Each event has `at`, its time on the clients' clock.
 */
export function simulate(seed: number, serviceOf, settings = {}) {
  const random = new Random(seed, "simulation");
  const {
    calls = 40,
    clients = random.pick([1, 2, 4]),
    latency = random.pick([2, 20, 150]),
    pause = random.pick([0, 30, 400]),
    losses = random.pick([0, 0, 0.1]),
    skew = random.pick([0, 5, 20]),
  } = settings;
  const offset = random.pick([-skew, skew, random.integer(-skew, skew)]);
  const free = Array.from({ length: clients }, () => START);
  const plans = Array.from({ length: calls }, (_, id) => {
    const client = free.indexOf(Math.min(...free));
    const isLost = random.chance(losses);
    const sent = free[client] + random.fraction() * pause;
    const instant = sent + random.fraction() ** 2 * latency * (isLost ? 5 : 1);
    const returned = instant + random.fraction() ** 2 * latency;
    free[client] = isLost ? sent + latency : returned;
    return { id, sent, instant, returned, isLost };
  });

  let now = START;
  const serve = serviceOf(random, () => now);
  const events = plans
    .sort((a, b) => a.instant - b.instant)
    .flatMap(({ id, sent, instant, returned, isLost }) => {
      now = Math.floor(instant) + offset;
      const { operation, args, run } = serve(sent, returned);
      const value = isLost && random.chance(0.3) ? undefined : run(isLost);
      const span = { from: Math.floor(sent) - skew, to: isLost ? Infinity : Math.floor(returned) + skew };
      const response = isLost ? undefined : { kind: "reply", value };
      const entry = { id, operation, args, now: Math.floor(sent), span, response };
      return [{ kind: "call", at: sent, entry }, ...(isLost ? [] : [{ kind: "return", at: returned, entry }])];
    });
  return events.sort((a, b) => a.at - b.at);
}
