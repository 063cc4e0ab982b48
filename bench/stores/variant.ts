// A `--module` that is the correct store which the environment's VARIANT names.
import { createHash } from "node:crypto";
import { setImmediate, setTimeout } from "node:timers/promises";
import { MemoryStore } from "../../examples/proposals-memory/store.js";
import type {
  ActionProposal as Proposal,
  ActionProposalMutationResult as Mutation,
  ActionProposalScope as Scope,
  Implementation,
} from "../../generated/action-proposals/index.js";
import { type Choice, FICKLE, type Takes, VARIANTS } from "./choices.js";
import { ChoosyStore } from "./choosy-store.js";
import { refuseByChoice } from "./refusals.js";

type Operation = keyof Implementation;

const OPERATIONS = Object.getOwnPropertyNames(MemoryStore.prototype).filter((name) => name.includes("ActionProposal"));

let draws = 0;
/** From 0 to 255, and the same in every run with one SEED. */
const draw = (): number => createHash("sha1").update(`${process.env.SEED} ${draws++}`).digest()[0]!;

function choicesOf(variant: string): Takes {
  if (variant !== FICKLE) {
    const choices = new Set<Choice>(VARIANTS[variant as keyof typeof VARIANTS]);
    if (choices.size === 0) throw new Error(`There is no VARIANT "${variant}".`);
    return (choice) => choices.has(choice);
  }
  const choices = new Set(Object.values(VARIANTS).flatMap((each) => each.filter(() => draw() < 100)));
  // A timer that has not fired by one read may not fire before the next write: see Expiry on the contract's page.
  return (choice) => choices.has(choice) && (choice === "expiry-swept" || draw() < 128);
}

async function pause(): Promise<void> {
  const length = draw();
  if (length < 8) await setTimeout(1);
  else if (length < 128) await setImmediate();
  else for (let tick = length % 8; tick > 0; tick--) await Promise.resolve();
}

/** The same JSON, made of other objects. */
function respell(value: unknown, takes: Takes): unknown {
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, respell(item, takes)] as const);
  const made = Array.isArray(value)
    ? entries.map(([, item]) => item)
    : Object.fromEntries(takes("reversed-keys") ? entries.toReversed() : entries);
  if (!Array.isArray(made) && takes("no-prototypes")) Object.setPrototypeOf(made, null);
  return takes("frozen-replies") ? Object.freeze(made) : made;
}

export default ({ clock }: { clock: () => number }, variant = process.env.VARIANT ?? FICKLE): object => {
  const takes = choicesOf(variant);
  const store = new ChoosyStore(clock, takes);
  const isRead = (operation: Operation): boolean => /^(get|list)/.test(operation);

  function named(operation: Operation, [first, id]: unknown[]): Proposal | undefined {
    return store.peek(first as Scope, operation.startsWith("create") ? (first as Proposal).id : (id as string));
  }

  function perform(operation: Operation, args: unknown[]): unknown {
    try {
      refuseByChoice(args, clock(), takes);
      return Reflect.apply(store[operation], store, args);
    } catch (error) {
      if (isRead(operation) || !(error instanceof RangeError)) throw error;
      if (takes("refuse-as-conflict")) return { status: "conflict" };
      if (operation.startsWith("create")) throw error;
      if (takes("refuse-as-expired")) return { status: "expired" };
      if (takes("refuse-as-not-found")) return { status: "not_found" };
      if (takes("missing-before-refusal") && !named(operation, args)) return { status: "not_found" };
      throw error;
    }
  }

  function present(operation: Operation, args: unknown[], reply: unknown): unknown {
    const mutation = reply as Mutation;
    if (!isRead(operation) && mutation.proposal) {
      if (takes("no-proposal")) delete mutation.proposal;
      else if (takes("proposal-ahead")) mutation.proposal = named(operation, args);
    }
    const shown = (isRead(operation) ? [reply].flat() : [mutation.proposal]) as (Proposal | null | undefined)[];
    for (const proposal of shown) {
      if (proposal && takes("outcome")) Object.assign(proposal, { outcome: { n: draw() }, outcomeDelivery: null });
    }
    return respell(reply, takes);
  }

  async function callSlowly(operation: Operation, args: unknown[]): Promise<unknown> {
    await pause();
    const reply = perform(operation, args);
    await pause();
    return present(operation, args, reply);
  }

  const methods = (OPERATIONS as Operation[]).map((operation) => [
    operation,
    (...args: unknown[]) =>
      takes("delays") ? callSlowly(operation, args) : present(operation, args, perform(operation, args)),
  ]);
  return Object.fromEntries(methods);
};
