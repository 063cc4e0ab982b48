/** How the fields of a form or a multipart body are written. */
import { ARRAY, OBJECT } from "../../logic/kinds.js";
import type { Json } from "../../json/value.js";
import type { Content, Encoding, Serialisation } from "../../schema/openapi/api.js";
import { conjunctsOf } from "../../schema/parts.js";
import { code } from "../changes/place.js";
import { and, at, or, sized } from "../formula/formula.js";
import { meaningAt } from "./example.js";
import {
  AGES,
  both,
  otherThan,
  type Age,
  type OldAndNew,
  type Incompatibility,
  type OperationPair,
} from "./exchange.js";
import { covering, plain } from "./media-types.js";
import { styleText, type MessagePair } from "./parameters.js";

const EXPLODED_FORM: Serialisation = { style: "form", explode: true, allowReserved: false };

/** The media type of a part whose document names none. */
function defaultTypeOf({ sides }: OperationPair, age: Age, { schema: key = "" }: Content, field: string): string {
  const { definitions } = sides[age].bundle;
  const parts = conjunctsOf(definitions[key], definitions)
    .flatMap(({ properties = {} }) => (Object.hasOwn(properties, field) ? [properties[field]] : []))
    .flatMap((it) => conjunctsOf(it, definitions))
    .flatMap((it) => (it.type?.includes("array") ? conjunctsOf(it.items, definitions) : [it]));
  if (parts.some(({ type }) => type?.includes("object"))) return "application/json";
  const isBytes = parts.some((it) => it.unassertedFormat === "binary" || it.encoding?.contentEncoding);
  return isBytes || parts.every(({ type }) => !type) ? "application/octet-stream" : "text/plain";
}

export function compareEncodings(
  message: MessagePair,
  pair: OldAndNew<Content>,
  show: (age: Age, body: Json) => Json,
): void {
  const { exchange, sender } = message;
  for (const field of new Set(pair.flatMap(({ encoding }) => Object.keys(encoding)))) {
    const encodings = both((age): Encoding => {
      return Object.hasOwn(pair[age].encoding, field) ? pair[age].encoding[field]! : { headers: [] };
    });
    const say = (predicate: string, effects: Incompatibility[]): void =>
      exchange.report({
        message: `The field ${code(field)} ${predicate}.`,
        where: [1, pair[1].at],
        effects,
        in: message.in,
      });
    const doubting = (doubt: string, isInDoubt: (age: Age, other: Age) => boolean): Incompatibility[] =>
      AGES.filter((age) => isInDoubt(age, otherThan(age))).map((age) => ({ sender, age, doubt }));

    const types = both((age) =>
      plain(encodings[age].contentType ?? defaultTypeOf(exchange, age, pair[age], field)).split(","),
    );
    const refusals = doubting("a part of the other type may be refused", (age, other) => {
      const accepted = types[other].map((mediaType) => ({ mediaType }));
      return types[age].some((type) => !covering(type, accepted));
    });
    if (refusals.length > 0)
      say(`is now sent as ${code(types[1].join(", "))} (was ${code(types[0].join(", "))})`, refusals);

    const misfits = doubting("a part's header may be missing or refused", (age, other) =>
      encodings[other].headers.some((asked) => {
        const sent = encodings[age].headers.find(({ name }) => name.toLowerCase() === asked.name.toLowerCase());
        if (asked.required && !sent?.required) return true;
        return sent && meaningAt(exchange, age, sent.schema) !== meaningAt(exchange, other, asked.schema);
      }),
    );
    if (misfits.length > 0) say("has other headers", misfits);

    const [was, is] = encodings.map((it) => styleText(it.serialisation ?? EXPLODED_FORM));
    const several = at(field, or(sized(ARRAY, 2), sized(OBJECT, 1)));
    const effects = (was === is ? [] : AGES).flatMap((age): Incompatibility[] => {
      const solution = exchange.solve(and(meaningAt(exchange, age, pair[age].schema), several));
      return solution.is === "found" ? [{ sender, age, witness: () => show(age, solution.value) }] : [];
    });
    if (effects.length > 0) say(`is now written ${is} (was ${was})`, effects);
  }
}
