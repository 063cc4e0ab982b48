// How many of Stryker's mutants of a reference do its written cases kill? Run after a build:
//   npx tsx bench/stryker.ts [contract…]
// Stryker is installed in the temporary folder, and works on a copy. Its reports stay there.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The files that hold rules. The others draw calls, print them, or state invariants. */
const MUTATED: Record<string, string> = {
  "chat-control": "decisions/*.ts",
  "action-proposals": "{create,decide,endings,execute,read,refusable,state,supersede,write}.ts",
};

const root = fileURLToPath(new URL("..", import.meta.url));
const home = join(tmpdir(), "stryker");
mkdirSync(home, { recursive: true });
const packages = ["@stryker-mutator/core@9.6.1", "typescript@5"];
execFileSync("npm", ["install", "--silent", "--ignore-scripts", "--prefix", home, ...packages], { stdio: "inherit" });

for (const contract of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(MUTATED)) {
  const cwd = join(home, contract);
  rmSync(cwd, { recursive: true, force: true });
  for (const part of ["schemas", "generated", "reference", "cases"])
    cpSync(join(root, part, contract), join(cwd, part, contract), { recursive: true });
  const config = {
    assayContract: contract,
    mutate: [`reference/${contract}/${MUTATED[contract]}`],
    plugins: [join(root, "bench", "stryker-plugin.js")],
    testRunner: "cases",
    ignorers: ["sentences"],
    coverageAnalysis: "perTest",
    concurrency: 1,
    timeoutMS: 30_000,
    inPlace: true,
    disableTypeChecks: false,
    reporters: ["json"],
    jsonReporter: { fileName: "report.json" },
    warnings: { unknownOptions: false },
    logLevel: "error",
  };
  writeFileSync(join(cwd, "stryker.config.json"), JSON.stringify(config));
  execFileSync(join(home, "node_modules", ".bin", "stryker"), ["run"], { cwd, stdio: "inherit" });

  const report: { files: Record<string, { mutants: { status: string; statusReason?: string }[] }> } = JSON.parse(
    readFileSync(join(cwd, "report.json"), "utf8"),
  );
  const mutants = Object.values(report.files).flatMap((file) => file.mutants);
  const statuses = mutants.map(({ status }) => status);
  const later = mutants.filter(({ statusReason }) => statusReason?.startsWith("Later choice")).length;
  const count = (...wanted: string[]): number => statuses.filter((status) => wanted.includes(status)).length;
  const [dead, all] = [count("Killed", "Timeout"), statuses.length - count("Ignored")];
  console.log(
    `${contract}: ${dead} of ${all} mutants die (${((100 * dead) / all).toFixed(1)}%), ${count("Timeout")} by timeout;`,
    `${later} only when the reference takes a permitted outcome other than the first;`,
    `${count("Ignored")} in sentences are left out. See ${join(cwd, "report.json")}`,
  );
}
