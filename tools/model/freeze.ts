import { Misuse } from "./fault.js";

/**
 * Freezes what is not frozen yet, so that a rule which changes its state or arguments throws. States share most of
 * their parts, so the cost is that of the change.
 */
export function freeze<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  if (Array.isArray(value)) {
    for (const item of value) freeze(item);
  } else {
    const prototype: unknown = Object.getPrototypeOf(value);
    if (prototype !== Object.prototype && prototype !== null) {
      throw new Misuse(
        `puts a ${value.constructor.name} in the state, which holds only plain objects, arrays and scalars.`,
      );
    }
    for (const key in value) freeze(value[key]);
  }
  return Object.freeze(value);
}
