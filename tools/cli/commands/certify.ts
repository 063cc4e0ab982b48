import { type Command, InvalidArgumentError } from "commander";
import type { Layer } from "../../../generated/assay/index.js";
import { AssayError } from "../../io/error.js";
import type { Shard } from "../../run/campaign.js";
import { attended, printCertificate } from "../console.js";
import { commaList, duration, repeated, type TargetFlags, targetOf, wholeNumber, withTargetFlags } from "../flags.js";
import { removesStaleReports } from "../stale-reports.js";

interface Flags extends TargetFlags {
  cases?: string[];
  case?: string;
  only?: Layer[];
  require?: string[];
  seed?: number;
  runs?: number;
  time?: number;
  baseline?: string;
  writeBaseline?: string;
  shard?: Shard;
  out: string;
  json?: boolean;
}

const EXAMPLES = `
Examples:
  assay certify openapi.yaml --url http://127.0.0.1:8080/v1 --time 8s
  assay certify my-contract --module ./store.ts
  assay certify my-contract --cmd "python3 adapter.py" --time 10s
  assay certify        each contract of the workspace, against its reference`;

function shard(text: string): Shard {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  if (index === undefined) throw new InvalidArgumentError("Give I/N, such as 2/3.");
  return { index: Number(index), count: Number(count) };
}

async function contractsToCertify(contract: string | undefined, flags: Flags): Promise<string[]> {
  if (contract !== undefined) return [contract];
  const { contractsIn, packageRoot } = await import("../../contract/locate.js");
  const own = contractsIn(".");
  const forOne =
    flags.module ?? flags.cmd ?? flags.url ?? flags.cases ?? flags.baseline ?? flags.writeBaseline ?? flags.json;
  if (own.length === 1 || (own.length > 1 && forOne === undefined)) return own;
  throw new AssayError(`Name a contract: ${[...new Set([...own, ...contractsIn(packageRoot)])].join(", ")}.`);
}

export function certifyCommand(program: Command): void {
  const command = program
    .command("certify")
    .description("Run a contract's cases and properties against an implementation, or else its reference.")
    .argument("[contract]", "an OpenAPI document, a contract of this workspace, a bundled one, or a package");
  removesStaleReports(program, command);
  withTargetFlags(command)
    .option("--cases <file>", "run this case file in place of the contract's own; may repeat", repeated)
    .option("--case <glob>", "only the cases and properties whose id matches")
    .option("--only <layers>", "of shape, state, sequence, property, concurrency and crash", commaList)
    .option("--require <profiles>", "fail unless these profiles are covered", commaList)
    .option("--seed <n>", "what the generated cases follow from (default: 1)", wholeNumber)
    .option("--runs <n>", "how many histories to generate; other properties scale with it (default: 600)", wholeNumber)
    .option("--time <time>", "generate cases for this long in all, in place of --runs", duration)
    .option("--baseline <file>", "tolerate the failures that this file names")
    .option("--write-baseline <file>", "write the failures of this run as a baseline")
    .option("--shard <i/n>", "do one part of the work, for `assay report` to merge", shard)
    .option("--out <dir>", "where the reports and repros go", "reports")
    .option("--json", "print only the certificate")
    .addHelpText("after", EXAMPLES)
    .action(async (contract: string | undefined, flags: Flags) => {
      const { certify } = await import("../../commands/certify.js");
      for (const [index, name] of (await contractsToCertify(contract, flags)).entries()) {
        const certificate = await attended((hooks) =>
          certify(name, { ...flags, ...targetOf(flags), timeMs: flags.time, ...hooks }),
        );
        if (index > 0) console.log();
        await printCertificate(certificate, flags);
        if (certificate.interrupted) break;
        if (flags.writeBaseline !== undefined)
          console.error(`Wrote ${flags.writeBaseline}. Give each entry its reason.`);
      }
    });
}
