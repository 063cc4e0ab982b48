import { type CaseFile, validateCaseFile } from "../../generated/assay/index.js";
import { describeIssue, type Issue } from "../contract/contract.js";
import { type Document, readDocument } from "../io/document.js";
import { AssayError } from "../io/error.js";
import type { Path } from "../json/value.js";
import { CaseMistake, within } from "./mistake.js";

export interface OpenCaseFile {
  readonly file: string;
  readonly content: CaseFile;
  /** Runs `read` on the part at `path`, and gives any mistake in it a file and position. */
  at<Result>(path: Path, read: () => Result, caseId?: string): Result;
}

export function openCaseFile(file: string): OpenCaseFile {
  const document: Document = readDocument(file);
  const result = validateCaseFile(document.value);
  if (result.issues) {
    const issue = result.issues[0] as Issue;
    throw new AssayError(`${document.locate(issue.path)}: not a case file: ${describeIssue(issue)}`);
  }
  return {
    file,
    content: result.value,
    at(path, read, caseId) {
      try {
        return within(path, read);
      } catch (error) {
        if (!(error instanceof CaseMistake)) throw error;
        const whose = caseId === undefined ? "" : `case "${caseId}": `;
        throw new AssayError(`${document.locate(error.path)}: ${whose}${error.message}`);
      }
    },
  };
}
