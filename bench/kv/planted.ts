/** Stores that keep the contract. */
export const VARIANTS = {
  plain: "Answers at once.",
  slow: "Takes up to 20 ms each way, and now and then 300 ms.",
  "loses-replies": "Loses one reply in ten. The call was applied, was not, or is applied later.",
  late: "Expires keys and delivers changes up to 900 ms late.",
  shared: "Is never emptied, and already holds other people's keys.",
  partitioned: "Under a fault, half of the calls are cut off, and expiry and delivery stop.",
};

export const KINDS = ["read", "cas", "retry", "expiry", "watch", "heal"] as const;

/** Written without sight of how Assay generates calls. Those of kind `heal` show only with `--faults`. */
export const FAULTS = {
  "lagging-replica": ["read", "One get in twenty is served by a replica that is 50 ms behind."],
  "empty-reads-as-absent": ["read", "A get of the empty string gives null."],
  "keys-ignore-case": ["read", "Keys that differ only in case are one key."],
  "cache-fill-race": ["read", "A get that overlaps a write leaves the old value in the read cache."],
  "cas-not-atomic": ["cas", "Another call can come between the comparison and the write."],
  "cas-null-matches-empty": ["cas", "A cas that expects no key stores over the empty string."],
  "cas-on-replica": ["cas", "One cas in twenty compares with a replica that is 50 ms behind."],
  "cas-counts-changed-rows": ["cas", "A cas that stores the value already there answers false."],
  "append-retried": ["retry", "One append in twenty is retried after it was applied."],
  "cas-retried": ["retry", "One cas in twenty is retried after it was applied, and gives the second answer."],
  "hedged-put": ["retry", "One put in twenty is sent twice, and the second copy lands 5 ms after the reply."],
  "retries-run-out-silently": ["retry", "One put in twenty is given up, and acknowledged all the same."],
  "deadline-rounded-down": ["expiry", "A deadline is kept in whole seconds, so a key goes early."],
  "cas-keeps-expiry": ["expiry", "A cas that stores leaves the earlier expiry in force."],
  "append-ends-expiry": ["expiry", "An append makes the key permanent."],
  "sweep-skips-keys": ["expiry", "One key in twenty is missed by the sweep, and stays five seconds more."],
  "same-value-not-announced": ["watch", "A write of the value already there is no change."],
  "expiry-not-announced": ["watch", "Watchers are not told when a key expires."],
  "poll-redelivers": ["watch", "One poll in twenty hands over its last change again in the next."],
  "watchers-share-a-queue": ["watch", "A change goes to only one of a key's watchers."],
  "writes-rolled-back": ["heal", "Writes acknowledged under a fault are lost when it heals."],
  "deposed-leader-reads": ["heal", "Under a fault, one get in five sees the data as it was when the fault began."],
  "watch-gap": ["heal", "Changes made under a fault never reach watchers."],
  "failover-forgets-expiry": ["heal", "Keys that are waiting to expire when a fault heals become permanent."],
} as const satisfies Record<string, readonly [(typeof KINDS)[number], string]>;

export type Name = keyof typeof VARIANTS | keyof typeof FAULTS;
