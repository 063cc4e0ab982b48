import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { AssayError } from "../../io/error.js";
import { compareVersions, type VersionDiff } from "../../diff/compare.js";
import type { ReadOptions } from "../../schema/load.js";
import { withBaseline } from "./baseline.js";
import { holdsContracts, isFolder, isWorkspace, schemaFilesIn, unitsOf } from "./folders.js";
import { diffsAgainst, type Past } from "./against.js";
import { type Diff, type Direction, worstOf } from "../../diff/result.js";
import { fileVersion, folderVersion, memoryVersion, type Version } from "../../diff/version.js";

/** A path as on the command line, or a schema that is in memory. */
export type DiffInput = string | object | boolean;

export interface DiffOptions extends ReadOptions {
  /** Reads the first input as it was at this git ref. */
  against?: string;
  /** The directions that a minor version must keep. By default, backward. */
  require?: readonly Direction[];
  /** A file of the changes that are accepted, each with its reason. */
  baseline?: string;
  onWarning?(message: string): void;
}

/** A contract can be named by its name in the workspace, or by its openrpc.json. */
function pathOf(input: DiffInput): DiffInput {
  if (typeof input !== "string") return input;
  if (!existsSync(input) && input !== "" && isFolder(join("schemas", input))) return join("schemas", input);
  return /(^|[/\\])openrpc\.json$/.test(input) && existsSync(input) ? dirname(input) : input;
}

function outcomesOf(
  before: DiffInput,
  after: DiffInput,
  { onWarning, ...options }: DiffOptions,
  past?: Past,
): VersionDiff[] {
  const mapped = Object.entries(options.map ?? {}).map(([prefix, folder]) => [prefix, past?.pathOf(folder) ?? folder]);
  const reading: [ReadOptions, ReadOptions] = [{ ...options, map: Object.fromEntries(mapped) }, options];
  function compare(...versions: [Version, Version]): VersionDiff {
    past?.check(versions[0], Object.values(reading[0].map ?? {}));
    // A contract's folder that lost its openrpc.json has no operations left.
    if (versions[0].operations && homes.length === 2) versions[1].operations ??= new Map();
    for (const warning of new Set(versions.flatMap(({ warnings }) => warnings))) onWarning?.(warning);
    return compareVersions(...versions);
  }
  function load(input: DiffInput, read: ReadOptions): Version {
    if (typeof input !== "string") return memoryVersion(input, read);
    if (!isFolder(input)) return fileVersion(input, read);
    const files = schemaFilesIn(input);
    if (files.length === 0) throw new AssayError(`There are no schemas in ${input}.`);
    return folderVersion(input, files, read);
  }
  const homes = [before, after].filter((it): it is string => typeof it === "string" && isFolder(it));
  const inWorkspace = homes.some(isWorkspace);
  if (!inWorkspace && !homes.some(holdsContracts)) return [compare(load(before, reading[0]), load(after, reading[1]))];
  if (homes.length < 2)
    throw new AssayError("A workspace can be compared only with another. Name one of its contracts: schemas/<name>.");
  return unitsOf(homes.map((it) => (inWorkspace ? join(it, "schemas") : it))).map((units) => {
    const [was, is] = units.map(({ folder, files }, index) =>
      folderVersion(folder, files, reading[index]!, homes[index]),
    ) as [Version, Version];
    // A contract that is new had no operations.
    if (is.operations && was.sites.size === 0) was.operations ??= new Map();
    return compare(was, is);
  });
}

function outcomesAgainst(ref: string, before: DiffInput, after: DiffInput, options: DiffOptions): VersionDiff[] {
  if (typeof before !== "string") throw new AssayError("`against` needs the path of a file or folder.");
  return diffsAgainst(ref, before, (past) => {
    const onWarning = (message: string): void => options.onWarning?.(past.named(message));
    return outcomesOf(past.pathOf(before), after, { ...options, onWarning }, past);
  });
}

export function diffOf(before: DiffInput, after: DiffInput, options: DiffOptions = {}): Diff {
  const { against, require: required = ["backward"] } = options;
  const inputs = [pathOf(before), pathOf(after)] as const;
  const outcomes =
    against === undefined ? outcomesOf(...inputs, options) : outcomesAgainst(against, ...inputs, options);
  const verdicts = {
    backward: worstOf(outcomes.map((it) => it.backward)),
    forward: worstOf(outcomes.map((it) => it.forward)),
  };
  const changes = outcomes.flatMap((it) => it.changes);
  const kept = changes.length > 0 ? "minor" : "patch";
  const bumps = { breaking: "major", unknown: "unknown", compatible: kept } as const;
  const bump = bumps[worstOf(required.map((direction) => verdicts[direction]))];
  const api = outcomes.find((it) => it.api)?.api;
  const diff = { ...verdicts, bump, changes, notes: outcomes.flatMap((it) => it.notes), ...(api && { api }) };
  return options.baseline === undefined ? diff : withBaseline(diff, options.baseline, required);
}
