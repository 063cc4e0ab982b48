import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const { name, version, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));

test("every page installs the tarball that npm pack makes, since no registry has the package", () => {
  const pages = ["README.md", ...readdirSync("docs").flatMap((page) => (page.endsWith(".md") ? `docs/${page}` : []))];
  const installed = pages.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/npm install .*?(assay-contracts[\w.-]*)/g)].map(([, what]) => what),
  );
  expect([...new Set(installed)]).toEqual([`${name}-${version}.tgz`]);
});

test("npm refuses a vitest that is too old for testContract", () => {
  expect(peerDependencies.vitest).toBe(">=1.6");
});
