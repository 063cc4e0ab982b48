/** Compares two versions of an HTTP API operation by operation, as a client meets them. */
import type { Api, HttpOperation } from "../../schema/openapi/api.js";
import type { Sender } from "../../schema/openapi/forms.js";
import { code } from "../changes/place.js";
import { listOf } from "../changes/words.js";
import type { Listing } from "../listing.js";
import type { SchemaPair } from "../subject.js";
import { compareAnnotations } from "./annotations.js";
import { compareRequestBodies } from "./bodies.js";
import { createCollector } from "./collect.js";
import { requestOf } from "./example.js";
import {
  AGES,
  both,
  type ApiChange,
  type OldAndNew,
  type Endpoint,
  type OperationPair,
  type ValueSlot,
} from "./exchange.js";
import { compareParameters, type MessagePair } from "./parameters.js";
import { compareResponses } from "./responses.js";
import { compareRoutes, paired, ROUTE_IDENTITIES, type Identity } from "./routes.js";
import { compareSecurity } from "./security.js";
import { compareValues } from "./values.js";

const BY_PATH: Identity = ({ method, path }) => [`${method} ${path}`];

const BY_ID: Identity = ({ operationId }) => (operationId === undefined ? [] : [operationId]);

export function compareApis(comparison: SchemaPair): Listing {
  const collector = createCollector(comparison);
  const slots: ValueSlot[] = [];

  function compareAll(
    endpoints: OldAndNew<Endpoint[]>,
    caller: Sender,
    labelOf: (operation: HttpOperation) => string,
    isServed = false,
  ): void {
    for (const pair of paired(endpoints, isServed ? ROUTE_IDENTITIES : [BY_PATH, BY_ID])) {
      const [old, now] = pair;
      const label = labelOf((now ?? old)!.operation);
      const report = (change: ApiChange): void => collector.add(label, change);
      if (!old || !now) report(loneChange(comparison, pair, label));
      else
        compareOne(
          {
            ...comparison,
            endpoints: [old, now],
            label,
            caller,
            callee: caller === "client" ? "server" : "client",
            report,
          },
          isServed,
        );
    }
  }

  function compareOne(exchange: OperationPair, isServed: boolean): void {
    const operations = both((age) => exchange.endpoints[age].operation);
    if (isServed) compareRoutes(exchange);
    compareLabels(exchange, operations, isServed);
    compareSecurity(exchange);
    const show: MessagePair["show"] = (age, shown) => requestOf(exchange, age, shown);
    const request = { exchange, sender: exchange.caller, in: "request", noun: "the request", show, slots } as const;
    compareParameters(
      request,
      both((age) => operations[age].parameters),
    );
    compareRequestBodies(
      request,
      both((age) => operations[age].body),
    );
    compareResponses(exchange, slots);
    const callbacks = both((age) =>
      operations[age].callbacks.map((operation) => ({ ...exchange.endpoints[age], operation })),
    );
    compareAll(callbacks, exchange.callee, ({ method, path }) => `${method} ${path} (callback of ${exchange.label})`);
  }

  const endpointsOf = (of: (api: Api) => HttpOperation[]): OldAndNew<Endpoint[]> =>
    both((age) => comparison.sides[age].apis.flatMap((api) => of(api).map((operation) => ({ api, operation }))));
  compareAll(
    endpointsOf((api) => api.operations),
    "client",
    ({ method, path }) => `${method} ${path}`,
    true,
  );
  compareAll(
    endpointsOf((api) => api.webhooks),
    "server",
    ({ method, path }) => `${method} ${path} (webhook)`,
  );
  compareValues(comparison, slots);
  compareAnnotations(comparison, slots);
  return collector.listing();
}

/** A client breaks when an operation that it calls, or a call that it waits for, is not there. */
function loneChange(comparison: SchemaPair, endpoints: OldAndNew<Endpoint | undefined>, label: string): ApiChange {
  const age = endpoints[0] ? 0 : 1;
  const { at, deprecated } = endpoints[age]!.operation;
  const message = `${code(label)}${age === 1 ? " is new" : deprecated ? ", which was deprecated, is removed" : " is removed"}.`;
  const effects = [{ sender: "client", age, witness: () => requestOf({ ...comparison, endpoints }, age) } as const];
  return { message, where: [age, at], effects, kind: age === 1 ? "added" : undefined };
}

/** What the documentation and generated clients show, and the wire mostly does not. */
function compareLabels(
  { report, label, caller }: OperationPair,
  [old, now]: OldAndNew<HttpOperation>,
  isServed: boolean,
): void {
  const say = (predicate: string, more: Partial<ApiChange> = {}): void =>
    report({ message: `${code(label)} ${predicate}.`, where: [1, now.at], ...more });
  const until = now.sunset === undefined ? "" : `, and may be gone from ${code(now.sunset)}`;
  if (now.deprecated && (!old.deprecated || old.sunset !== now.sunset))
    say(`is deprecated${until}`, { kind: "deprecated" });
  if (old.deprecated && !now.deprecated) say("is no longer deprecated");
  if (old.operationId !== undefined && old.operationId !== now.operationId)
    say(`is now called ${code(now.name)} in generated code (was ${code(old.name)})`);
  const gone = old.tags.filter((tag) => !now.tags.includes(tag));
  if (gone.length > 0) say(`is no longer tagged ${listOf(gone.map(code), "or")}`);
  if (!isServed && (old.method !== now.method || old.path !== now.path)) {
    const doubt = "the call may now go to another method or URL";
    say(`was ${code(`${old.method} ${old.path}`)}`, {
      effects: AGES.map((age) => ({ sender: caller, age, doubt })),
    });
  }
}
