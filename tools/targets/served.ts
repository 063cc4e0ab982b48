// Public, and so apart from server.ts, whose types need those of Node.

export interface Server {
  /** Where it listens, unless it is on stdio. */
  url?: string;
  close(): Promise<void>;
}
