import type { RulesFor } from "assay-contracts";
import type { Client, Connection, Grant, Implementation } from "../../../generated/chat-control/index.js";
import { amend, byId, timeAt } from "../records.js";
import { done, refusedIf } from "./action.js";
import { type Host, UNSEEN, withBinding } from "./host.js";
import { beginStop } from "./stops.js";

/** A client's grant and channel take the id of its connection. */
function withClient(host: Host, now: number, client: Client): Host {
  const { connection: id, actor, scope, capabilities, transport, lifetime } = client;
  const grant: Grant = {
    version: 2,
    kind: "grant",
    id,
    revision: UNSEEN,
    actor,
    scope,
    capabilities,
    state: "active",
    expiresAt: timeAt(now + lifetime),
  };
  const connection: Connection = {
    version: 2,
    kind: "connection",
    id,
    actor,
    grant: id,
    grantRevision: grant.revision,
    authenticatedChannelRef: id,
    conversation: scope.conversation,
    mode: "observer",
    transport,
    state: "connected",
    generation: 1,
    createdAt: timeAt(now),
  };
  return {
    ...host,
    grants: [...host.grants, grant],
    connections: [...host.connections, connection],
    authenticatedChannels: [...host.authenticatedChannels, id],
  };
}

const isGone = (host: Host, id: string): boolean => (byId(host.connections, id)?.state ?? "revoked") === "revoked";

function revoked(host: Host, id: string): Host {
  const connections = amend(host.connections, id, { state: "revoked", mode: "observer" });
  const next = { ...host, connections, grants: amend(host.grants, id, { state: "revoked" }) };
  const { binding } = host;
  return binding?.controllerConnection === id ? withBinding(next, { ...binding, controllerConnection: null }) : next;
}

export const connect: RulesFor<Host, Implementation["connect"]> = [
  refusedIf("connect.channel", "A connection's id is used once.", (host, client) =>
    byId(host.connections, client.connection),
  ),
  done("connect.connected", "A client connects as an observer, in generation 1.", ({ state, now }, client) =>
    withClient(state, now, client),
  ),
];

export const disconnect: RulesFor<Host, Implementation["disconnect"]> = [
  refusedIf(
    "disconnect.channel",
    "Only a connection that is connected can leave.",
    (host, id) => byId(host.connections, id)?.state !== "connected",
  ),
  done("disconnect.disconnected", "A client that leaves keeps its control and its queued work.", ({ state }, id) => ({
    ...state,
    connections: amend(state.connections, id, { state: "disconnected" }),
  })),
];

export const reconnect: RulesFor<Host, Implementation["reconnect"]> = [
  refusedIf("reconnect.channel", "A connection that is unknown or revoked cannot return.", isGone),
  done("reconnect.reconnected", "A connection returns in its next generation.", ({ state }, id) => {
    const connection = byId(state.connections, id);
    return (
      connection && {
        ...state,
        connections: amend(state.connections, id, { state: "connected", generation: connection.generation + 1 }),
      }
    );
  }),
];

export const revoke: RulesFor<Host, Implementation["revoke"]> = [
  refusedIf("revoke.channel", "A connection that is unknown or revoked cannot be revoked.", isGone),
  done(
    "revoke.revoked.fenced",
    "Revoking the controller closes admission and returns its queue, but kills nothing.",
    (context, id) => {
      const next = revoked(context.state, id);
      if (context.state.binding?.controllerConnection !== id || next.binding?.admission !== "open") return false;
      return beginStop(next, context, next.binding, { mode: "revocation", request: null, revokedConnection: id })[0];
    },
  ),
  done(
    "revoke.revoked",
    "Revoking an observer, or a controller while admission is closed, begins no stop.",
    ({ state }, id) => revoked(state, id),
  ),
];
