import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative, resolve, sep } from "node:path";
import { readDocument } from "../io/document.js";
import { valueAt } from "../json/value.js";
import { implementationPath } from "./template.js";

// The parts of a new contract that depend on the project around it.

const CASE_SCHEMA = join("assay-contracts", "schemas", "assay", "case-file.schema.json");

/** A YAML case file that tells editors where its schema is installed, or will be. */
export function withSchemaComment(text: string, workspace: string, name: string): string {
  const searched = createRequire(resolve(workspace, "package.json")).resolve.paths("assay-contracts") ?? [];
  const installed = searched.map((modules) => join(modules, CASE_SCHEMA)).find(existsSync);
  const path = relative(join(workspace, "cases", name), installed ?? join(workspace, "node_modules", CASE_SCHEMA));
  const body = text.replace(/^# yaml-language-server:.*\r?\n/, "");
  return `# yaml-language-server: $schema=${path.replaceAll(sep, "/")}\n${body}`;
}

function usesVitest(workspace: string): boolean {
  const file = join(workspace, "package.json");
  const manifest = existsSync(file) ? readDocument(file).value : {};
  return ["dependencies", "devDependencies"].some((list) => valueAt(manifest, [list, "vitest"]) !== undefined);
}

/** A test for the project's vitest, else for Node's own runner. As `.mjs`, it is a module in any project. */
export function testFor(workspace: string, name: string): { path: string; text: string; command: string } {
  const path = `implementations/${name}.test.mjs`;
  const target = `{ module: "${implementationPath(name)}" }`;
  if (usesVitest(workspace)) {
    const text = `import { testContract } from "assay-contracts/vitest";\n\ntestContract("${name}", ${target});\n`;
    return { path, text, command: `npx vitest run ${path}` };
  }
  const text = `import assert from "node:assert/strict";
import { test } from "node:test";
import { certify } from "assay-contracts";

test("conforms to ${name}", async () => {
  const { verdict, reasons, results, target } = await certify("${name}", ${target});
  const failures = results
    .filter(({ status }) => status === "fail")
    .map(({ failure, repro }) => \`\${failure.rule}: \${failure.sentence} See: assay replay \${repro} \${target}\`);
  assert.equal(verdict, "conforms", [...failures, ...reasons].join("\\n"));
});
`;
  return { path, text, command: `node --test ${path}` };
}
