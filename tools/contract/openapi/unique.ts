import { type Json, jsonEqual, type JsonObject } from "../../json/value.js";
import { responseFor } from "./content.js";
import { mentions, proseOf, sentencesOf } from "./prose.js";
import { documents, type Resource, type Route, type Service, type UniqueKey } from "./route.js";
import type { Shapes } from "./shape.js";
import { filtered, isSameId, type Item, itemsOf, keyOf, parentsIn, placeOf, type RestState } from "./state.js";
import { described, type Exchange, STATUS, type Trial } from "./trial.js";
import { isIdName } from "./words.js";

const UNIQUE = /(?<!not |not be |non-|necessarily )\bunique|no two/i;
const TAKEN = /unique|taken|exists|duplicate|in use|already|another \w+ has/i;
/** The promise then holds only of items in some state. */
const CONDITIONAL = /\bactive|\bopen\b|unless|except|\bwhile|should|overlap/i;

/** What the document calls unique: in the descriptions of the fields, of the create, or of its 409. */
export function uniqueKeysOf(shapes: Shapes, creator: Route, routes: readonly Route[]): UniqueKey[] {
  const { operation, sent } = creator;
  const fields = Object.keys(sent).filter((field) => sent[field]);
  const isPlain = (field: string): boolean => {
    const { type, enum: listed } = shapes.of(sent[field]);
    return (type === "string" || type === "integer") && !listed;
  };
  function keysIn(sentence: string, owner?: string, mayPart = true): UniqueKey[] {
    const named = fields.filter((field) => field === owner || mentions(sentence, field));
    const areApart =
      mayPart && !owner && /\b(or|each|both)\b/.test(sentence) && !/\b(within|per|for|in (a|the|its))\b/.test(sentence);
    const ignoresCase = /case.?insensitive|(ignoring|regardless of|without regard to) (letter )?case/i.test(sentence);
    const groups = CONDITIONAL.test(sentence) ? [] : areApart ? named.map((field) => [field]) : [named];
    return groups.filter((group) => group.some(isPlain)).map((group) => ({ fields: group, ignoresCase }));
  }
  // "The unique name of the owner" is said of the owner.
  const isOfAnother = (sentence: string): boolean =>
    /unique (id|identifier)\b/i.test(sentence) ||
    (/unique \w+ (of|for)\b/i.test(sentence) && !mentions(sentence, creator.resource?.noun ?? ""));
  const saidIn = (text?: string): string[] =>
    sentencesOf(text).filter((sentence) => UNIQUE.test(sentence) && !isOfAnother(sentence));

  const conflict = documents(creator, 409) ? responseFor(operation, 409) : undefined;
  // A response that several resources share may give causes that only some of them have.
  const isShared = routes.some(
    (it) =>
      it.role === "create" && it.resource !== creator.resource && responseFor(it.operation, 409)?.at === conflict?.at,
  );
  const causes = conflict?.description?.split(/, or |; |\. /) ?? [];
  const stated = [
    ...fields.flatMap((field) => saidIn(shapes.of(sent[field]).description).flatMap((it) => keysIn(it, field))),
    ...saidIn(proseOf(operation)).flatMap((sentence) => keysIn(sentence)),
  ];
  const implied = causes
    .filter((cause) => TAKEN.test(cause) && !/idempoten/i.test(cause) && !(isShared && causes.length > 1))
    .flatMap((cause) => keysIn(cause, undefined, !isShared));
  // "The name is taken" is short for "unique within its region".
  const keys = [...stated, ...implied.filter((it) => !stated.some((key) => key.fields.includes(it.fields[0] ?? "")))];
  const isCovered = (key: UniqueKey, i: number): boolean =>
    keys.some(
      (other, j) =>
        key.fields.every((it) => other.fields.includes(it)) && (other.fields.length > key.fields.length || j < i),
    );
  return keys.filter((key, i) => !isCovered(key, i));
}

/** The fields that name another item. A value may need to be unique only among the items that agree in them. */
export const referenceFields = (service: Service, route: Route): string[] =>
  Object.entries(route.resource?.creators[0]?.sent ?? route.sent).flatMap(([field, schema]) =>
    field !== route.resource?.idField && (isIdName(field) || service.referredBy(field, schema, route)) ? [field] : [],
  );

/** The key of another item under the same parent that has the values which a write gives to one of `keys`. */
export function twinOf(
  { service, route, request }: Exchange,
  state: RestState,
  named: JsonObject,
  keys: readonly UniqueKey[] = route.resource?.unique ?? [],
): string | undefined {
  const resource = route.resource as Resource;
  const ids = parentsIn(route, request);
  const self = route.role === "create" ? undefined : state.items[keyOf(resource, ids)];
  const taken = filtered(named, (field) => !!route.sent[field]);
  const [parents, values] = [self?.parents ?? ids, { ...self?.written, ...taken }];
  const touched = keys.filter(({ fields }) => fields.some((field) => Object.hasOwn(taken, field)));
  if (touched.length === 0) return undefined;
  const references = referenceFields(service, route);
  const shares = ({ written }: Item, { fields, ignoresCase }: UniqueKey): boolean => {
    const folded = (value?: Json): unknown => (ignoresCase && typeof value === "string" ? value.toLowerCase() : value);
    return fields.every((it) => (values[it] ?? "") !== "" && jsonEqual(folded(written[it]), folded(values[it])));
  };
  const isTwin = (item: Item): boolean =>
    item !== self &&
    item.presence === "present" &&
    Object.keys(item.parents).every((path) => path === resource.path || isSameId(item.parents[path], parents[path])) &&
    references.every((field) => jsonEqual(item.values[field], { ...self?.values, ...named }[field])) &&
    touched.some((key) => shares(item, key));
  return itemsOf(state, resource).find(([, item]) => isTwin(item))?.[0];
}

/** All that a request names, as one key. */
export const wholeKey = (named: JsonObject): UniqueKey[] => [{ fields: Object.keys(named), ignoresCase: false }];

export function checkUnique(trial: Trial, state: RestState, named: JsonObject): void {
  const { unique } = trial.route.resource as Resource;
  const keys = unique.length === 0 && state.exclusive.includes(trial.route.name) ? wholeKey(named) : unique;
  if (keys.length > 0) trial.check("create.unique", twinOf(trial, state, named, keys) === undefined, STATUS, 409);
}

/** Whether the server gives each new item a value of its own in this field, such as a number. */
export function isIssued({ shapes }: Service, { fields, writable }: Resource, field: string): boolean {
  const { description = "" } = shapes.of(fields[field]);
  const isSaid = /(?<!not )\bunique\b(?! (id|\w+ of))|no two|never (re-?used|repeat)/i.test(description);
  return isSaid && !writable.has(field) && !isIdName(field);
}

export function checkIssued({ service, route, check }: Trial, state: RestState, item: Item): void {
  const resource = route.resource as Resource;
  for (const [field, value] of Object.entries(item.start)) {
    if (typeof value === "object" || !isIssued(service, resource, field)) continue;
    const isTwin = ({ presence, parents, references, start }: Item): boolean =>
      presence === "present" && jsonEqual([parents, references, start[field]], [item.parents, item.references, value]);
    const at = placeOf(route, ["body", ...route.shownAt], field);
    check(
      "create.new-id",
      !itemsOf(state, resource).some(([, it]) => isTwin(it)),
      at,
      described("a value that no other item has"),
    );
  }
}
