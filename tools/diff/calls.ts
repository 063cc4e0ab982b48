/**
 * A call is the document `{method, params}` and a reply `{method, result}`, so that each witness names its operation.
 * As in JSON-RPC, `params` is a list or an object, and a call with an `id` asks for a result.
 */
import { childOf, type Json, type JsonObject } from "../json/value.js";
import { ARRAY, OBJECT } from "../logic/kinds.js";
import { definitionOf, type Located } from "./changes/place.js";
import { formulaOf } from "./changes/view.js";
import {
  all,
  among,
  and,
  any,
  at,
  FALSE,
  type Formula,
  item,
  not,
  ofKinds,
  sized,
  some,
  TRUE,
} from "./formula/formula.js";
import type { JudgedSide } from "./subject.js";
import type { Signature } from "./version.js";

export const message = (method: string, key: string, body: Formula): Formula =>
  and(at("method", among([method])), at(key, body));

export type Structure = "by-position" | "by-name";

export const takes = ({ paramStructure }: Signature, structure: Structure): boolean =>
  (paramStructure ?? structure) === structure;

/** Calls by name are left out where they can show nothing that calls by position do not. */
export function structuresOf(before: Signature | undefined, after: Signature | undefined): Structure[] {
  const signatures = [before, after].filter((it) => it !== undefined);
  const isAlike =
    signatures.every((it) => takes(it, "by-position") && it.paramStructure === signatures[0]!.paramStructure) &&
    (before?.params ?? []).every(({ name }, index) => (after?.params[index]?.name ?? name) === name);
  return isAlike ? ["by-position"] : ["by-position", "by-name"];
}

export function paramsOf(side: JudgedSide, name: string): Located[] {
  return (side.operations?.get(name)?.params ?? []).map((it) => definitionOf(side, it.key, `${name}(${it.name})`));
}

export function callsOf(side: JudgedSide, name: string, structures: Structure[]): Formula {
  const signature = side.operations?.get(name);
  if (!signature) return FALSE;
  const { params, result } = signature;
  const wrong = paramsOf(side, name).map((param) => not(formulaOf([param])));
  const required = params.filter((it) => it.required);
  const forms = {
    "by-position": all([
      sized(ARRAY, required.length),
      not(sized(ARRAY, params.length + 1)),
      ...wrong.map((member, index) => not(item(index, member))),
    ]),
    "by-name": all([
      ofKinds(OBJECT),
      ...required.map((it) => at(it.name)),
      not(some(not(among(params.map((it) => it.name))), TRUE)),
      ...wrong.map((member, index) => not(at(params[index]!.name, member))),
    ]),
  };
  const body = any(structures.filter((it) => takes(signature, it)).map((it) => forms[it]));
  return and(message(name, "params", body), result === undefined ? not(at("id")) : TRUE);
}

export function acceptsCall(side: JudgedSide, name: string, call: Json): boolean {
  const [signature, given] = [side.operations?.get(name), childOf(call, "params") as Json[] | JsonObject];
  if (!signature || !takes(signature, Array.isArray(given) ? "by-position" : "by-name")) return false;
  if (signature.result === undefined && childOf(call, "id") !== undefined) return false;
  const values = signature.params.map((it, index) => childOf(given, Array.isArray(given) ? index : it.name));
  return (
    Object.keys(given).length === values.filter((value) => value !== undefined).length &&
    signature.params.every(({ key, required }, index) =>
      values[index] === undefined ? !required : side.accepts(key, values[index] as Json),
    )
  );
}
