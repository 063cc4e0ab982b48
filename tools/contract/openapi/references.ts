import { memoised } from "../../json/memo.js";
import type { Schema } from "../../schema/bundle.js";
import { mentions } from "./prose.js";
import { type Resource, type Route, routeFor, type Service } from "./route.js";
import type { Shapes } from "./shape.js";
import { isIdName, singular, snake } from "./words.js";

/** A pattern such as `^cus_[a-z0-9]+$`, which only the ids of one resource have. */
const PREFIXED = /^\^[a-z]{2,}[_-]/i;

/** Tells from a field's name, description and pattern whose ids it holds. */
export function referencesAmong(shapes: Shapes, resources: readonly Resource[]): Service["referredBy"] {
  const sources = resources.filter((it) => it.idField && (it.creators.length > 0 || routeFor(it, "list")));
  sources.sort((a, b) => b.noun.length - a.noun.length || a.scope.length - b.scope.length);
  const keyWordOf = ({ noun, idField = "" }: Resource): string => snake(idField).replace(`${noun}_`, "");

  function referredBy(name: string, schema: Schema, route: Route): Resource | undefined {
    const { type, enum: listed, pattern = "", description = "" } = shapes.of(schema);
    if (listed || !/^(string|integer)$/.test(type ?? "")) return undefined;
    const word = singular(name);
    const named = sources.find((it) => `_${word}`.endsWith(`_${it.noun}_${keyWordOf(it)}`));
    if (named) {
      const isOwnId = named === route.resource && word === `${named.noun}_${snake(named.idField ?? "")}`;
      return isOwnId && (route.sent[name] !== undefined || singular(String(route.sentAt[0])) === named.noun)
        ? undefined
        : named;
    }
    const others = sources.filter((it) => it !== route.resource);
    const keyed = others.find(({ noun, idField }) => word === noun || (word === idField && /^(sku|isbn)$/.test(word)));
    if (keyed || /^u?u?id$/.test(word)) return keyed;
    if (word.startsWith("parent_") && isIdName(name)) return sources.find((it) => it === route.resource);
    const isDescribed = (it: Resource): boolean => {
      const [key, noun] = [`(id|identifier|${keyWordOf(it)})s?`, `${it.noun}(e?s)?`];
      return new RegExp(`_${key}_of_([a-z]+_){0,3}${noun}_|_${noun}_${key}_`).test(`_${snake(description)}_`);
    };
    const hasPattern = ({ fields, idField = "" }: Resource): boolean =>
      PREFIXED.test(pattern) && shapes.of(fields[idField]).pattern === pattern;
    const told = others.find((it) => it.noun !== route.resource?.noun && (isDescribed(it) || hasPattern(it)));
    if (!isIdName(name)) return name === route.resource?.idField ? undefined : told;
    const isPerson = /^(owner|author|assignee|creator)_/.test(word);
    return (
      told ??
      sources.find(({ noun }) => mentions(description, noun) && noun !== route.resource?.noun) ??
      others.find(({ noun }) => isPerson && /^(user|member|account)$/.test(noun))
    );
  }

  const known = memoised((route: Route) =>
    memoised((schema: Schema) => memoised((name: string) => referredBy(name, schema, route) ?? null)),
  );
  return (name, schema, route) => known(route)(schema)(name) ?? undefined;
}
