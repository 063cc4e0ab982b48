import { childOf, type Json, type JsonObject } from "../../json/value.js";
import { isSuccess, valueOf } from "./message.js";
import { documents, type Resource } from "./route.js";
import { agrees, fieldsOf, filtered, folded, type Item, shownIn } from "./state.js";
import { A_SUCCESS, described, STATUS, type Trial } from "./trial.js";
import { hasWord, isSecret } from "./words.js";

/** No item ever has this one. */
export const MADE_UP_TAG = '"assay-made-up"';

const isAddress = hasWord("url link");

/** The fields that an ETag must follow. A weak one may leave out what the server works out, such as a count. */
function taggedFields({ route }: Trial, item: Item, tag: unknown): JsonObject {
  const { fields, writable } = route.resource as Resource;
  const isWeak = String(tag).startsWith("W/");
  return filtered(fieldsOf(item), (it) => !!fields[it] && !isSecret(it) && (writable.has(it) || !isWeak));
}

const areAlike = (a: unknown, b: unknown): boolean => agrees(folded(a), folded(b)) || agrees(folded(b), folded(a));

/** Whether an ETag is one that the item had with other content. */
function isStale(trial: Trial, item: Item, tag: unknown): boolean {
  const earlier = item.tags.filter(([each]) => each === tag);
  if (earlier.length === 0) return tag === MADE_UP_TAG;
  const now = Object.entries(taggedFields(trial, item, tag));
  const differs = (then: JsonObject): boolean =>
    now.some(([field, value]) => Object.hasOwn(then, field) && !areAlike(value, then[field]));
  return earlier.some(([, then]) => differs(then));
}

/** Whether an item may get a new ETag with no write. */
const drifts = ({ isActive, fields, writable, traitsOf }: Resource): boolean =>
  isActive || Object.keys(fields).some((it) => !writable.has(it) && !isAddress(it) && traitsOf(it).isVolatile);

export function checkConditions(trial: Trial, item: Item): void {
  const { route, request, reply, check } = trial;
  const [match, noneMatch] = [valueOf(request, route.ifMatch), valueOf(request, route.ifNoneMatch)];
  const isCurrent = (tag: Json | undefined): boolean =>
    tag !== undefined && tag === item.etag && !drifts(route.resource as Resource);
  if (match === undefined && route.needsIfMatch) check("etag.if-match", !isSuccess(reply), STATUS, 428);
  else if (isStale(trial, item, match)) check("etag.if-match", !isSuccess(reply), STATUS, 412);
  else if (isCurrent(match) && !String(match).startsWith("W/"))
    check("etag.if-match", reply.status !== 412, STATUS, A_SUCCESS);
  if (route.role !== "read") {
    if (noneMatch === "*") check("create.unique", !isSuccess(reply), STATUS, 412);
  } else if (isStale(trial, item, noneMatch)) check("etag.if-none-match", reply.status !== 304, STATUS, 200);
  else if (isCurrent(noneMatch) && documents(route, 304))
    check("etag.if-none-match", reply.status !== 200, STATUS, 304);
}

/** Checks the ETag of a reply, and gives the item with it. */
export function withEtag(trial: Trial, item: Item): Item {
  const { route, reply, check } = trial;
  const resource = route.resource as Resource;
  const { etag } = reply.headers;
  if (etag === undefined) return item;
  const [at, wasOthers] = [["headers", "etag"], isStale(trial, item, etag)];
  if (etag === item.etag && !wasOthers) return item;
  // A weak tag may stay through a change that the server thinks small.
  const mayStay = etag.startsWith("W/") && !resource.routes.some((it) => it.ifMatch ?? it.ifNoneMatch);
  check("etag.follows-content", !wasOthers || mayStay, at, described("a new ETag"));
  if (item.etag !== undefined && etag !== item.etag) check("etag.follows-content", drifts(resource), at, item.etag);
  // A value that the reply shows otherwise, as it may where its schema differs, says nothing of the content.
  const shown = shownIn(route, reply);
  const content = filtered(taggedFields(trial, item, etag), (field, it) => areAlike(it, childOf(shown, field) ?? it));
  return {
    ...item,
    etag: route.role === "read" ? etag : undefined,
    tags: [...item.tags, [etag, content]],
  };
}
