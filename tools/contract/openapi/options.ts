import { valueAt } from "../../json/value.js";
import type { HttpParameter } from "../../schema/openapi/api.js";
import { maskIn, namedIn } from "./named.js";
import type { Route } from "./route.js";
import type { Exchange } from "./trial.js";
import { hasWord, snake } from "./words.js";

const isContext = hasWord("version tenant org organization account workspace");
const isOfOneRequest = hasWord("request correlation trace nonce idempotency match signature timestamp date");
const isRehearsal = hasWord("dry_run dryrun validate_only preview simulate");

/** A parameter that says who is asking or of which API, such as a tenant. A case keeps it the same throughout. */
export const isFixed = (parameter: HttpParameter): boolean =>
  parameter.required &&
  parameter.in !== "path" &&
  !isOfOneRequest(parameter.name) &&
  (parameter.in !== "query" || isContext(parameter.name));

const isUnderstood = ({ operation, ifMatch, ifNoneMatch, idempotencyKey, mask }: Route, name: string): boolean =>
  [ifMatch, ifNoneMatch, idempotencyKey, mask].some((it) => it?.name === name) ||
  operation.parameters.some((it) => it.name === name && (isFixed(it) || (it.required && it.in === "header")));

/** The parameters of a request that may change what it does or shows, as `fields` or `dryRun` does. */
export const optionsIn = ({ route, request: { query, headers, cookies } }: Exchange): string[] =>
  Object.keys({ ...query, ...headers, ...cookies }).filter((name) => !isUnderstood(route, name));

/** Whether a write may have done less than it names. */
export function mayBePartial(exchange: Exchange): boolean {
  const { route, request } = exchange;
  const isOptional = (name: string): boolean =>
    !route.operation.parameters.some((it) => it.name === name && it.required);
  // A mask may reset a field that the body lacks, or name a part of one.
  const named = Object.keys(namedIn(route, request) ?? {}).map(snake);
  return (
    optionsIn(exchange).some(isOptional) ||
    maskIn(route, request)?.some((field) => !named.includes(field)) ||
    Object.keys(route.sent).some((it) => isRehearsal(it) && valueAt(request.body, [...route.sentAt, it]) === true)
  );
}
