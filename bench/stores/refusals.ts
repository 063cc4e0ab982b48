import type { UiCapabilities } from "../../generated/action-proposals/index.js";
import type { Choice, Takes } from "./choices.js";

/** A value in a call's arguments. `free` is set inside JSON that the contract does not shape. */
interface Field {
  key: string;
  value: unknown;
  free: boolean;
}

const FREE_JSON = ["input", "preparationInput", "pageContext", "result", "props"];
const PROSE = ["reason", "error", "text", "detail", "title", "verb"];

function* fieldsOf(key: string, value: unknown, inFree: boolean): Generator<Field> {
  const free = inFree || FREE_JSON.includes(key);
  yield { key, value, free };
  if (typeof value !== "object" || value === null) return;
  for (const [name, item] of Object.entries(value)) yield* fieldsOf(name, item, free);
}

const isUnstorable = (text: unknown): boolean =>
  typeof text === "string" && (text.includes("\0") || /\p{Surrogate}/u.test(text));
const isTime = ({ key, value, free }: Field): boolean =>
  !free && value !== null && (key === "expiresAt" || key === "createdAt");

const MAY_REFUSE: Partial<Record<Choice, (field: Field, now: number) => boolean>> = {
  "refuse-long-names": ({ key, value, free }) =>
    !free && !PROSE.includes(key) && typeof value === "string" && value.length > 255,
  "refuse-empty-strings": ({ key, value, free }) => !free && key !== "tenantRef" && value === "",
  "refuse-low-generations": ({ key, value, free }) => !free && key === "generation" && Number(value) < 1,
  "refuse-fractional-times": (field) => isTime(field) && !Number.isInteger(field.value),
  "refuse-negative-times": (field) => isTime(field) && Number(field.value) < 0,
  "refuse-unsafe-deadlines": ({ key, value, free }, now) =>
    !free && key === "leaseMs" && now + Number(value) > Number.MAX_SAFE_INTEGER,
  "refuse-repeated-components": ({ key, value, free }) => {
    if (free || key !== "uiCapabilities") return false;
    const { components } = value as UiCapabilities;
    return new Set(components.map(({ name }) => name)).size < components.length;
  },
  "refuse-unstorable-text": ({ key, value }) => isUnstorable(key) || isUnstorable(value),
};

/** Throws for arguments that a store may refuse, if this one does. */
export function refuseByChoice(args: unknown[], now: number, takes: Takes): void {
  for (const [choice, holds] of Object.entries(MAY_REFUSE)) {
    if (takes(choice as Choice) && [...fieldsOf("", args, false)].some((field) => holds(field, now)))
      throw new RangeError(choice);
  }
}
