import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { AssayError } from "../io/error.js";
import { compareVersions, type Outcome } from "./compare.js";
import { withPast } from "./git.js";
import { type Diff, type Direction, worstOf } from "./result.js";
import { fileVersion, folderVersion, memoryVersion, schemaFilesIn, type Version } from "./version.js";

/** A path as on the command line, or a schema that is in memory. */
export type DiffInput = string | object | boolean;

export interface DiffOptions {
  /** Reads the first input as it was at this git ref. */
  against?: string;
  /** The directions that a minor version must keep. By default, backward. */
  require?: readonly Direction[];
  /** True by default. */
  assertFormats?: boolean;
  onWarning?(message: string): void;
}

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** The folders under `schemas/`, if the input is a workspace. */
function contractsIn(input: DiffInput): string[] {
  const schemas = typeof input === "string" && isFolder(input) ? join(input, "schemas") : "";
  if (!isFolder(schemas) || existsSync(join(schemas, "..", "openrpc.json"))) return [];
  return readdirSync(schemas).filter(
    (name) => isFolder(join(schemas, name)) && schemaFilesIn(join(schemas, name)).length > 0,
  );
}

/** A contract can be named by its name in the workspace, or by its openrpc.json. */
function pathOf(input: DiffInput): DiffInput {
  if (typeof input !== "string") return input;
  if (!existsSync(input) && input !== "" && isFolder(join("schemas", input))) return join("schemas", input);
  return /(^|[/\\])openrpc\.json$/.test(input) && existsSync(input) ? dirname(input) : input;
}

function outcomesOf(before: DiffInput, after: DiffInput, { assertFormats = true, onWarning }: DiffOptions): Outcome[] {
  function compare(...versions: [Version, Version]): Outcome {
    for (const warning of new Set(versions.flatMap(({ warnings }) => warnings))) onWarning?.(warning);
    return compareVersions(...versions);
  }
  function load(input: DiffInput): Version {
    if (typeof input !== "string") return memoryVersion(input, assertFormats);
    if (!isFolder(input)) return fileVersion(input, assertFormats);
    if (schemaFilesIn(input).length === 0) throw new AssayError(`There are no schemas in ${input}.`);
    return folderVersion(input, assertFormats);
  }
  const names = [...new Set([...contractsIn(before), ...contractsIn(after)])].sort();
  if (names.length === 0) return [compare(load(before), load(after))];
  if (![before, after].every((it) => typeof it === "string" && isFolder(it)))
    throw new AssayError("A workspace can be compared only with another. Name one of its contracts: schemas/<name>.");
  return names.map((name) => {
    const versions = ([before, after] as string[]).map((it) =>
      folderVersion(join(it, "schemas", name), assertFormats, it),
    );
    // A contract that one side lacks has no operations there.
    const isContract = versions.some(({ operations }) => operations);
    for (const it of versions) if (isContract && it.sites.size === 0) it.operations ??= new Map();
    return compare(versions[0]!, versions[1]!);
  });
}

function outcomesAgainst(ref: string, before: DiffInput, after: DiffInput, options: DiffOptions): Outcome[] {
  if (typeof before !== "string") throw new AssayError("`against` needs the path of a file or folder.");
  let folder = resolve(before.replace(/#[^]*/, (fragment) => (existsSync(before) ? fragment : "")));
  while (!isFolder(folder)) folder = dirname(folder);
  return withPast(ref, folder, ({ pathOf: inPast, named }) => {
    try {
      const onWarning = (message: string): void => options.onWarning?.(named(message));
      const outcomes = outcomesOf(inPast(before), after, { ...options, onWarning });
      for (const change of outcomes.flatMap(({ changes }) => changes)) change.location &&= named(change.location);
      return outcomes;
    } catch (error) {
      throw error instanceof AssayError ? new AssayError(named(error.message)) : error;
    }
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
  return { ...verdicts, bump, changes, notes: outcomes.flatMap((it) => it.notes) };
}
