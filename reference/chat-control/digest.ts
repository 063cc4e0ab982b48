import { createHash } from "node:crypto";
import type { ClientRequest, Confirmation, FrozenPayload, Proof } from "../../generated/chat-control/index.js";

/** Compact JSON with sorted keys, as RFC 8785 has it. A key that holds undefined is left out. */
function canonical(value: unknown): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${canonical(member)}`).join()}}`;
}

export const sha256 = (bytes: string | Uint8Array): string => createHash("sha256").update(bytes).digest("hex");

export const digestOf = (value: object): string => sha256(canonical(value));

/** Well formed, and the digest of nothing. */
export const WRONG_DIGEST = "0".repeat(64);

export const payloadDigest = (payload: Omit<FrozenPayload, "digest">): string =>
  digestOf({ ...payload, digest: undefined });

export const proofDigest = (proof: Omit<Proof, "verificationDigest">): string =>
  digestOf({ ...proof, verificationDigest: undefined });

export const requestDigest = ({ target, command }: Pick<ClientRequest, "target" | "command">): string =>
  digestOf({ target, command });

export const intentDigest = ({ target, operation, stop }: Omit<Confirmation, "intentDigest">): string =>
  digestOf({ target, operation, stop });
