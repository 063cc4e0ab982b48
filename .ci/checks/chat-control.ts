import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Certificate } from "../../generated/assay/index.js";

const [fixturePath = ""] = process.argv.slice(2);
const fixture = readFileSync(fixturePath, "utf8");
const scratch = mkdtempSync(join(tmpdir(), "chat control "));
process.on("exit", () => rmSync(scratch, { recursive: true }));

function certify(...flags: string[]): Certificate {
  const args = ["dist/cli/main.js", "certify", "chat-control", "--json", "--out", scratch, ...flags];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
}

const passed = ({ results }: Certificate, layer: string): string[] =>
  results.filter((result) => result.layer === layer && result.status === "pass").map(({ id }) => id);

function certifyFixture(path: string): Certificate {
  const certificate = certify("--cases", path, "--runs", "30");
  const counts = ["shape", "state", "sequence"].map((layer) => passed(certificate, layer).length);
  assert.deepEqual(counts, [98, 76, 17]);
  assert.ok(passed(certificate, "property").length > 0);
  assert.deepEqual(
    certificate.results.filter(({ status }) => status !== "pass"),
    [],
  );
  assert.equal(certificate.evidence, "reference-only");
  assert.equal(certificate.runtimeEnforcementProven, false);
  return certificate;
}

function digestOf(value: unknown): string {
  const sorted = (_key: string, part: unknown): unknown =>
    part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part;
  return createHash("sha256").update(JSON.stringify(value, sorted)).digest("hex");
}

/** Every numbered id is renamed, and every time is 400 days later and written with a fraction. */
const disguise = (text: string): string =>
  text
    .replace(/"((?:[a-z]+-)+)(\d)"/g, (id, stem, serial) => (id.includes("-record-") ? id : `"Z_${serial}.${stem}é"`))
    .replace(/\d{4}-(?!02-30)\d\d-\d\dT[\d:]{8}Z/g, (time) =>
      new Date(Date.parse(time) + 400 * 86_400_000).toISOString(),
    );

/** All that the fixture's digests may cover. Those that it has wrong on purpose cover none of it, and stay wrong. */
function coveredValues(): unknown[] {
  const { world, stateCases } = JSON.parse(fixture);
  const { target, command } = world.requests[0];
  return [
    ...world.payloads.map((payload: object) => ({ ...payload, digest: undefined })),
    ...world.proofs.map((proof: object) => ({ ...proof, verificationDigest: undefined })),
    ...stateCases.map(({ request }: { request: typeof world }) => ({
      target: request.target,
      command: request.command,
    })),
    ...["force-stop", "recover", "acquire-recovery-control"].flatMap((operation) =>
      [null, world.stops[0].id].map((stop) => ({ target, operation, stop })),
    ),
    { target, command, payloadDigest: world.payloads[0].digest },
  ];
}

const digests = new Map<string, string>();
const resealed = (text: string): string => disguise(text).replace(/[0-9a-f]{64}/g, (old) => digests.get(old) ?? old);
for (const value of coveredValues())
  digests.set(digestOf(value), digestOf(JSON.parse(resealed(JSON.stringify(value)))));

const disguised = resealed(fixture);
assert.doesNotMatch(disguised, /"actor-1"|2026-09-13/);
writeFileSync(join(scratch, "disguised.json"), disguised);

const given = certifyFixture(fixturePath);
certifyFixture(join(scratch, "disguised.json"));

const own = certify("--only", "shape,state,sequence");
for (const layer of ["shape", "state", "sequence"]) {
  const ids = passed(own, layer);
  assert.deepEqual(
    passed(given, layer).filter((id) => !ids.includes(id)),
    [],
    `our ${layer} cases lack these ids`,
  );
}
assert.deepEqual(
  own.rules.filter(({ reached }) => !reached).map(({ id }) => id),
  [],
  "no written case reaches these rules",
);
console.log("chat-control: 98 shape cases, 76 state cases and 17 sequences pass, as given and disguised.");
