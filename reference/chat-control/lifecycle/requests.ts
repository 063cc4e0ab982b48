import { refuse, type RulesFor } from "assay-contracts";
import type * as Chat from "../../../generated/chat-control/index.js";
import { OPERATIONS, READS } from "../decisions/common.js";
import { bytesOf, situationOf } from "../decisions/situation.js";
import { tableFor } from "../decisions/table.js";
import { digestOf } from "../digest.js";
import { byId, timeAt } from "../records.js";
import { type Admitted, effects, nextRequestId } from "./effects.js";
import { type Host, worldFor } from "./host.js";
import { moveItem } from "./queue.js";

/** Keeps an admitted request and its receipt, for retries and for dispatch. */
function remember(host: Host, now: number, { request, actor, grant }: Admitted, payload?: Chat.FrozenPayload): Host {
  const { target, command, connection } = request;
  const id = nextRequestId(host);
  const admitted: Chat.AdmittedRequest = {
    version: 2,
    kind: "request",
    id,
    clientRequest: request.id,
    connection,
    actor,
    grant: grant.id,
    grantRevision: grant.revision,
    target,
    command,
    operationDigest: digestOf({ target, command, payloadDigest: payload?.digest ?? null }),
    frozenPayload: payload?.id ?? null,
    admittedAt: timeAt(now),
  };
  const receipt: Chat.Receipt = {
    version: 2,
    kind: "receipt",
    id,
    request: id,
    target,
    state: command.operation === "prompt" ? "admitted" : "completed",
    revision: 1,
    reasonCode: null,
    event: null,
    createdAt: admitted.admittedAt,
  };
  return { ...host, requests: [...host.requests, admitted], receipts: [...host.receipts, receipt] };
}

export const submit = tableFor<Host, [Chat.ClientRequest], Chat.Submitted>({
  acts: OPERATIONS,
  situate: ({ state, now }, request) => situationOf(worldFor(state, now, request), request, "admission"),
  refused: (outcome) => ({ outcome }),
  admitted(context, outcome, situation) {
    const { state, now, reply } = context;
    const admitted = situation as Admitted;
    const [next, details] = effects[admitted.command.operation](state, admitted, context);
    const frozen = next.payloads[state.payloads.length];
    return reply({ outcome, ...details }, READS.includes(admitted.act) ? next : remember(next, now, admitted, frozen));
  },
});

const requestFor = (host: Host, item: string): Chat.AdmittedRequest | undefined =>
  byId(host.requests, byId(host.queue, item)?.request);

export const dispatch: RulesFor<Host, Chat.Implementation["dispatch"]> = [
  refuse("queue-race.unknown", "Only an item that was admitted can be dispatched.", ({ state, reply }, item) => {
    return !requestFor(state, item) && reply({ outcome: "refused:queue-race" });
  }),
  ...tableFor<Host, [string], Chat.Dispatched>({
    acts: ["dispatch"],
    situate({ state, now }, item) {
      const { clientRequest: id, connection, target, command } = requestFor(state, item) as Chat.AdmittedRequest;
      const request: Chat.ClientRequest = { version: 2, kind: "clientRequest", id, connection, target, command };
      return situationOf(worldFor(state, now, request), request, "dispatch");
    },
    refused: (outcome) => ({ outcome }),
    admitted({ state, reply }, outcome, situation) {
      const { item, payload } = situation as Admitted;
      const files = payload.uploads.map((upload) => ({
        filename: upload.filename,
        mimeType: upload.mimeType,
        dataBase64: bytesOf(state, upload).toString("base64"),
      }));
      const outbox: Chat.EngineInput[] = [...state.outbox, { kind: "prompt", subject: item.id, text: payload.text }];
      return reply({ outcome, text: payload.text, files }, moveItem({ ...state, outbox }, item, "dispatched"));
    },
  }),
];
