import picomatch from "picomatch";
import { isUpdate, isWrite, type Route, type Service } from "../../contract/openapi/route.js";
import { scenariosOf, WORKLOADS } from "../../fuzz/rest/scenarios.js";
import { AssayError } from "../../io/error.js";
import { suggest } from "../../io/suggest.js";
import type { TargetOptions } from "../../targets/options.js";
import type { Shard } from "../campaign.js";
import type { Property } from "../properties.js";
import type { ApiFacts, Result } from "../../../generated/assay/index.js";
import { inferredLines, offLines } from "../../contract/openapi/describe.js";

/** The operations that the user picks, and those that they need. */
function chosenRoutes({ routes }: Service, { operations = [], exclude = [], readOnly }: TargetOptions): Route[] {
  const all = [...routes.values()];
  function matching(globs: readonly string[], flag: string): string[] {
    return globs.flatMap((glob) => {
      const matches = picomatch(glob || "/", { bash: true, dot: true });
      const found = all.filter(({ name, operation: { method, path, tags } }) =>
        [name, path, `${method} ${path}`, ...tags].some((text) => text === glob || matches(text)),
      );
      if (found.length === 0)
        throw new AssayError(
          `${flag}: no operation's name, path or tag matches "${glob}".${suggest(glob, routes.keys())}`,
        );
      return found.map(({ name }) => name);
    });
  }
  const [wanted, unwanted] = [matching(operations, "--operation"), matching(exclude, "--exclude")];
  const picked = new Set(all.filter(({ name }) => operations.length === 0 || wanted.includes(name)));
  // An operation on an item needs the item made, read back and deleted.
  for (const { variables, resource } of operations.length === 0 ? [] : picked)
    for (const needed of [resource, ...variables.map((it) => it.resource)])
      for (const route of needed?.routes ?? [])
        if (
          needed?.creators.find(({ name }) => !unwanted.includes(name)) === route ||
          (route.role !== "foreign" && (route.role === "read" || (needed?.isSingleton && isUpdate(route))))
        )
          picked.add(route);
  return all.filter((route) => picked.has(route) && !unwanted.includes(route.name) && !(readOnly && isWrite(route)));
}

/** The operations that a run calls: those, less the ones that may change what Assay did not make. */
export const pickedOperations = (service: Service, options: TargetOptions): string[] =>
  chosenRoutes(service, options).flatMap(({ role, name }) => (role === "foreign" ? [] : [name]));

export function restProperties(
  service: Service,
  operations: string[],
  { headers = {}, url }: TargetOptions,
): Property[] {
  const inUrl = url === undefined ? [] : [...new URL(url).searchParams.keys()];
  const supplied = [...Object.keys(headers), ...inUrl].map((name) => name.toLowerCase());
  return WORKLOADS.flatMap((id): Property[] => {
    const all = scenariosOf(service, operations, id);
    const essential = all.filter(({ rank }) => rank === "essential").length;
    const counts = { scenarios: all.length, essential, telling: all.filter(({ rank }) => rank !== "other").length };
    const layer = id === "races" ? "concurrency" : "property";
    return all.length === 0 ? [] : [{ layer, id, kind: "requests", operations, supplied, ...counts }];
  });
}

/** What a certificate says of an OpenAPI document. */
export function apiFactsOf(
  service: Service,
  options: TargetOptions & { shard?: Shard },
  properties: readonly Property[],
  results: readonly Result[],
  leftBehind: string[],
): ApiFacts {
  const { index, count } = options.shard ?? { index: 1, count: 1 };
  const untried = properties.map(({ id, essential = 0 }, i) => {
    const own = results.filter((result) => result.id === id && result.runs !== undefined);
    // A shard takes every so many cases of a workload, each workload from another start.
    const due = Math.ceil((essential - ((index - 1 + i) % count)) / count);
    return own.some(({ status, undecided }) => status === "fail" || undecided)
      ? 0
      : Math.max(0, due - (own[0]?.runs ?? 0));
  });
  const total = untried.reduce((sum, each) => sum + each, 0);
  return {
    inferred: inferredLines(service, pickedOperations(service, options)),
    withheld: chosenRoutes(service, options).flatMap(({ role, name }) => (role === "foreign" ? [name] : [])),
    off: offLines(service),
    leftBehind,
    ...(total > 0 && { untried: total }),
  };
}
