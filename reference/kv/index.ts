import { defineReference, refuse, rule } from "assay-contracts";
import type { Implementation } from "../../generated/kv/index.js";
import { changed, held, rowOf, type State, withKey } from "./state.js";
import { poll, watch } from "./watch.js";

export default defineReference<Implementation, State>({
  clock: "own",
  needs: { append: ["register"], expiry: ["register"], watch: ["register"] },
  initial: { rows: [], watchers: [] },
  // A watch joins its id to its key.
  partition(call) {
    if (call.operation === "poll") return `id ${call.args[0]}`;
    const key = `key ${call.args[0]}`;
    return call.operation === "watch" && call.reply !== undefined ? [key, `id ${call.reply}`] : key;
  },
  // A watch may be no more than a connection.
  restart: (state) => (state.watchers.length > 0 ? [state, { ...state, watchers: [] }] : [state]),
  equivalentFaults: {
    "forgotten-write get.expiring":
      "The reference removes a key as soon as its time is up, so the next call removes it again.",
  },
  operations: {
    get: [
      refuse("get.absent", "A key that was never stored, or was removed, reads as null.", ({ state, reply }, key) => {
        return !rowOf(state, key) && reply(null);
      }),
      rule(
        "get.expiring",
        "A key is there until its time is up, is gone within a second of that, and stays gone.",
        (context, key) => {
          return (
            rowOf(context.state, key)?.expiresAt !== null &&
            withKey(context, key, (state) => context.reply(held(state, key), state))
          );
        },
      ),
      rule("get.value", "A read gives the value of the latest write.", ({ state, reply }, key) =>
        reply(held(state, key)),
      ),
    ],
    put: [
      rule("put.stored", "A put stores its value, and ends any expiry.", (context, key, value) =>
        withKey(context, key, (state) => context.reply(null, changed(state, context, key, value))),
      ),
    ],
    putFor: [
      rule(
        "putFor.stored",
        "The value is stored for the time given, in place of any earlier expiry.",
        (context, key, value, ms) =>
          withKey(context, key, (state) => context.reply(null, changed(state, context, key, value, context.now + ms))),
      ),
    ],
    delete: [
      refuse("delete.absent", "Deleting an absent key says that it was not there.", ({ state, reply }, key) => {
        return !rowOf(state, key) && reply(false);
      }),
      rule("delete.removed", "Deleting a key that is there removes it, and says so.", (context, key) =>
        withKey(context, key, (state) =>
          rowOf(state, key) ? context.reply(true, changed(state, context, key, null)) : context.reply(false, state),
        ),
      ),
    ],
    cas: [
      refuse(
        "cas.mismatch",
        "Nothing is stored unless the key holds what is expected.",
        ({ state, reply }, key, expected) => {
          return (rowOf(state, key)?.expiresAt ?? null) === null && held(state, key) !== expected && reply(false);
        },
      ),
      rule(
        "cas.stored",
        "The value is stored exactly if the key holds what is expected, which ends any expiry.",
        (context, key, expected, value) =>
          withKey(context, key, (state) =>
            held(state, key) === expected
              ? context.reply(true, changed(state, context, key, value))
              : context.reply(false, state),
          ),
      ),
    ],
    append: [
      rule(
        "append.added",
        "An append adds to the end and keeps any expiry. An absent key counts as empty.",
        (context, key, value) =>
          withKey(context, key, (state) => {
            const row = rowOf(state, key);
            return context.reply(null, changed(state, context, key, (row?.value ?? "") + value, row?.expiresAt));
          }),
      ),
    ],
    watch,
    poll,
  },
});
