/** How to reach the implementation: at most one of `module`, `cmd` and `url`. With none, it is the reference. */
export interface TargetOptions {
  /** A JS or TS file whose default export is a `Factory`. It runs in a worker, under a watchdog. */
  module?: string;
  /** A shell command that speaks JSON-RPC on stdin and stdout. */
  cmd?: string;
  /** A server that takes the same messages by POST. */
  url?: string;
  /** For `url`. They never reach a report. */
  headers?: Record<string, string>;
  /** The deadline of each call. */
  timeoutMs?: number;
}
