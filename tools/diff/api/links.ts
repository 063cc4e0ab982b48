import { jsonText } from "../../json/text.js";
import { jsonEqual } from "../../json/value.js";
import type { HttpResponse, Link } from "../../schema/openapi/api.js";
import { code } from "../changes/place.js";
import { AGES, capitalised, otherThan, type Age, type OldAndNew } from "./exchange.js";
import type { MessagePair } from "./parameters.js";
import { shapeOf } from "./routes.js";

/** A link is not on the wire, but tells a client how to make its next request. */
export function compareLinks({ exchange, noun, sender }: MessagePair, responses: OldAndNew<HttpResponse>): void {
  function meaningOf(age: Age, { operation, parameters, requestBody }: Link): unknown {
    const target = exchange.endpoints[age].api.operations.find(({ name }) => name === operation);
    return [
      target ? `${target.method} ${shapeOf(target.path)}` : null,
      Object.values(parameters)
        .map((it) => jsonText(it))
        .sort(),
      requestBody ?? null,
    ];
  }
  const doubt = "a client that follows the link as it was may make a wrong request";
  for (const age of AGES)
    for (const link of responses[age].links) {
      const other = responses[otherThan(age)].links.find(({ name }) => name === link.name);
      if (other && (age === 0 || jsonEqual(meaningOf(0, other), meaningOf(1, link)))) continue;
      const verb = other ? "changes its" : age === 0 ? "no longer has the" : "has a new";
      exchange.report({
        message: `${capitalised(noun)} ${verb} link ${code(link.name)}.`,
        where: [age, link.at],
        effects: other ? AGES.map((it) => ({ sender, age: it, doubt })) : [],
        in: "response",
      });
    }
}
