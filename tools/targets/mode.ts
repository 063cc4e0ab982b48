import { DEFAULT_SKEW_MS } from "../check/entry.js";
import type { Contract } from "../contract/contract.js";
import { AssayError } from "../io/error.js";
import type { TargetOptions } from "./options.js";

/** What Assay can and cannot do to an implementation between calls. */
export interface Mode {
  /** Present if it reads its own clock: how far that may be from Assay's. */
  readonly skewMs?: number;
  readonly resets: boolean;
  /** Faults are injected, so a call may be left without an answer. */
  readonly hasFaults?: boolean;
}

export function modeOf({ model }: Contract, { clock, skewMs, reset = true, faults }: TargetOptions): Mode {
  const isOwn = (clock ?? model.reference.clock) === "own";
  if (!isOwn && skewMs !== undefined) throw new AssayError("--skew goes with --clock own.");
  return { ...(isOwn && { skewMs: skewMs ?? DEFAULT_SKEW_MS }), resets: reset, hasFaults: faults !== undefined };
}

export const hasOwnClock = (mode: Mode | undefined): boolean => mode?.skewMs !== undefined;

/** A live implementation is on real time or keeps its data, so no case goes the same way twice. */
export const isLive = (mode: Mode | undefined): boolean =>
  mode !== undefined && (hasOwnClock(mode) || !mode.resets || mode.hasFaults === true);
