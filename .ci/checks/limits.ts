import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text as textOf } from "node:stream/consumers";

const MB = 2 ** 20;
const MAX_MEMORY = 1024 * MB;
/** Processor time, so that a busy machine fails nothing. */
const MAX_SECONDS = { at: 30, past: 3 };

interface Limit {
  what: string;
  file: string;
  limit: number;
  /** The costliest text known of this size. */
  text(size: number): string;
  refusal: string;
  /** A document is checked against a schema that faults its last part, so that finding a position is tried too. */
  schema?: object;
  isPiped?: boolean;
  /** In place of `validate`: the command that takes the file, and what it gives at the limit. */
  command?: { args: string[]; exit: number; words: string };
}

const list = (count: number, item: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => item(index)).join(",");
const padded = (text: string, size: number): string => text + " ".repeat(size - Buffer.byteLength(text));
/** One `€` makes every character of the text take two bytes, and one long integer makes it be copied. */
const records = (size: number): string => {
  const record = `{"id":7,"text":"${"x".repeat(100)}"},`;
  return padded(`["€",12345678901234567890,${record.repeat(size / record.length - 1)}true]`, size);
};
const nested = (depth: number): string => `${"[".repeat(depth)}true${"]".repeat(depth)}`;
const NO_FLAG = { type: ["array", "object", "string", "number", "null"] };
const FLAT = { items: NO_FLAG, additionalProperties: NO_FLAG };
const DEEP = { ...NO_FLAG, items: { $ref: "#" }, additionalProperties: { $ref: "#" } };

const JSON_BYTES = { limit: 64 * MB, text: records, refusal: "larger than 64 MB", schema: FLAT };
const JSON_VALUES = { file: "a.json", limit: 5e6, refusal: "5 million values", schema: FLAT };
const YAML_MARKS = { file: "a.yaml", limit: 1.5e6, refusal: "1.5 million items and keys", schema: FLAT };
const NESTING = { limit: 256, refusal: "limit of 256", schema: DEEP };
const HISTORY = { file: "a.jsonl", command: { args: ["trace", "counter"], exit: 1, words: "read.count" } };
const CALL = '{"event":"call","id":1,"operation":"read","args":[],"now":0}\n';
const returning = (reply: string): string => `{"event":"return","id":1,"reply":${reply}}`;

const LIMITS: Limit[] = [
  { ...JSON_BYTES, what: "bytes of JSON with a comment", file: "a.jsonc", text: (size) => `//\n${records(size - 3)}` },
  { ...JSON_BYTES, what: "bytes of a line on standard input", file: "a.jsonl", isPiped: true },
  { ...JSON_VALUES, what: "values of JSON, as objects", text: (count) => `[${"{},".repeat(count - 2)}true]` },
  {
    ...JSON_BYTES,
    what: "bytes of long integers",
    file: "a.json",
    text: (size) => padded(`[${"1234567890123456789,".repeat(size / 20 - 1)}true]`, size),
  },
  {
    ...JSON_VALUES,
    what: "values of JSON, under keys",
    text: (count) => `{${list(2_499_998, (i) => `"k${i}":0`)},"z":${count % 2 === 0 ? "true" : "[0,0]"}}`,
  },
  {
    what: "bytes of YAML",
    file: "a.yaml",
    limit: 16 * MB,
    text: (size) => padded(`${"- name: text\n  tags: [a]\n".repeat(size / 48)}- true`, size),
    refusal: "larger than 16 MB",
    schema: FLAT,
  },
  { ...YAML_MARKS, what: "items of YAML", text: (count) => `${"- 1234\n".repeat(count - 1)}- true` },
  {
    ...YAML_MARKS,
    what: "items of YAML, nested",
    text: (count) => `${"- - - - 1\n".repeat(count / 4 - 1)}${"- 1\n".repeat(3 + (count % 4))}- true`,
  },
  { ...YAML_MARKS, what: "keys of YAML", text: (count) => `{${list(count - 2, (i) => `k${i.toString(36)}`)},z: true}` },
  {
    what: "values of YAML with its aliases",
    file: "a.yaml",
    limit: 5e6,
    text: (count) =>
      `- &a {${list(499, (i) => `k${i}: 0`)}}\n${"- <<: *a\n".repeat(4990)}${"- 0\n".repeat(count - 1001 * 4991)}- true`,
    refusal: "aliases expand past",
    schema: FLAT,
  },
  {
    what: "bytes of TOML",
    file: "a.toml",
    limit: MB / 2,
    text: (size) => padded(`a=[${"0,".repeat(size / 2 - 9)}]\nz=true`, size),
    refusal: "larger than 0.5 MB",
    schema: FLAT,
  },
  { ...NESTING, what: "nesting of JSON", file: "a.json", text: nested },
  { ...NESTING, what: "nesting of YAML", file: "a.yaml", text: (depth) => `[${list(1000, () => nested(depth - 1))}]` },
  { ...NESTING, what: "nesting of TOML", file: "a.toml", text: (depth) => `a = ${nested(depth - 1)}` },
  {
    what: "schemas in one another",
    file: "schema.json",
    limit: 128,
    text: (depth) => `${'{"items":'.repeat(depth)}{"type":"null"}${"}".repeat(depth)}`,
    refusal: "128",
  },
  {
    what: "$refs in a row",
    file: "schema.json",
    limit: 256,
    text: (count) =>
      `{"$ref":"#/$defs/a1","$defs":{${list(count - 1, (i) => `"a${i + 1}":{"$ref":"#/$defs/a${i + 2}"}`)},"a${count}":{"type":"object"}}}`,
    refusal: "256",
  },
  {
    what: "definitions",
    file: "schema.json",
    limit: 100_000,
    text: (count) =>
      `{"properties":{${list(count - 1, (i) => `"k${i}":{"$ref":"#/$defs/a${i}"}`)}},"$defs":{${list(count - 1, (i) => `"a${i}":{"maximum":${i}}`)}}}`,
    refusal: "100000 definitions",
  },
  {
    ...HISTORY,
    what: "bytes of a history's line",
    limit: 64 * MB,
    text: (size) => CALL + padded(returning(records(size - 100)), size),
    refusal: "larger than 64 MB",
  },
  {
    ...HISTORY,
    what: "values of a history's line",
    limit: 5e6,
    text: (count) => CALL + returning(`[${"{},".repeat(count - 8)}true]`),
    refusal: "5 million values",
  },
  {
    ...HISTORY,
    what: "nesting of a history's line",
    limit: 256,
    text: (depth) => CALL + returning(nested(depth - 1)),
    refusal: "limit of 256",
  },
];

const cli = resolve("dist/cli/main.js");
const USAGE = `import { writeFileSync } from "node:fs"; process.on("exit", () => writeFileSync("usage", JSON.stringify(process.resourceUsage())));`;

async function attempt(row: Limit, side: "at" | "past", folder: string): Promise<boolean> {
  const { what, file, limit, text, refusal, schema, isPiped, command } = row;
  const content = text(side === "at" ? limit : limit + 1);
  writeFileSync(join(folder, file), isPiped ? "" : content);
  writeFileSync(join(folder, "other.json"), JSON.stringify(schema ?? {}));
  writeFileSync(join(folder, "usage"), "{}");
  const files = schema ? ["other.json", isPiped ? "-" : file] : [file, "other.json"];
  const args = command ? [...command.args, file] : ["validate", ...files];
  const node = ["--max-old-space-size=1024", "--import", `data:text/javascript,${USAGE}`];
  const child = spawn(process.execPath, [...node, cli, ...args], { cwd: folder, timeout: 10 * MAX_SECONDS.at * 1000 });
  child.stdin.on("error", () => {}).end(isPiped ? content : "");
  const [[status], ...output] = await Promise.all([once(child, "close"), textOf(child.stdout), textOf(child.stderr)]);
  const usage: Partial<NodeJS.ResourceUsage> = JSON.parse(readFileSync(join(folder, "usage"), "utf8"));
  const [seconds, memory] = [(usage.userCPUTime! + usage.systemCPUTime!) / 1e6, usage.maxRSS! * 1024];
  const said = output.join("");
  const works = command ?? (schema ? { exit: 1, words: "found true" } : { exit: 0, words: "1 valid" });
  const { exit, words } = side === "past" ? { exit: 2, words: refusal } : works;
  const holds = status === exit && said.includes(words) && seconds <= MAX_SECONDS[side] && memory <= MAX_MEMORY;
  console.log(
    `${holds ? "ok  " : "FAIL"} ${what}, ${side} the limit: ${seconds.toFixed(1)} s, ${Math.round(memory / MB)} MB`,
  );
  if (!holds) console.log(`     exit ${status}: ${said.slice(0, 300)}`);
  return holds;
}

const waiting = LIMITS.filter(({ what }) => RegExp(process.argv[2] ?? "").test(what));
if (waiting.length === 0) process.exitCode = 1;

async function work(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "assay-limits-"));
  try {
    for (let row = waiting.shift(); row; row = waiting.shift())
      for (const side of ["at", "past"] as const) if (!(await attempt(row, side, folder))) process.exitCode = 1;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

await Promise.all([work(), work()]);
