// `diff` on two real versions of four APIs. The lists were read off the text of each change: they are model-labelled.
import assert from "node:assert/strict";
import { compileBundle } from "../../tools/codegen/validators/compile.js";
import { diffOf } from "../../tools/commands/diff/diff.js";
import type { Change } from "../../tools/diff/result.js";
import type { JsonObject } from "../../tools/json/value.js";
import { loadApi, type LoadedApi } from "../../tools/schema/load.js";

/** How each message begins, and the number of operations that it affects. */
type Expected = [start: string, operations: number][];

const PAIRS: Record<string, { breaks: Expected; unknown: Expected }> = {
  "museum/*.yaml": {
    breaks: [
      ["The base path is now `/_mock/docs/openapi/museum-api`", 8],
      ["`SpecialEventResponse.eventId` is no longer required", 4],
      ["`BuyMuseumTicketsResponse.ticketId` is no longer required", 1],
    ],
    unknown: [],
  },
  "petstore3/*.yaml": { breaks: [["The default response no longer has a body", 19]], unknown: [] },
  "netlify/*.yml": {
    breaks: [["`createDatabaseBranchRequest` now has the required property `branch_id` in place of `deploy_id`", 1]],
    unknown: [
      ["`createDatabaseSnapshotRequest` now has the optional property `branch_id` in place of `branch_name`", 1],
      ["`restoreDatabaseSnapshotRequest` now has the optional property `branch_id` in place of `branch_name`", 1],
    ],
  },
  "box/*.json": {
    breaks: [
      ['`SignRequest.status` may now also be `"error"`', 4],
      ["`AiAgentReference.id` is now required", 4],
      ["`Event.event_type` may now also be", 1],
    ],
    unknown: [],
  },
};

function assertListed(changes: Change[], expected: Expected): void {
  const startOf = (message: string): string => expected.find(([start]) => message.startsWith(start))?.[0] ?? message;
  assert.deepEqual(
    changes.map(({ message, operations }) => [startOf(message), operations!.length]).sort(),
    expected.toSorted(),
  );
}

/** By the validators that `gen` would write, whether a version allows the body of a request or a response. */
function allows({ api, bundle }: LoadedApi, label: string, { status, body }: JsonObject): boolean {
  const operation = api.operations.find(({ method, path }) => `${method} ${path}` === label)!;
  const message =
    status === undefined ? operation.body : operation.responses.find((it) => it.status === String(status));
  return compileBundle(bundle).is(message!.content[0]!.schema!)(body);
}

let bodies = 0;
for (const [pattern, expected] of Object.entries(PAIRS)) {
  const [before, after] = ["old", "new"].map((age) => `../shared/data/openapi/${pattern.replace("*", age)}`) as [
    string,
    string,
  ];
  const { changes } = diffOf(before, after);
  const breaks = changes.filter((change) => change.breaks.includes("backward"));
  assertListed(breaks, expected.breaks);
  assertListed(
    changes.filter(({ unknown }) => unknown?.backward),
    expected.unknown,
  );
  const versions = [loadApi(before), loadApi(after)];
  for (const change of breaks) {
    const key = change.shownBy!.backward!;
    const witness = change[key] as JsonObject;
    if (witness.body === undefined) continue;
    const verdicts = versions.map((version) => allows(version, change.operations![0]!, witness));
    assert.deepEqual(verdicts, [key === "rejectedByNew", key === "rejectedByOld"], change.message);
    bodies++;
  }
  assert.deepEqual(diffOf(after, after).changes, []);
  console.log(`${pattern}: ${breaks.length} breaks in ${changes.length} changes`);
}
assert.equal(bodies, 6);
