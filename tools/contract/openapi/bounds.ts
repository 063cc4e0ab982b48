import { isNumber } from "../../json/number.js";
import { isObject, jsonEqual, type Path, valueAt } from "../../json/value.js";
import { partsOf } from "../../json/walk.js";
import type { Schema } from "../../schema/bundle.js";
import { isJsonPatch } from "./content.js";
import { contentOf } from "./flaw.js";
import { marksIn } from "./marks.js";
import { isSuccess, PLACES, type RestRequest, valueOf } from "./message.js";
import { documents, type Route, type Service } from "./route.js";
import type { Shape } from "./shape.js";
import { A_SUCCESS, STATUS, type Trial } from "./trial.js";
import { mentions } from "./prose.js";
import { hasWord, isCoded, isIdName, isServerSet, nameWithin } from "./words.js";
import type { RestState } from "./state.js";

// A service may refuse a valid request for reasons of its own. So a refusal is a fault only beside a request that
// succeeded, and from which this one differs in nothing that such a reason could rest on.

const OWN_REASON =
  /taken|exist|unique|duplicate|in use|already|insufficient|not enough|balance|funds|out of stock|unavailable|overlap|no such|not found/i;
const DEPENDS =
  /exceed|than the|of the \w+'s|\b(at most|up to|within) the|limited by|depend|must (be|fit|equal|match|add)|\bonly\b|unless/i;
const isOneOfAPair = hasWord("min max minimum maximum start end from to low high offset page skip");

export function schemaAt(
  { shapes }: Service,
  route: Route,
  request: RestRequest,
  [place, ...path]: Path,
): Schema | undefined {
  if (place === "body") return shapes.at(shapes.named(contentOf(route, request)?.schema), path);
  const parameter = route.operation.parameters.find((it) => PLACES[it.in] === place && it.name === path[0]);
  return parameter && shapes.at(shapes.named(parameter.schema), path.slice(1));
}

export const nameAt = (path: Path): string => path.filter((key) => typeof key === "string").reduce(nameWithin, "");

/** Text that the document gives no form to, and whose name suggests none. */
export function isFreeText(shape: Shape, name: string): boolean {
  const hasForm = shape.pattern ?? shape.format ?? shape.unassertedFormat ?? shape.enum ?? shape.const;
  const isRestricted = /ascii|alphanumeric|letters|lowercase|one of/i.test(shape.description ?? "");
  return shape.type === "string" && hasForm === undefined && !isRestricted && !isCoded(name) && !isIdName(name);
}

/** Whether each new item may need a value of its own in this field. */
export function mayBeUnique({ shapes }: Service, route: Route, field: string): boolean {
  if (route.resource?.unique.some(({ fields }) => fields.includes(field)) || field === route.resource?.idField)
    return true;
  return (
    documents(route, 409) &&
    shapes.of(route.sent[field]).pattern !== undefined &&
    !/currency|country|colou?r/i.test(field)
  );
}

/** The places where two requests differ. A list of another length is one place. */
function changesIn(a: unknown, b: unknown, path: Path = []): Path[] {
  if (jsonEqual(a, b)) return [];
  const areLists = Array.isArray(a) && Array.isArray(b) && a.length === b.length;
  if (!areLists && !(isObject(a ?? {}) && isObject(b))) return [path];
  const keys = areLists ? [...a.keys()] : [...new Set([...Object.keys(a ?? {}), ...Object.keys(b as object)])];
  return keys.flatMap((key) => changesIn(valueAt(a, [key]), valueAt(b, [key]), [...path, key]));
}

function isAtBound({ service, route, request, reply }: Trial, state: RestState, path: Path): boolean {
  const [value, name] = [valueAt(request, path), nameAt(path)];
  const schema = schemaAt(service, route, request, path) ?? true;
  const shape = service.shapes.of(schema);
  if (path[0] === "path" || service.referredBy(name, schema, route) || isIdName(name) || isServerSet(name))
    return false;
  if (Array.isArray(value)) {
    // A service may refuse to be given one thing twice.
    const names = value.map((item) => (typeof item === "object" ? marksIn(item).join() : item));
    return [shape.maxItems, shape.minItems].includes(value.length) && new Set(names).size === value.length;
  }
  if (typeof value === "string") {
    const isFree = isFreeText(shape, name) && name !== route.resource?.idField;
    const isExact = [shape.minLength, shape.maxLength].includes([...value].length) && value !== "";
    return (isExact && (isFree || shape.pattern !== undefined || !shape.examples)) || (isFree && /[^ -~]/.test(value));
  }
  const isLimit = path[0] === "query" && name === route.paging?.limit?.name;
  if (!isNumber(value) || (isOneOfAPair(name) && !isLimit)) return false;
  // An amount may be limited by another item, as a refund is by its payment.
  const isBusinessRule = reply.status === 422 && documents(route, 400) && !state.refusesWith422;
  const isTied =
    path[0] === "body" && (route.role === "action" || isBusinessRule || DEPENDS.test(shape.description ?? ""));
  const isLeast = [shape.minimum, Number(shape.exclusiveMinimum) + 1].includes(value);
  const isMost = [shape.maximum, Number(shape.exclusiveMaximum) - 1].includes(value);
  return (isLeast && (!isTied || value >= 0)) || (isMost && !isTied);
}

/** Whether a refusal gives a reason that a schema cannot, such as a name that is taken or another amount. */
function hasOwnReason({ service: { shapes, resources }, route, reply }: Trial, changed: Path): boolean {
  const words = partsOf(reply.body).flatMap(({ value }) => (typeof value === "string" ? [value] : []));
  const text = words.join(" ");
  const isOtherAmount = ([field, schema]: [string, Schema]): boolean =>
    !changed.includes(field) &&
    !isIdName(field) &&
    /integer|number/.test(shapes.of(schema).type ?? "") &&
    !/^(max|min)(imum)?$|^(length|size|number|value|limit)$/.test(field) &&
    !mentions(nameAt(changed), field) &&
    mentions(text, field);
  const amounts = changed[0] === "body" ? [route.sent, ...resources.map(({ fields }) => fields)] : [];
  return OWN_REASON.test(text) || amounts.some((fields) => Object.entries(fields).some(isOtherAmount));
}

/** Compares the request with the last one to this operation that succeeded. */
export function checkBounds(trial: Trial, state: RestState): void {
  const { route, request, reply, flaw, check } = trial;
  const [accepted, key] = [state.accepted[route.name], valueOf(request, route.idempotencyKey)];
  if (key !== undefined && Object.keys(state.idempotent).some((used) => used.endsWith(`\n${String(key)}`))) return;
  const isRefused = reply.status === 400 || reply.status === 422;
  if (
    !accepted ||
    isJsonPatch(contentOf(route, request)?.mediaType) ||
    flaw ||
    request.credentials ||
    !(isRefused || isSuccess(reply))
  )
    return;
  const isRenewal = (path: Path): boolean => {
    const [before, after] = [valueAt(accepted, path), valueAt(request, path)];
    if (path[0] === "headers" && [route.ifMatch?.name, route.idempotencyKey?.name].includes(nameAt(path))) return true;
    if (typeof before !== "string" || typeof after !== "string") return false;
    const isOwnId = route.role === "create" && nameAt(path) === route.resource?.idField;
    if (!isOwnId && Object.values(state.items).some(({ id }) => id === before)) return false;
    const isUnique = mayBeUnique(trial.service, route, nameAt(path));
    return (
      (isUnique || before.length === after.length) &&
      (before.length === after.length || !isAtBound(trial, state, path)) &&
      !/[^ -~]/.test(after) &&
      (isUnique || marksIn(after).length > 0)
    );
  };
  const [changed, ...others] = changesIn(accepted, request).filter((path) => !isRenewal(path));
  if (!changed || others.length > 0 || !isAtBound(trial, state, changed)) return;
  // Text that was never accepted in ASCII may come from a vocabulary that the document does not spell out.
  const text = valueAt(request, changed);
  if (typeof text === "string" && /[^ -~]/.test(text) && valueAt(accepted, changed) === undefined) return;
  check("request.valid", !isRefused || hasOwnReason(trial, changed), STATUS, A_SUCCESS);
}
