import type { Store } from "./correct.js";

export interface Fault {
  name: string;
  /** The stated rule that it breaks, and how. */
  breaks: string;
  /** It shows only when calls overlap. */
  race?: true;
  Store: typeof Store;
}
