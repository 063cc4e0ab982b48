import type { HttpResponse } from "../../schema/openapi/api.js";
import { listOf } from "../changes/words.js";
import { compareContent } from "./bodies.js";
import { responseOf } from "./example.js";
import {
  AGES,
  both,
  otherThan,
  type Age,
  type Incompatibility,
  type OperationPair,
  type ValueSlot,
} from "./exchange.js";
import { compareLinks } from "./links.js";
import { compareParameters, type MessagePair } from "./parameters.js";

const isSuccess = ({ status }: HttpResponse): boolean => /^[23]/.test(status);

/**
 * A caller takes an unknown error for an error, as HTTP tells it to, but cannot use an unknown success. `default`
 * describes errors, unless no success is described.
 */
function responseFor(response: HttpResponse, others: HttpResponse[]): HttpResponse | undefined {
  const statuses = [response.status, `${response.status[0]}XX`];
  if (!isSuccess(response) || !others.some(isSuccess)) statuses.push("default");
  return statuses.flatMap((status) => others.filter((it) => it.status === status))[0];
}

export function compareResponses(exchange: OperationPair, slots: ValueSlot[]): void {
  const sender = exchange.callee;
  const responses = both((age) => exchange.endpoints[age].operation.responses);
  const written = new Set(responses.flat().map(({ status }) => status));

  /** For a range, a code of it that neither version describes by itself. */
  function codeOf({ status }: HttpResponse): number {
    if (/^\d+$/.test(status)) return Number(status);
    const start = status === "default" ? (responses.flat().some(isSuccess) ? 500 : 200) : Number(status[0]) * 100;
    return Array.from({ length: 100 }, (_, offset) => start + offset).find((it) => !written.has(String(it))) ?? start;
  }

  const unknown = both((): HttpResponse[] => []);
  for (const age of AGES)
    for (const response of responses[age]) {
      const partner = responseFor(response, responses[otherThan(age)]);
      if (partner?.status !== response.status) unknown[age].push(response);
      if (!partner || (age === 0 && partner.status === response.status)) continue;
      const pair = age === 0 ? [response, partner] : [partner, response];
      // Of an error that only one version describes, only a body that both describe can be compared.
      if (
        partner.status !== response.status &&
        !isSuccess(response) &&
        pair.some(({ content }) => content.length === 0)
      )
        continue;
      const show: MessagePair["show"] = (of, shown) => responseOf(exchange, of, codeOf(response), pair[of], shown);
      const message = {
        exchange,
        sender,
        in: "response",
        noun: `the ${response.status} response`,
        show,
        slots,
      } as const;
      compareParameters(
        message,
        both((of) => pair[of]!.headers),
      );
      if (partner.status === response.status) compareLinks(message, [partner, response]);
      compareContent(
        message,
        both((of) => pair[of]!.content),
      );
    }

  function effectsOf(age: Age, response: HttpResponse): Incompatibility[] {
    const others = responses[otherThan(age)];
    const answering = (of: Age, it: HttpResponse): Incompatibility[] => [
      { sender, age: of, witness: () => responseOf(exchange, of, codeOf(it), it) },
    ];
    if (!isSuccess(response) || responseFor(response, others)) return [];
    if (others.length === 0)
      return [{ sender, age: otherThan(age), doubt: "one version describes no response at all" }];
    // With no success left, the other version can only answer with an error.
    return others.some(isSuccess) ? answering(age, response) : answering(otherThan(age), others[0]!);
  }
  const say = (message: string, age: Age, [first]: HttpResponse[], effects: Incompatibility[]): void =>
    exchange.report({ message, where: [age, first!.at], effects, in: "response" });
  const successes = both((age) => unknown[age].filter(isSuccess));
  const isReplaced = successes.every((it) => it.length > 0);
  if (isReplaced) {
    const [was, is] = successes.map((list) =>
      listOf(
        list.map(({ status }) => status),
        "or",
      ),
    );
    say(
      `The status of a success is now ${is} (was ${was}).`,
      1,
      successes[1],
      AGES.flatMap((age) => successes[age].flatMap((it) => effectsOf(age, it))),
    );
  }
  for (const age of AGES)
    for (const response of unknown[age].filter((it) => !isReplaced || !isSuccess(it)))
      say(
        age === 0 ? `The ${response.status} response is removed.` : `There is a new ${response.status} response.`,
        age,
        [response],
        effectsOf(age, response),
      );
}
