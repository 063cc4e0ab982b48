import { suggest } from "../../io/suggest.js";
import { childOf, isObject } from "../../json/value.js";
import { ReferenceFault } from "../../model/fault.js";
import type { AnyReference } from "../../model/model.js";
import type { BuiltDocument } from "../built.js";
import type { ApiExtension } from "./extension.js";
import { isReply, isRequest } from "./message.js";
import { inferredReference } from "./reference.js";
import type { Service } from "./route.js";
import { inferService } from "./service.js";

const NOT_A_REQUEST =
  "expected an object with any of path, query, headers, cookies, body, brokenBody, mediaType, credentials and scheme";

const isRule = (value: unknown): boolean =>
  ["answer", "applies"].some((key) => typeof childOf(value, key) === "function");

/** Nothing checks a reference's types when it is loaded, and a misspelt operation would be left unchecked in silence. */
function mistakeIn(extension: unknown, names: readonly string[]): string | undefined {
  if (!isObject(extension)) return "must default-export extendApi({ operations }).";
  const stray = Object.keys(extension).find((key) => key !== "operations" && key !== "off");
  if (stray !== undefined) return `has the unknown key "${stray}". extendApi takes operations and off.`;
  const { operations = {}, off = {} } = extension as ApiExtension;
  const unknown = Object.keys({ ...operations, ...off }).find((name) => !names.includes(name));
  if (unknown !== undefined)
    return `names "${unknown}", which is no operation of the document.${suggest(unknown, names)}`;
  const [unruly] = Object.entries(operations).find(([, rules]) => !Array.isArray(rules) || !rules.every(isRule)) ?? [];
  if (unruly !== undefined)
    return `must give "${unruly}" a list of rules, each made by refuses, shows, rule, refuse or may.`;
  const isReason = (reason: unknown): boolean => typeof reason === "string" && reason.trim() !== "";
  const [bare] =
    Object.entries(off).find(([, rules]) => !isObject(rules) || !Object.values(rules).every(isReason)) ?? [];
  return bare === undefined ? undefined : `must give a reason for each rule that it turns off for "${bare}".`;
}

/** The validators and the reference that `gen` and an author give any other contract. `own` is exported at `place`. */
export function openDocument(
  { api, bundle, off }: BuiltDocument,
  own: unknown,
  place: string,
): { service: Service; validators: Record<string, (value: unknown) => unknown>; reference: { default: AnyReference } } {
  const names = api.operations.map(({ name }) => name);
  const mistake = mistakeIn(own, names);
  if (mistake !== undefined) throw new ReferenceFault(`${place}: the reference ${mistake}`);
  const extension = own as ApiExtension;
  const allOff = names.map((name) => [
    name,
    { ...(childOf(off, name) as object), ...(childOf(extension.off, name) as object) },
  ]);
  const service = inferService(api, bundle, Object.fromEntries(allOff));
  for (const [name, rules] of Object.entries(extension.operations ?? {}))
    service.routes.get(name)?.ownRules.push(...rules.map(({ id }) => id));
  const validateRestRequest = (value: unknown): unknown =>
    isRequest(value) ? { value } : { issues: [{ path: [], message: NOT_A_REQUEST }] };
  return {
    service,
    validators: { isRestRequest: isRequest, isRestReply: isReply, validateRestRequest },
    reference: { default: inferredReference(service, extension) },
  };
}
