import type { Json } from "../../json/value.js";
import type { Content, RequestBody } from "../../schema/openapi/api.js";
import { code } from "../changes/place.js";
import { compareEncodings } from "./encodings.js";
import { requestOf } from "./example.js";
import {
  AGES,
  both,
  capitalised,
  otherThan,
  type Age,
  type OldAndNew,
  type Incompatibility,
  type ValueSlot,
} from "./exchange.js";
import { charsetOf, covering } from "./media-types.js";
import type { MessagePair } from "./parameters.js";

export function compareRequestBodies(message: MessagePair, bodies: OldAndNew<RequestBody | undefined>): void {
  const { exchange, sender } = message;
  const [old, now] = bodies;
  const say = (predicate: string, effects: Incompatibility[]): void =>
    exchange.report({
      message: `The request ${predicate}.`,
      where: now ? [1, now.at] : [0, old!.at],
      effects,
      in: "request",
    });
  const sending = (age: Age, content: Content | null): Incompatibility => ({
    sender,
    age,
    witness: () => message.show(age, { content }),
  });
  if (old && now) {
    if (old.required !== now.required)
      say(`body is ${now.required ? "now" : "no longer"} required`, [sending(old.required ? 1 : 0, null)]);
    return compareContent(message, [old.content, now.content]);
  }
  // A client ignores a body that it did not expect, in a callback as in a response.
  if (sender === "server") return compareContent(message, [old?.content ?? [], now?.content ?? []]);
  const age = old ? 0 : 1;
  const body = bodies[age];
  if (!body) return;
  const effects = [sending(age, body.content[0]!), ...(body.required ? [sending(otherThan(age), null)] : [])];
  say(old ? "no longer has a body" : `has a new ${body.required ? "required" : "optional"} body`, effects);
}

/** The caller chooses the media type of both messages: with Content-Type, and with Accept. */
export function compareContent(message: MessagePair, contents: OldAndNew<Content[]>): void {
  const { exchange, sender } = message;
  const noun = capitalised(message.noun);
  if (contents.some((it) => it.length === 0)) {
    const age = contents[0].length === 0 ? 0 : 1;
    const [described] = contents[otherThan(age)];
    if (!described) return;
    const effects = [{ sender, age, witness: () => message.show(age) } as const];
    const text = `${noun} ${age === 1 ? "no longer has" : "now has"} a body.`;
    return exchange.report({ message: text, where: [otherThan(age), described.at], effects, in: message.in });
  }

  const pairs: OldAndNew<Content>[] = [];
  for (const age of AGES)
    for (const content of contents[age]) {
      const others = contents[otherThan(age)];
      const partner = covering(content.mediaType, others);
      const pair = partner && (age === 0 ? ([content, partner] as const) : ([partner, content] as const));
      if (pair && !pairs.some(([old, now]) => old === pair[0] && now === pair[1])) pairs.push(pair);
      // A caller that asked for a range is content with any type of it.
      if (partner || (message.in === "response" && others.some((it) => covering(it.mediaType, [content])))) continue;
      const witness = (): Json =>
        message.in === "request"
          ? message.show(age, { content })
          : requestOf(exchange, age, { accept: content.mediaType });
      const text = `${noun} body may ${age === 0 ? "no longer" : "now also"} be ${code(content.mediaType)}.`;
      exchange.report({
        message: text,
        where: [age, content.at],
        effects: [{ sender: exchange.caller, age, witness }],
        in: message.in,
      });
    }
  for (const pair of pairs) comparePair(message, pair);
}

function comparePair(message: MessagePair, pair: OldAndNew<Content>): void {
  const { exchange, sender } = message;
  const specific = pair.find(({ mediaType }) => !mediaType.includes("*")) ?? pair[0];
  const show = (age: Age, body: Json): Json =>
    message.show(age, { content: { ...pair[age], mediaType: specific.mediaType }, body });
  const wire = wireOf(specific.mediaType);
  const slot = { exchange, sender, in: message.in, messageWith: show };
  message.slots.push({ ...slot, holders: pair, name: message.in, wire });
  if (pair.some(({ itemSchema }) => itemSchema !== undefined)) {
    const holders = both((age) => ({ at: pair[age].at, schema: pair[age].itemSchema }));
    message.slots.push({ ...slot, holders, name: `${message.in}[]`, wire: "typed" });
  }
  if (wire === "form") compareEncodings(message, pair, show);
  const [was, is] = pair.map(({ mediaType }) => charsetOf(mediaType));
  if (was !== is)
    exchange.report({
      message: `${capitalised(message.noun)} body now has the charset ${code(is!)} (was ${code(was!)}).`,
      where: [1, pair[1].at],
      effects: AGES.map((age) => ({ sender, age, doubt: "text outside ASCII may be read otherwise" })),
      in: message.in,
    });
}

function wireOf(mediaType: string): ValueSlot["wire"] {
  if (/form-(data|urlencoded)/i.test(mediaType)) return "form";
  if (/[/+]xml\b/i.test(mediaType)) return "xml";
  // Bytes are bytes, whether or not a schema says `type: string, format: binary`.
  return /json|yaml|multipart|\*/i.test(mediaType) ? "typed" : "text";
}
