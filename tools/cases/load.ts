import { resolve } from "node:path";
import type { Sequence } from "../../generated/assay/index.js";
import type { Contract } from "../contract/contract.js";
import { folderOf } from "../contract/locate.js";
import { syntaxOf } from "../io/document.js";
import { suggest } from "../io/suggest.js";
import { readText } from "../io/text.js";
import type { Case, CaseIn } from "./case.js";
import { openCaseFile, type OpenCaseFile } from "./file.js";
import { caseFilesIn } from "./folder.js";
import { CaseMistake } from "./mistake.js";
import { readSequence, readShapeCase, readStateCase } from "./read.js";
import { createScope, type Scope } from "./scope.js";

const SAMPLE_LISTS = ["records", "commands", "streamRecords", "newMessageRecords"] as const;

export interface Cases {
  written: Case[];
  /** Each file's lists of valid samples, by key. */
  sampleLists: Record<string, unknown[]>[];
  /** The world of the contract's own state cases. */
  ownWorld(): unknown;
}

/** A contract's own case files. Parsing is most of a short run's time, so each is opened only if it is needed. */
function ownFiles(contract: Contract): {
  paths: string[];
  open(path: string): OpenCaseFile;
  mentioning(word: string): OpenCaseFile[];
} {
  const paths = caseFilesIn(folderOf(contract, "cases"));
  const opened = new Map<string, OpenCaseFile>();
  const open = (path: string): OpenCaseFile => opened.get(path) ?? opened.set(path, openCaseFile(path)).get(path)!;
  // A word of other characters may be written with escapes.
  const mayHold = (path: string, word: string): boolean =>
    /[^\w.-]/.test(word) || readText(path, syntaxOf(path)).includes(word);
  return { paths, open, mentioning: (word) => paths.filter((path) => mayHold(path, word)).map(open) };
}

const sequencesIn = ({ content }: OpenCaseFile): Sequence[] =>
  (content.sequences ?? []).filter((each) => typeof each !== "string");

/** The cases in `files`, or by default the contract's own. */
export function loadCases(contract: Contract, files?: readonly string[]): Cases {
  const own = ownFiles(contract);
  const ownScope = createScope((key) => own.mentioning(key).filter(({ content }) => content[key] !== undefined));
  const cases: Cases = { written: [], sampleLists: [], ownWorld: ownScope.world };

  function readOwnSequence(id: string): CaseIn<"sequence"> {
    for (const file of own.mentioning(id)) {
      const sequence = sequencesIn(file).find((each) => each.id === id);
      const path = ["sequences", file.content.sequences?.indexOf(sequence as Sequence) ?? 0];
      if (sequence) return file.at(path, () => readSequence(contract, ownScope, sequence), id);
    }
    const known = own.paths.flatMap((path) => sequencesIn(own.open(path)).map((each) => each.id));
    throw new CaseMistake(`${contract.name} has no sequence "${id}".${suggest(id, known)}`);
  }

  /** A sample that is not valid becomes a shape case that fails. */
  function readSamples({ content, at }: OpenCaseFile, scope: Scope): void {
    const valid: Record<string, unknown[]> = {};
    for (const key of SAMPLE_LISTS) {
      const definition = contract.manifest.samples[key] ?? contract.manifest.bundle.root;
      const invalid = (content[key] ?? [])
        .map((value, i) => ({ id: `${key}.${i}`, valid: true, value, definition }))
        .map((sample, i) => at([key, i], () => readShapeCase(contract, scope, sample)))
        .filter(({ value }) => !contract.is(definition as string, value));
      for (const sample of invalid) cases.written.push({ ...sample, schemaOnly: true });
      if (content[key] && invalid.length === 0) valid[key] = scope.resolve(content[key]);
    }
    if (Object.keys(valid).length > 0) cases.sampleLists.push(valid);
  }

  function readFile(file: OpenCaseFile, scope: Scope): void {
    const { content, at } = file;
    readSamples(file, scope);
    for (const [i, each] of (content.shapeCases ?? []).entries()) {
      cases.written.push(at(["shapeCases", i], () => readShapeCase(contract, scope, each), each.id));
    }
    for (const [i, each] of (content.stateCases ?? []).entries()) {
      cases.written.push(at(["stateCases", i], () => readStateCase(contract, scope, each), each.id));
    }
    for (const [i, each] of (content.sequences ?? []).entries()) {
      const path = ["sequences", i];
      if (typeof each === "string") cases.written.push(at(path, () => readOwnSequence(each)));
      else cases.written.push(at(path, () => readSequence(contract, scope, each), each.id));
    }
  }

  for (const path of files ?? own.paths) {
    const ownPath = own.paths.find((each) => resolve(each) === resolve(path));
    if (ownPath !== undefined) readFile(own.open(ownPath), ownScope);
    else {
      const file = openCaseFile(path);
      readFile(
        file,
        createScope((key) => (file.content[key] === undefined ? [] : [file])),
      );
    }
  }
  return cases;
}
