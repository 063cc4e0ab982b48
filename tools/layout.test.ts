import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

/** A folder imports only from those before it. docs/architecture.md says what each holds. */
const FOLDERS =
  "json io schema logic codegen sample diff model contract check cases targets fuzz failure run certificate report commands cli".split(
    " ",
  );

const root = fileURLToPath(new URL(".", import.meta.url));
const sources = readdirSync(root, { recursive: true, encoding: "utf8" })
  .map((file) => file.replaceAll("\\", "/"))
  .filter((file) => file.endsWith(".ts") && !/\.test\.ts$|(^|\/)testing\//.test(file));

/** Imports of types and dynamic imports count as well. */
const imports = new Map(
  sources.map((file) => {
    const specifiers = readFileSync(root + file, "utf8").matchAll(/\b(?:from |import\(?\s*)"(\.[^"]+)\.js"/g);
    const targets = [...specifiers].map(([, path]) => `${posix.join(posix.dirname(file), path)}.ts`);
    return [file, targets.filter((target) => sources.includes(target))];
  }),
);

/** The package's entry points stand directly in tools/, after every folder. */
const rankOf = (file) => (file.includes("/") ? FOLDERS.indexOf(file.split("/")[0]) : FOLDERS.length);

test("the list has every folder of tools/, and no other", () => {
  const folders = new Set(sources.filter((file) => file.includes("/")).map((file) => file.split("/")[0]));
  expect([...folders].sort()).toEqual(FOLDERS.toSorted());
});

test("a folder imports only from those before it", () => {
  const backwards = [...imports].flatMap(([file, targets]) =>
    targets.filter((target) => rankOf(target) > rankOf(file)).map((target) => `${file} imports ${target}`),
  );
  expect(backwards).toEqual([]);
});

test("no file imports itself through others", () => {
  const [circles, done] = [[], new Set()];
  function visit(file, path) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(" > "));
    else if (!done.has(file)) {
      for (const target of imports.get(file)) visit(target, [...path, file]);
      done.add(file);
    }
  }
  for (const file of sources) visit(file, []);
  expect(circles).toEqual([]);
});

test("no code names a bundled contract", () => {
  const schemas = new URL("../schemas/", import.meta.url);
  const contracts = readdirSync(schemas).filter((name) => existsSync(new URL(`${name}/openrpc.json`, schemas)));
  const named = new RegExp(`["/ ](${contracts.join("|")})["/ ]`);
  const lines = sources.flatMap((file) =>
    readFileSync(root + file, "utf8")
      .split("\n")
      .flatMap((line) => (named.test(line) && !/^\s*(\/\/|\/?\*)/.test(line) ? `${file}: ${line}` : [])),
  );
  expect(contracts).toContain("action-proposals");
  expect(lines).toEqual([]);
});
