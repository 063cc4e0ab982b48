// Judges the package's fixtures with our generated validators, and compares those with the package's own schemas.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { isFrame, isLlmPlan, isObservationEnvelope } from "../../generated/conversation-sync/index.js";
import { isObject, type Path, valueAt, withValueAt } from "../../tools/json/value.js";

type Fields = Record<string, unknown>;
type Judge = (value: unknown) => boolean;
type Change = (value: unknown) => unknown;

const PACKAGE = "node_modules/@mhome/conversation-protocol";
const TARGETS: unknown[] = ["/chat/thread/load", "/chat/message/enqueue", "/chat/turn/submit"];
const LIVE: unknown[] = ["assistant.preview", "run.progress", "run.system_failed"];
const EVENTS = [...LIVE, "snapshot.updated", "queue.changed"];

const read = (file: string): unknown => JSON.parse(readFileSync(file, "utf8"));

const edit =
  (path: Path, change: (fields: Fields) => unknown): Change =>
  (value) =>
    withValueAt(value, path, change(valueAt(value, path) as Fields));

const drop = (path: Path, key: string): Change => edit(path, ({ [key]: _dropped, ...rest }) => rest);

/** The listed changes that a frame needs. Undefined for a kind that the contract does not cover. */
function changesFor(frame: unknown): Change[] | undefined {
  const [target, direction, type] = [["target"], ["direction"], ["body", "type"]].map((path) => valueAt(frame, path));
  if (LIVE.includes(type)) {
    const renamed = edit(["body"], ({ offset, ...rest }) => ({ ...rest, sequence: offset }));
    return type === "assistant.preview" ? [renamed, drop(["body", "data"], "append")] : [renamed];
  }
  if (target === "/chat/thread/load" && direction === "response") return [drop(["body"], "live")];
  return TARGETS.includes(target) || EVENTS.includes(type) ? [] : undefined;
}

/** Each change is needed, and together they are enough. Gives the fixture as 3.6.1 has it. */
function upgrade(name: string, fixture: unknown, isValid: Judge, changes: Change[]): unknown {
  const applied = (chosen: Change[]): unknown => chosen.reduce((value, change) => change(value), fixture);
  changes.forEach((_, i) =>
    assert.ok(!isValid(applied(changes.toSpliced(i, 1))), `${name} passes without change ${i + 1}`),
  );
  assert.ok(isValid(applied(changes)), `${name} is rejected for something that is not a listed change`);
  return applied(changes);
}

const REPLACEMENTS = [
  null,
  true,
  -1,
  0,
  1,
  1.5,
  "",
  "x",
  "scheduled",
  "𝄞".repeat(8192),
  "x".repeat(8193),
  [],
  [""],
  {},
];

/** The document with one part replaced, one key dropped, or one undeclared key added. */
function* nearMisses(document: unknown, path: Path = []): Generator<[string, unknown]> {
  const [place, part] = [path.join("."), valueAt(document, path)];
  for (const other of REPLACEMENTS)
    yield [`${place} = ${JSON.stringify(other).slice(0, 12)}`, withValueAt(document, path, other)];
  if (Array.isArray(part)) for (const i of part.keys()) yield* nearMisses(document, [...path, i]);
  if (!isObject(part)) return;
  yield [`${place} with an undeclared key`, withValueAt(document, path, { ...part, undeclared: null })];
  for (const key of Object.keys(part)) {
    yield [`${place} without ${key}`, drop(path, key)(document)];
    yield* nearMisses(document, [...path, key]);
  }
}

const ajv = addFormats(new Ajv2020({ strict: false }));
const wasFrame = ajv.compile(read(`${PACKAGE}/schema/conversation-frame.v2.schema.json`) as object);
const isTheirFrame = ajv.compile({
  ...(read("../shared/data/conversation-frame/new.schema.json") as object),
  $id: "urn:assay:new-frame",
});

const counts = { accepted: 0, changed: 0, uncovered: 0, nearMisses: 0 };
for (const name of readdirSync(`${PACKAGE}/fixtures`).filter((file) => file.endsWith(".json"))) {
  const fixture = read(`${PACKAGE}/fixtures/${name}`);
  const changes = changesFor(fixture);
  counts[!changes ? "uncovered" : changes.length > 0 ? "changed" : "accepted"]++;
  if (!changes) {
    assert.ok(!isFrame(fixture), `${name} is of a kind that is not covered, yet passes`);
    continue;
  }
  const upgraded = upgrade(name, fixture, isFrame, changes);
  assert.equal(wasFrame(upgraded), changes.length === 0, `${name}: 3.1.1 must reject exactly the changed frames`);
  for (const [how, value] of nearMisses(upgraded)) {
    assert.equal(isFrame(value), isTheirFrame(value), `${name}, ${how}: our schema and the package's disagree`);
    counts.nearMisses++;
  }
}

upgrade("observation.v1.json", read(`${PACKAGE}/fixtures/execution/observation.v1.json`), isObservationEnvelope, [
  edit(["payload", "payload"], (message) => ({ ...message, sequence: 1 })),
  drop(["payload", "payload", "observation"], "append"),
]);

const plan = valueAt(read(`${PACKAGE}/fixtures/execution/enqueue.v1.json`), ["payload", "payload", "llm_plan"]);
assert.ok(!isLlmPlan(plan), "a plan with routes passes");
for (const route of valueAt(plan, ["routes"]) as unknown[])
  upgrade("a route of enqueue.v1.json", route, isLlmPlan, [drop([], "use_case")]);

// A fixture that is wrongly taken for an uncovered kind would otherwise go unjudged.
assert.deepEqual([counts.accepted, counts.changed], [8, 8]);
console.log(
  `${counts.accepted} frames are accepted; ${counts.changed}, the observation and the plan need only the listed changes; ` +
    `${counts.uncovered} are of other kinds. The schemas agree on ${counts.nearMisses} near misses.`,
);
