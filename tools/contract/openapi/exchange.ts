import { jsonText } from "../../json/text.js";
import { childOf, type Json, type Path, valueAt } from "../../json/value.js";
import { partsOf } from "../../json/walk.js";
import { isJsonType } from "../../schema/openapi/messages.js";
import { contentFor, responseFor } from "./content.js";
import { contentOf, fromText, issueOf } from "./flaw.js";
import { marksIn } from "./marks.js";
import { isSuccess } from "./message.js";
import { documents } from "./route.js";
import { A_REFUSAL, described, STATUS, type Trial } from "./trial.js";

// The rules that one request and its response are enough to judge.

/** Statuses that say the same thing. Few documents list those that HTTP itself supplies, so one that lists none of a group has them all. */
const KINDRED = [[400, 422], [401, 403], [404, 410], [412], [304], [413, 414, 431], [428], [429]];

/** The marks of the `writeOnly` values in a request. */
export function secretsIn({ service: { shapes }, route, request }: Trial): string[] {
  const schema = shapes.named(contentOf(route, request)?.schema);
  return partsOf(request.body).flatMap(({ path, value }) =>
    shapes.of(shapes.at(schema, path)).writeOnly ? marksIn(value) : [],
  );
}

function checkSecrets({ reply, check }: Trial, secrets: readonly string[]): void {
  if (secrets.length === 0) return;
  const isIn = (value: unknown): boolean => secrets.some((secret) => String(value).includes(secret));
  const leak = isIn(jsonText(reply)) && partsOf(reply).find(({ value }) => typeof value === "string" && isIn(value));
  check("response.write-only", !leak, leak ? leak.path : [], undefined);
}

function checkResponse({ service: { shapes }, route, request, reply, check }: Trial): void {
  const { operation } = route;
  const { status, headers, body } = reply;
  const response = responseFor(operation, status);
  // HTTP has these for a request without valid credentials, so a security requirement documents them.
  const isChallenge = (status === 401 || status === 403) && route.isSecured && request.credentials !== undefined;
  // A framework refuses what it cannot parse before the service sees it.
  const isUnread = request.brokenBody !== undefined && status === 400;
  // And it has 415 for a body that is missing, or of a type that the operation does not take.
  const isUnsupported =
    status === 415 && !!operation.body && (request.body === undefined || !contentOf(route, request));
  const isImplied =
    isUnsupported ||
    isChallenge ||
    isUnread ||
    KINDRED.some((group) => group.includes(status) && !documents(route, ...group));
  const listed = (): symbol => described(operation.responses.map((each) => each.status).join(" or "));
  const isKnown = response !== undefined || isImplied || operation.responses.length === 0;
  check("response.status", isKnown, STATUS, isKnown || listed());
  if (!response) return;

  for (const { name, required, schema: key } of response.headers) {
    const [value, schema] = [childOf(headers, name.toLowerCase()) as string | undefined, shapes.named(key)];
    const { type, format } = shapes.of(schema);
    // A header's date is in HTTP's own format, whatever its schema says.
    const isPlain =
      type !== "array" && type !== "object" && format !== "date-time" && !/^(location|set-cookie)$/i.test(name);
    const fits = value === undefined ? !required : !isPlain || !shapes.rejects(schema, fromText(shapes, schema, value));
    check(
      "response.headers",
      fits,
      ["headers", name.toLowerCase()],
      fits || described("a value that its schema accepts"),
    );
  }

  if (response.content.length === 0 || operation.method === "HEAD" || status === 204 || status === 304) return;
  if (body === undefined) {
    const isDue =
      response.status !== "default" && response.content.every((it) => it.schema && isJsonType(it.mediaType));
    return void check("response.body", !isDue, ["body"], described("a body"));
  }
  const content = contentFor(response.content, headers["content-type"]);
  const types = content ?? described(response.content.map(({ mediaType }) => mediaType).join(" or "));
  check("response.media-type", content !== undefined, ["headers", "content-type"], types);
  if (!content?.schema || !isJsonType(headers["content-type"] ?? "")) return;
  if (!check("response.body", !reply.unparsed, ["body"], described("JSON"))) return;
  const schema = shapes.named(content.schema);
  if (shapes.of(schema).unassertedFormat === "binary" || !shapes.rejects(schema, body)) return;
  const { path, message } = issueOf(shapes, content.schema, body as Json);
  const isHidden = shapes.at(schema, path) === false && valueAt(body, path) !== undefined;
  if (isHidden) check("response.write-only", false, ["body", ...path], undefined);
  const words = message.startsWith("expected ")
    ? message.slice(9).replace(/, found .*/s, "")
    : `what its schema says (${message})`;
  if (!isHidden) check("response.body", false, ["body", ...path], described(words));
}

const FORGIVES =
  /clamp|\bcap(ped|s)?\b|coerced|reduced|treated as|ignored|falls? back|case.?insensitive|(any|either) case|before (it is )?(valid|check)/i;

/** Whether the document says that the service puts right what is wrong with a request. */
function isForgiven({ service: { shapes }, route, request }: Trial, [place, name]: Path): boolean {
  // Many servers read a body whatever its type, and only some promise not to.
  if (place === "mediaType") return !documents(route, 415);
  const key = contentOf(route, request)?.schema;
  if (place === "body" && key !== undefined && request.body !== undefined) {
    const { path } = issueOf(shapes, key, request.body);
    return path.length > 0 && FORGIVES.test(shapes.of(shapes.at(shapes.named(key), path)).description ?? "");
  }
  return FORGIVES.test(route.operation.parameters.find((it) => it.name === name)?.description ?? "");
}

/** `secrets` are the marks of the `writeOnly` values that have been sent. */
export function checkExchange(trial: Trial, secrets: readonly string[]): void {
  const { route, request, reply, flaw, check } = trial;
  check("response.no-server-error", reply.status < 500, STATUS, described("a status below 500"));
  if (request.credentials && route.isSecured)
    check("request.credentials", !isSuccess(reply), STATUS, described("401 or 403"));
  else if (flaw) check("request.invalid", !isSuccess(reply) || isForgiven(trial, flaw), STATUS, A_REFUSAL);
  checkSecrets(trial, secrets);
  checkResponse(trial);
}
