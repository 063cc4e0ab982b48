import type { ActionProposal as Row, CreateActionProposal as Payload } from "../../generated/action-proposals/index.js";
import { Store } from "./correct.js";
import type { Fault } from "./fault.js";

const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

function equalByKeys(one: unknown, other: unknown): boolean {
  if (!isContainer(one) || !isContainer(other)) return one === other;
  const keys = Object.keys(one);
  return (
    keys.length === Object.keys(other).length &&
    keys.every((key) => Object.hasOwn(other, key) && equalByKeys(one[key], other[key]))
  );
}

function copyByAssignment(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copyByAssignment);
  if (!isContainer(value)) return value;
  const made: Record<string, unknown> = {};
  for (const key of Object.keys(value)) made[key] = copyByAssignment(value[key]);
  return made;
}

function revived(value: unknown, revive: (leaf: unknown) => unknown): unknown {
  return JSON.parse(JSON.stringify(value), (_key, leaf) => revive(leaf));
}

/** Mistakes in keeping and comparing values. */
export const dataFaults: Fault[] = [
  {
    name: "array-equals-object",
    breaks: "Another payload is a conflict, but a comparison by keys takes [] for {}.",
    Store: class extends Store {
      override samePayload(stored: Payload, given: Payload) {
        return equalByKeys(stored, given);
      }
    },
  },
  {
    name: "proto-key-lost",
    breaks: "The payload is a snapshot, but a copy by assignment loses a key named __proto__ in the input.",
    Store: class extends Store {
      override stored(row: Row) {
        return super.stored({ ...row, input: copyByAssignment(row.input) });
      }
    },
  },
  {
    name: "fifteen-digits",
    breaks: "What is not refused is never altered, but the input's numbers are stored with 15 significant digits.",
    Store: class extends Store {
      override stored(row: Row) {
        const input = revived(row.input, (leaf) => (typeof leaf === "number" ? Number(leaf.toPrecision(15)) : leaf));
        return super.stored({ ...row, input });
      }
    },
  },
  {
    name: "dates-revived",
    breaks: "What is not refused is never altered, but an ISO time in the input becomes a Date, and is respelled.",
    Store: class extends Store {
      override stored(row: Row) {
        const input = revived(row.input, (leaf) =>
          typeof leaf === "string" && /^\d{4}-\d\d-\d\dT\d\d:\d\d/.test(leaf) ? new Date(leaf) : leaf,
        );
        return super.stored({ ...row, input });
      }
    },
  },
  {
    name: "result-decoded-twice",
    breaks: "A settlement stores its result, but a string that holds JSON is taken to be already encoded.",
    Store: class extends Store {
      override stored(row: Row) {
        const stored = super.stored(row);
        if (typeof stored.execution?.result !== "string") return stored;
        try {
          stored.execution.result = JSON.parse(stored.execution.result);
        } catch {
          // Plain text stays as it is.
        }
        return stored;
      }
    },
  },
  {
    name: "error-cut",
    breaks: "What is not refused is never cut, but the column of a settlement's error holds 1,024 units.",
    Store: class extends Store {
      override stored(row: Row) {
        const stored = super.stored(row);
        if (stored.execution?.error) stored.execution.error = stored.execution.error.slice(0, 1024);
        return stored;
      }
    },
  },
  {
    name: "components-shared",
    breaks: "A store keeps no object through which a caller could change the payload, but it keeps each UI capability.",
    Store: class extends Store {
      override accept(input: Payload) {
        const payload = super.accept(input);
        const given = input.executionContext?.uiCapabilities;
        if (given) payload.executionContext!.uiCapabilities = { components: [...given.components] };
        return payload;
      }
      override stored(row: Row) {
        const stored = super.stored(row);
        const given = row.executionContext?.uiCapabilities;
        if (given && row.decision === "pending")
          stored.executionContext!.uiCapabilities = { components: [...given.components] };
        return stored;
      }
      override async insert(payload: Payload, siblings: Row[]) {
        return structuredClone(await super.insert(payload, siblings));
      }
    },
  },
];
