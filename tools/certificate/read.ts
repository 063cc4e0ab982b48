import { type Certificate, type Result, validateCertificate } from "../../generated/assay/index.js";
import { describeIssue, type Issue } from "../contract/contract.js";
import { readDocument } from "../io/document.js";
import { AssayError } from "../io/error.js";
import type { Path } from "../json/value.js";
import { conclude, type Facts } from "./verdict.js";

/** 0.1.0 quoted whole replies, and read its certificates up to this size. One of this size has fewer values. */
const LIMITS = { bytes: 256 * 2 ** 20, values: 30_000_000 };

/** A certificate, and where it came from. */
export interface Stored {
  file: string;
  certificate: Certificate;
}

export function factsOf({ verdict, reasons, runtimeEnforcementProven, ...facts }: Certificate): Facts {
  return facts;
}

function contradictionIn({ status, failure, signature, undecided }: Result): string | undefined {
  if (failure && (status === "pass" || status === "skip")) return `says "${status}", but holds a failure`;
  if (status === "known" && signature === undefined) return 'says "known", but names no signature from a baseline';
  return undecided && status !== "skip" ? `says "${status}", but was not decided` : undefined;
}

/** Reads a certificate, and works its verdict out again: a file may have been cut short or edited. */
export function readCertificate(file: string): Stored {
  const document = readDocument(file, LIMITS);
  const refuse = (path: Path, message: string): never => {
    throw new AssayError(`${document.locate(path)}: ${message}`);
  };
  const checked = validateCertificate(document.value);
  if (checked.issues) {
    const issue = checked.issues[0] as Issue;
    return refuse(issue.path, `not a certificate: ${describeIssue(issue)}`);
  }
  const stored = checked.value;
  const { shard, results, narrowed } = stored;
  if (shard && shard.results !== results.length)
    refuse(["results"], `this shard wrote ${shard.results} results, but holds ${results.length}. Run it again.`);
  if (shard && shard.index > shard.count) refuse(["shard"], `there is no shard ${shard.index}/${shard.count}.`);
  if (narrowed.find((flag) => flag.startsWith("--shard ")) !== (shard && `--shard ${shard.index}/${shard.count}`))
    refuse(["narrowed"], '"narrowed" and "shard" disagree on which shard this is.');
  results.forEach((result, i) => {
    const contradiction = contradictionIn(result);
    if (contradiction) refuse(["results", i, "status"], `this result ${contradiction}.`);
  });
  const certificate = conclude(factsOf(stored));
  for (const key of ["verdict", "runtimeEnforcementProven"] as const) {
    if (stored[key] !== certificate[key])
      refuse([key], `${key} says ${stored[key]}, but what the certificate holds makes it ${certificate[key]}.`);
  }
  return { file, certificate };
}
