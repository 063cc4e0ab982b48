import { ARRAY, OBJECT } from "../../logic/kinds.js";
import type { Json } from "../../json/value.js";
import type { HttpParameter } from "../../schema/openapi/api.js";
import type { Sender } from "../../schema/openapi/forms.js";
import { variablesOf } from "../../schema/openapi/operation.js";
import { parameterText } from "../../schema/openapi/serialise.js";
import { code } from "../changes/place.js";
import { listOf, spellingOf } from "../changes/words.js";
import { and, not, sized, type Formula } from "../formula/formula.js";
import { holds } from "../formula/holds.js";
import { emptyValues, meaningAt, valueOf, type ExampleParts } from "./example.js";
import {
  AGES,
  both,
  capitalised,
  otherThan,
  type Age,
  type ApiChange,
  type OldAndNew,
  type Incompatibility,
  type OperationPair,
  type ValueSlot,
} from "./exchange.js";
import type { WireParameter } from "./load.js";
import { isCredential } from "./security.js";
import { RENAMED } from "./values.js";

/** A request or a response, in both versions. */
export interface MessagePair {
  exchange: OperationPair;
  sender: Sender;
  in: "request" | "response";
  /** `the request`, `the 200 response` */
  noun: string;
  /** The message of one version, with what is to be shown. */
  show(age: Age, shown?: ExampleParts): Json;
  /** Takes the values whose schemas are to be compared. */
  slots: ValueSlot[];
}

/** The media types say what these are. */
const SAID_ELSEWHERE = /^header (accept|content-type)$/;

function byWireName(
  { exchange }: MessagePair,
  parameters: OldAndNew<HttpParameter[]>,
  age: Age,
): Map<string, HttpParameter> {
  const variables = both((it) => variablesOf(exchange.endpoints[it].operation.path));
  function keyOf({ in: place, name }: HttpParameter): string {
    if (place === "path" && variables[0].length === variables[1].length) return `path ${variables[age].indexOf(name)}`;
    return `${place} ${place === "header" ? name.toLowerCase() : place === "querystring" ? "" : name}`;
  }
  return new Map(parameters[age].map((it) => [keyOf(it), it] as const).filter(([key]) => !SAID_ELSEWHERE.test(key)));
}

const kindOf = ({ in: place }: HttpParameter): string =>
  place === "header" || place === "cookie" ? place : `${place} parameter`;
const nounOf = (parameter: HttpParameter): string => `${kindOf(parameter)} ${code(parameter.name)}`;

/** The parameters of a request, or the headers of a response. */
export function compareParameters(message: MessagePair, parameters: OldAndNew<HttpParameter[]>): void {
  const { exchange, sender } = message;
  const named = both((age) => byWireName(message, parameters, age));
  const alone = both((age) => [...named[age]].filter(([key]) => !named[otherThan(age)].has(key)).map(([, it]) => it));
  const isRenamed = (old: HttpParameter, now: HttpParameter): boolean =>
    spellingOf(old.name) === spellingOf(now.name) ||
    (alone.every((it) => it.length === 1) && meaningAt(exchange, 0, old.schema) === meaningAt(exchange, 1, now.schema));

  for (const age of AGES)
    for (const parameter of alone[age]) {
      const other = otherThan(age);
      const lacking: Incompatibility = { sender, age: other, witness: () => message.show(other) };
      const isSent =
        parameter.in === "path" || (message.in === "request" && isCredential(exchange.endpoints[other], parameter));
      const effects: Incompatibility[] = parameter.required && !isSent ? [lacking] : [];
      if (
        alone[other].some((it) => (age === 0 ? isRenamed(parameter, it) : isRenamed(it, parameter))) &&
        !alone[other].some((it) => it.required)
      )
        effects.push({ sender, age, doubt: RENAMED });
      const what = `${parameter.required ? "required" : "optional"} ${nounOf(parameter)}`;
      const text = `${capitalised(message.noun)} ${age === 0 ? "no longer has the" : "has a new"} ${what}.`;
      exchange.report({ message: text, where: [age, parameter.at], effects, in: message.in });
    }
  for (const [key, now] of named[1]) if (named[0].has(key)) compareParameter(message, [named[0].get(key)!, now]);
}

function compareParameter(message: MessagePair, pair: OldAndNew<WireParameter>): void {
  const { exchange, sender } = message;
  const [old, now] = pair;
  const show = (age: Age, value?: Json): Json => message.show(age, { parameter: [pair[age], value] });
  const say = (predicate: string, effects: Incompatibility[] = [], kind?: ApiChange["kind"]): void =>
    exchange.report({ message: `The ${nounOf(now)} ${predicate}.`, where: [1, now.at], effects, kind, in: message.in });

  if (old.required !== now.required) {
    const age = old.required ? 1 : 0;
    say(`is ${now.required ? "now" : "no longer"} required`, [{ sender, age, witness: () => show(age) }]);
  }
  for (const age of AGES) {
    const { needs = [] } = pair[age];
    const sent = exchange.endpoints[age].operation.parameters.filter((it) => it.required).map(({ name }) => name);
    const missing = (pair[otherThan(age)].needs ?? []).filter((name) => ![...needs, ...sent].includes(name));
    const witness = (): Json => show(age, valueOf(exchange, age, pair[age], not(emptyValues())));
    if (missing.length > 0)
      say(`${age === 0 ? "now" : "no longer"} needs ${listOf(missing.map(code), "and")} beside it`, [
        { sender, age, witness },
      ]);
  }
  if (old.deprecated !== now.deprecated)
    say(now.deprecated ? "is deprecated" : "is no longer deprecated", [], now.deprecated ? "deprecated" : undefined);
  if (old.allowEmptyValue !== now.allowEmptyValue) {
    const age = old.allowEmptyValue ? 0 : 1;
    say(`may ${now.allowEmptyValue ? "now" : "no longer"} be sent empty`, [
      { sender, age, witness: () => show(age, "") },
    ]);
  }
  if (old.allowReserved !== now.allowReserved) {
    const doubt = "a reserved character that is not escaped may be read otherwise";
    say(`${now.allowReserved ? "now" : "no longer"} allows reserved characters`, [
      { sender, age: old.allowReserved ? 0 : 1, doubt },
    ]);
  }
  if (styleText(old) !== styleText(now)) {
    const effects = respellings(exchange, pair).map(([age, value]): Incompatibility => ({
      sender,
      age,
      witness: () => show(age, value),
    }));
    if (effects.length > 0) say(`is now written ${styleText(now)} (was ${styleText(old)})`, effects);
  }
  const asText = now.in === "path" ? "path" : pair.every(({ style }) => style === "deepObject") ? "form" : "text";
  const wire = pair.some(({ mediaType }) => mediaType !== undefined) ? "typed" : asText;
  const lead = `the ${kindOf(now)}`;
  message.slots.push({
    exchange,
    sender,
    in: message.in,
    holders: pair,
    name: now.name,
    lead,
    wire,
    messageWith: show,
  });
}

export function styleText({
  style,
  explode,
  mediaType,
}: Pick<HttpParameter, "style" | "explode" | "mediaType">): string {
  return mediaType === undefined
    ? `in the style ${code(style)}${explode ? ", exploded" : ""}`
    : `as ${code(mediaType)}`;
}

/** For each version, a value that it writes otherwise than the other does. Most styles differ only for lists and objects. */
export function respellings(exchange: OperationPair, pair: OldAndNew<HttpParameter>): [Age, Json][] {
  const full = not(emptyValues());
  const wishes: Formula[] = [and(full, sized(ARRAY, 2)), and(full, sized(OBJECT, 1)), full];
  return AGES.flatMap((age) => {
    const { name } = pair[age];
    const values = wishes.map((wish) => valueOf(exchange, age, pair[age], wish));
    const [was, is] = pair.map((it) => (value: Json) => parameterText({ ...it, name, allowReserved: false }, value));
    const value = values.find((it) => holds(meaningAt(exchange, age, pair[age].schema), it) && was!(it) !== is!(it));
    return value === undefined ? [] : [[age, value] as [Age, Json]];
  });
}
