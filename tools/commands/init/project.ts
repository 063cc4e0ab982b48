import { existsSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { dependenciesOf, placesOfPackage } from "../../contract/locate.js";
import { implementationPath } from "./template.js";

// The parts of a new contract that depend on the project around it.

/** Where the project has Assay, if it does. */
export function installationFor(workspace: string): string | undefined {
  return placesOfPackage("assay-contracts", workspace).find(existsSync);
}

/** A YAML case file that tells editors where its schema is installed, or will be. */
export function withSchemaComment(text: string, workspace: string, name: string): string {
  const installation = installationFor(workspace) ?? join(workspace, "node_modules", "assay-contracts");
  const path = relative(join(workspace, "cases", name), join(installation, "schemas/assay/case-file.schema.json"));
  const body = text.replace(/^# yaml-language-server:.*\r?\n/, "");
  return `# yaml-language-server: $schema=${path.replaceAll(sep, "/")}\n${body}`;
}

/** A test for the project's vitest, else for Node's own runner. As `.mjs`, it is a module in any project. */
export function testFor(workspace: string, name: string): { path: string; text: string; command: string } {
  const path = `implementations/${name}.test.mjs`;
  const target = `{ module: "${implementationPath(name)}" }`;
  if (dependenciesOf(workspace).includes("vitest")) {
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
