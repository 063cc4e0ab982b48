/**
 * Correct stores, each as the choices in which it differs from examples/proposals-memory. Between them they take all
 * that docs/contracts/action-proposals.md permits. Two choices for the same call stand in different stores.
 */
export const VARIANTS = {
  terse: ["no-proposal", "token-is-generation", "bare-audit", "refuse-as-conflict"],
  reordered: ["reversed-keys", "no-prototypes", "outcome", "odd-tokens", "wordy-audit", "refuse-as-expired"],
  slow: ["delays", "proposal-ahead", "frozen-replies", "counted-tokens", "missing-before-refusal"],
  strict: [
    "refuse-long-names",
    "refuse-empty-strings",
    "refuse-low-generations",
    "refuse-fractional-times",
    "refuse-negative-times",
    "refuse-unsafe-deadlines",
    "refuse-repeated-components",
    "refuse-unstorable-text",
  ],
  "other-statuses": [
    "preparation-defaults-to-input",
    "decide-expired-conflicts",
    "claim-expired",
    "settle-repeat-unchanged",
    "lease-over-conflicts",
    "extend-exactly",
    "missing-replacement-conflicts",
    "supersede-expired",
    "replacement-must-be-pending",
    "refuse-as-not-found",
  ],
  "expiry-shown": ["expiry-shown"],
  "expiry-on-read": ["expiry-on-read"],
  "expiry-swept": ["expiry-swept", "decide-expired-conflicts"],
} as const;

export type Choice = (typeof VARIANTS)[keyof typeof VARIANTS][number];

/** Whether the store takes this choice on the call in hand. */
export type Takes = (choice: Choice) => boolean;

/** The store that draws its choices anew for each case, and takes them on some calls only. */
export const FICKLE = "fickle";
