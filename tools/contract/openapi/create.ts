import { jsonEqual } from "../../json/value.js";
import { withSideEffects } from "./effects.js";
import { withEtag } from "./etags.js";
import { forgedIn } from "./forged.js";
import { checkLocation } from "./location.js";
import { marksIn } from "./marks.js";
import { idempotencyTokenOf, namedIn, referencesIn } from "./named.js";
import { mayBePartial } from "./options.js";
import { proseOf, says } from "./prose.js";
import { documents, type Resource, type Route } from "./route.js";
import {
  agrees,
  fieldsOf,
  filtered,
  idOfNew,
  idPathIn,
  isSameId,
  type Item,
  keyOf,
  newItem,
  shownIn,
} from "./state.js";
import { parentsOfNew, type RestState, withItem } from "./state.js";
import { A_REFUSAL, described, STATUS, type Trial } from "./trial.js";
import { checkIssued, checkUnique } from "./unique.js";
import { checkView, isHeld, withSeen } from "./view.js";

const OTHER_BODY = /(different|another|other|changed) (request|body|payload|parameters|content)/i;

/** Whether the document says that an idempotency key is refused with another body. */
export function refusesReuse({ operation, idempotencyKey }: Route): boolean {
  const refusal = /\b4\d\d|refus|reject|fail|error|conflict/i;
  return (
    operation.responses.some(({ status, description }) => status[0] === "4" && says(description, OTHER_BODY, /key/i)) ||
    says(idempotencyKey?.description, OTHER_BODY, refusal) ||
    says(proseOf(operation), OTHER_BODY, refusal, /key/i)
  );
}

/** Whether a create that does not answer 201 may be giving an item that was there. */
export const mayHandBack = (route: Route): boolean =>
  documents(route, 201) ||
  says(proseOf(route.operation), /\b(exist(s|ing)?|already)\b/i, /return|reus|hand|\b200\b/i) ||
  /(get|find|create).?or.?(create|get|update)|upsert|ensure/i.test(`${route.name} ${route.operation.summary}`);

/** A new item, with what the reply to its create shows of it. */
function asShown(trial: Trial, item: Item): Item {
  const { route, reply } = trial;
  const resource = route.resource as Resource;
  const shown = shownIn(route, reply);
  checkView(trial, item, shown, ["body", ...route.shownAt], false);
  const start = shown ?? {};
  // The reply may be made before the server has worked the other fields out.
  const settled = filtered(start, (field, value) => value !== null && resource.writable.has(field));
  return withEtag(trial, withSeen(resource, { ...item, start }, settled));
}

export function afterCreate(trial: Trial, state: RestState): RestState {
  const { route, request, reply, check } = trial;
  const resource = route.resource as Resource;
  const [id, named = {}] = [idOfNew(route, request, reply), namedIn(route, request)];
  const references = referencesIn(trial, state);
  if (id === undefined) return { ...withSideEffects(trial, state, "", references), hasUntracked: true };
  const { [resource.path]: _own, ...parents } = parentsOfNew(route, request, reply);
  const key = keyOf(resource, parents, id);
  const idAt = idPathIn(route, reply) ?? STATUS;

  const token = idempotencyTokenOf(route, request);
  const first = token === undefined ? undefined : state.items[state.idempotent[token] ?? ""];
  if (first?.presence === "present" || first?.isAwaited) {
    check("create.idempotent", isSameId(first.id, id), idAt, first.id);
    const isSameBody = marksIn(named).every((mark) => first.marks.includes(mark));
    if (refusesReuse(route)) check("create.idempotent", isSameBody, STATUS, A_REFUSAL);
  }
  if (first && isSameId(first.id, id)) return state;

  const earlier = state.items[key];
  const isChosen = route.upserts || isSameId(named[resource.idField ?? ""], id);
  // A 200 may hand back, replace or add to the item that was there. A 201 says that it is new.
  const mayBeOld = reply.status !== 201 && (isChosen || mayHandBack(route));
  if (earlier?.presence === "present" && (mayBeOld || (reply.status !== 201 && agrees(named, fieldsOf(earlier))))) {
    const marks = [...earlier.marks, ...marksIn(named)];
    const unknown = { ...earlier, marks, written: {}, seen: {}, etag: undefined, lists: undefined, tags: [] };
    return withItem(withSideEffects(trial, state, key, references), key, unknown);
  }
  check("create.new-id", earlier?.presence !== "present", idAt, described("an id that no other item has"));
  if (reply.status !== 202 && !mayBePartial(trial)) checkUnique(trial, state, named);
  checkLocation(trial, id, parents);

  const values = filtered(
    named,
    (field, value) => resource.writable.has(field) && !!route.sent[field] && value !== null && field !== "id",
  );
  const made: Item = {
    ...newItem(resource, id, parents),
    values,
    // A server may fill in a default for an empty list, as it does for null.
    written: filtered(values, (field, value) => !jsonEqual(value, []) && isHeld(resource, field)),
    forged: forgedIn(trial, state, named),
    marks: marksIn(named),
    references,
  };
  const awaited: Item = { ...made, presence: "unsure", isAwaited: true, ...(mayBePartial(trial) && { written: {} }) };
  const item = reply.status === 202 || mayBePartial(trial) ? awaited : asShown(trial, made);
  checkIssued(trial, state, item);
  const next = { ...withItem(withSideEffects(trial, state, key, references), key, item), made: state.made + 1 };
  return token === undefined ? next : { ...next, idempotent: { ...next.idempotent, [token]: key } };
}
