import picomatch from "picomatch";
import { isWrite, type Service } from "../../contract/openapi/route.js";
import { scenariosOf, WORKLOADS } from "../../fuzz/rest/scenarios.js";
import { AssayError } from "../../io/error.js";
import { suggest } from "../../io/suggest.js";
import type { TargetOptions } from "../../targets/options.js";
import type { Property } from "../properties.js";
import type { ApiFacts, Result } from "../../../generated/assay/index.js";
import { inferredLines, offLines } from "../../contract/openapi/describe.js";

/** The operations that a run calls: those that the user picks, less those that may change what Assay did not make. */
export function pickedOperations(
  { routes }: Service,
  { operations = [], exclude = [], readOnly }: TargetOptions,
): string[] {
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
        if (needed?.creators[0] === route || route.role === "read") picked.add(route);
  return all
    .filter(
      (route) =>
        picked.has(route) &&
        route.role !== "foreign" &&
        !unwanted.includes(route.name) &&
        !(readOnly && isWrite(route)),
    )
    .map(({ name }) => name);
}

export function restProperties(
  service: Service,
  operations: string[],
  { headers = {}, url }: TargetOptions,
): Property[] {
  const inUrl = url === undefined ? [] : [...new URL(url).searchParams.keys()];
  const supplied = [...Object.keys(headers), ...inUrl].map((name) => name.toLowerCase());
  return WORKLOADS.flatMap((id): Property[] => {
    const { length } = scenariosOf(service, operations, id);
    const layer = id === "races" ? "concurrency" : "property";
    return length === 0 ? [] : [{ layer, id, kind: "requests", operations, scenarios: length, supplied }];
  });
}

/** What a certificate says of an OpenAPI document. */
export function apiFactsOf(
  service: Service,
  properties: readonly Property[],
  results: readonly Result[],
  leftBehind: string[],
  shards: number,
): ApiFacts {
  const runsOf = (id: string): number => results.find((result) => result.id === id)?.runs ?? 0;
  const lacking = properties.filter(({ id }) =>
    results.every((result) => result.id !== id || result.status !== "fail"),
  );
  const untried = lacking.reduce(
    (sum, { id, scenarios = 0 }) => sum + Math.max(0, Math.floor(scenarios / shards) - runsOf(id)),
    0,
  );
  const withheld = [...service.routes.values()].filter(({ role }) => role === "foreign").map(({ name }) => name);
  return {
    inferred: inferredLines(service, properties[0]?.operations ?? []),
    withheld,
    off: offLines(service),
    leftBehind,
    ...(untried > 0 && { untried }),
  };
}
