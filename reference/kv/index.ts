import { defineReference, refuse, rule } from "assay-contracts";
import type { Held, Implementation } from "../../generated/kv/index.js";

/** In the order of their keys, so that writes taken in either order reach equal states. */
type State = readonly { key: string; value: string }[];

const held = (state: State, key: string): Held => state.find((row) => row.key === key)?.value ?? null;

const without = (state: State, key: string): State => state.filter((row) => row.key !== key);

function stored(state: State, key: string, value: string): State {
  const index = state.findLastIndex((row) => row.key < key) + 1;
  return state.toSpliced(index, state[index]?.key === key ? 1 : 0, { key, value });
}

export default defineReference<Implementation, State>({
  initial: [],
  partition: ({ args: [key] }) => key,
  operations: {
    get: [
      refuse("get.absent", "A key that was never stored, or was removed, reads as null.", ({ state, reply }, key) => {
        return held(state, key) === null && reply(null);
      }),
      rule("get.value", "A read gives the value of the latest write.", ({ state, reply }, key) =>
        reply(held(state, key)),
      ),
    ],
    put: [
      rule("put.stored", "A put stores its value.", ({ state, reply }, key, value) =>
        reply(null, stored(state, key, value)),
      ),
    ],
    delete: [
      refuse("delete.absent", "Deleting an absent key says that it was not there.", ({ state, reply }, key) => {
        return held(state, key) === null && reply(false);
      }),
      rule("delete.removed", "Deleting a key that is there removes it, and says so.", ({ state, reply }, key) => {
        return reply(true, without(state, key));
      }),
    ],
    cas: [
      refuse(
        "cas.mismatch",
        "Nothing is stored unless the key holds what is expected.",
        ({ state, reply }, key, expected) => {
          return held(state, key) !== expected && reply(false);
        },
      ),
      rule(
        "cas.stored",
        "A key that holds what is expected gets the value.",
        ({ state, reply }, key, _expected, value) => {
          return reply(true, stored(state, key, value));
        },
      ),
    ],
    append: [
      rule(
        "append.added",
        "An append adds to the end, and an absent key counts as empty.",
        ({ state, reply }, key, value) => {
          return reply(null, stored(state, key, (held(state, key) ?? "") + value));
        },
      ),
    ],
  },
});
