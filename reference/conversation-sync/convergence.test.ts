import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { referenceTarget } from "../../tools/targets/reference.js";
import { loadContract } from "../../tools/contract/load.js";
import {
  eventFrame,
  loadFrame,
  ORIGIN,
  queueAt,
  queueFrame,
  requestAt,
  snapshotAt,
  snapshotEvent,
  syncFrom,
} from "./server.js";

const THREAD = "thread";
const contract = await loadContract("conversation-sync");

/** A client, an honest server, and the frames between them. */
async function connect() {
  const client = referenceTarget(contract);
  const server = { version: 0, queueVersion: 0, sequence: 0 };
  const [inFlight, loads, views] = [[], [], []];

  async function call(operation, ...args) {
    const { value } = (await client.call({ operation, args })).response;
    if (value.load) loads.push(value.load);
    views.push(value.view);
  }
  const take = (list, choice) => list.splice(choice % (list.length || 1), 1)[0];
  const lastUpdate = () => eventFrame(snapshotEvent(THREAD, server.version));

  const moves = {
    update() {
      server.version++;
      inFlight.push(lastUpdate());
    },
    queue: () => inFlight.push(queueFrame(THREAD, ++server.queueVersion)),
    // The text says whose it is. Some previews are stragglers from the request before.
    preview(choice) {
      const requestId = requestAt(server.version - (choice % 4 === 0 ? 5 : 0));
      const scope = { threadId: THREAD, requestId, baseSnapshotVersion: server.version, sequence: ++server.sequence };
      inFlight.push(
        eventFrame({
          type: "assistant.preview",
          ...ORIGIN,
          ...scope,
          data: { text: `${requestId} at ${server.version}` },
        }),
      );
    },
    answer(choice) {
      const load = take(loads, choice);
      if (!load) return;
      const whole = load.knownSnapshotVersion === undefined || choice % 4 === 0;
      const sync = whole
        ? { mode: "snapshot", snapshot: snapshotAt(THREAD, server.version) }
        : syncFrom(THREAD, load.knownSnapshotVersion, server.version);
      inFlight.push(loadFrame(THREAD, sync, server.queueVersion));
    },
    deliver: (choice) => inFlight.length > 0 && call("receive", take(inFlight, choice)),
    repeat: (choice) => inFlight.length > 0 && inFlight.push(inFlight[choice % inFlight.length]),
    drop: (choice) => take(inFlight, choice),
    reconnect: () => call("reconnect"),
  };

  /** The last durable events arrive and every load is answered, still in any order. */
  async function settle(choices) {
    if (server.version > 0) inFlight.push(lastUpdate());
    if (server.queueVersion > 0) inFlight.push(queueFrame(THREAD, server.queueVersion));
    for (let round = 0; inFlight.length + loads.length > 0; round++) {
      expect(round, "the client keeps asking for loads").toBeLessThan(1000);
      moves.answer(choices[round % choices.length]);
      await moves.deliver(choices[(round + 1) % choices.length]);
    }
  }

  await call("join", THREAD);
  return { server, moves, views, settle };
}

const choice = fc.nat(99);
const move = fc.constantFrom(
  "update",
  "update",
  "queue",
  "preview",
  "preview",
  "answer",
  "answer",
  "deliver",
  "deliver",
  "deliver",
  "deliver",
  "deliver",
  "repeat",
  "drop",
  "reconnect",
);

function forEveryNetwork(check) {
  const script = fc.array(fc.tuple(move, choice), { maxLength: 60, size: "max" });
  const property = fc.asyncProperty(script, fc.array(choice, { minLength: 1 }), async (steps, choices) => {
    const { server, moves, views, settle } = await connect();
    for (const [name, chosen] of steps) await moves[name](chosen);
    await settle(choices);
    check(server, views);
  });
  return fc.assert(property, { seed: 1, numRuns: 1000 });
}

describe("a client behind a network that drops, repeats and reorders", () => {
  it("ends with the server's snapshot and queue", () =>
    forEveryNetwork((server, views) => {
      expect(views.at(-1).snapshot).toEqual(snapshotAt(THREAD, server.version));
      expect(views.at(-1).queue).toEqual(queueAt(THREAD, server.queueVersion));
    }));

  it("never shows a preview of another request or generation", async () => {
    let shown = 0;
    await forEveryNetwork((_server, views) => {
      for (const { preview, snapshot } of views.filter((view) => view.preview)) {
        expect(preview.text).toBe(`${snapshot.activeRun?.requestId} at ${snapshot.version}`);
        shown++;
      }
    });
    expect(shown).toBeGreaterThan(100);
  });
});
