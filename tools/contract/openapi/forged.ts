import { jsonText } from "../../json/text.js";
import { type Json, jsonEqual, type JsonObject } from "../../json/value.js";
import { reservedFields } from "./flaw.js";
import { marksIn, withoutMarks } from "./marks.js";
import { namedIn } from "./named.js";
import { proseOf, says, sentencesOf } from "./prose.js";
import type { Resource } from "./route.js";
import type { Shape } from "./shape.js";
import { fieldsOf, filtered, isSameId, type Item, itemsOf, type RestState } from "./state.js";
import type { Exchange, Trial } from "./trial.js";
import { isIdName } from "./words.js";

// The values that an item must not have after a write.

/** What a field starts as, if the last two items were made by requests like this one and agree in it. */
function usualStart({ service, route }: Trial, state: RestState, rest: JsonObject, field: string): Json | undefined {
  const resource = route.resource as Resource;
  const [one, other] = itemsOf(state, resource).slice(-2);
  const isAlike = (fields: JsonObject = {}): boolean =>
    withoutMarks(jsonText(filtered(fields, (it) => !reservedFields(service, route).includes(it)))) ===
    withoutMarks(jsonText(rest));
  const accepted = state.accepted[route.name];
  if (!one || !other || !accepted || resource.traitsOf(field).isRelative) return undefined;
  const [start, isSame] = [one[1].start[field], isAlike(namedIn(route, accepted))];
  return isSame && jsonEqual(start, other[1].start[field]) ? start : undefined;
}

/** Whether no server would arrive at a value by itself, as it would at a constant, an example or a currency. */
function isMadeUp({ const: only, enum: listed, examples }: Shape, field: string, value: Json): boolean {
  if (only !== undefined || listed || examples?.includes(value)) return false;
  if (typeof value !== "string") return typeof value === "number" && value > 9999;
  return marksIn(value).length > 0 || /^(a55a|2001-02-03)/.test(value) || (isIdName(field) && value.length > 8);
}

/** The values that a request gives to reserved fields, but for those that the server may arrive at by itself. */
export function forgedIn(trial: Trial, state: RestState, named: JsonObject, before?: Item): JsonObject {
  const { service, route, request } = trial;
  const reserved = reservedFields(service, route);
  const known = before ? fieldsOf(before) : {};
  const rest = filtered(named, (field) => !reserved.includes(field));
  const changesNothing = Object.keys(rest).every((field) => jsonEqual(rest[field], known[field]));
  return filtered(named, (field, value) => {
    if (!reserved.includes(field) || jsonEqual(value, known[field]) || isSameId(value, before?.id)) return false;
    if (Object.values(request.path ?? {}).some((id) => isSameId(id, value))) return false;
    const shape = service.shapes.of(route.resource?.fields[field]);
    if (isMadeUp(shape, field, value)) return true;
    // A number may count the writes.
    if (before && typeof value === "number" && value === Number(known[field]) + 1) return false;
    const usual = before
      ? changesNothing
        ? known[field]
        : undefined
      : (shape.default ?? usualStart(trial, state, rest, field));
    return usual !== undefined && !route.resource?.isActive && !jsonEqual(usual, value);
  });
}

const LEFT_OUT = /(left|leaves?) out|omit|absent|missing|not (given|sent|provided|included|named|supplied|present)/i;
const DROPPED = /remov|reset|clear|default|\bnull|drop|unset|discard|empt/i;

const stays = (text: string): boolean => says(text, LEFT_OUT, /\b(kept|keeps?|unchanged|except|stays?|retain)/i);

/** Whether the document says that the fields which a PUT leaves out do not stay. */
export function resetsOmitted({ service: { api, shapes }, route }: Exchange): boolean {
  const general = sentencesOf(api.description).filter((sentence) => /\bPUT\b/.test(sentence));
  const prose = [proseOf(route.operation), shapes.of(shapes.named(route.content?.schema)).description, ...general].join(
    ". ",
  );
  return route.role === "replace" && says(prose, LEFT_OUT, DROPPED) && !stays(prose);
}

/** The values that such a PUT drops. */
export function droppedBy(trial: Trial, named: JsonObject, before: Item): JsonObject {
  const {
    service: { shapes },
    route,
  } = trial;
  if (!resetsOmitted(trial)) return {};
  return filtered(before.written, (field, value) => {
    const { default: usual, enum: listed, description = "" } = shapes.of(route.sent[field]);
    const couldBeDefault =
      usual === undefined ? listed !== undefined || marksIn(value).length === 0 : jsonEqual(usual, value);
    return !!route.sent[field] && !Object.hasOwn(named, field) && !couldBeDefault && !stays(description);
  });
}
