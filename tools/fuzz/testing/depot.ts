import { randomUUID } from "node:crypto";
import { method, ref, result, workspaceOf } from "./workspace.js";

// A depot of nested bins, whose values have structure: maps, postcodes, addresses in any case, and calendar years.

const DOCUMENT = {
  openrpc: "1.3.2",
  info: { title: "depot", version: "1" },
  methods: [
    method("enrol", { email: { type: "string", minLength: 1 }, postcode: ref("Postcode") }, result({})),
    method("addBin", { parent: { anyOf: [ref("Bin"), { type: "null" }] } }, result({ bin: ref("Bin") })),
    method("removeBin", { bin: ref("Bin") }, result({ removed: { type: "integer" } })),
    method(
      "send",
      {
        email: { type: "string" },
        to: ref("Postcode"),
        counts: { type: "object", additionalProperties: { type: "integer", minimum: 1, maximum: 9 }, minProperties: 1 },
      },
      result({ thisYear: { type: "integer" } }),
    ),
  ],
  components: { schemas: { Bin: { type: "string" }, Postcode: { type: "string", pattern: "^[A-Z]{3}[0-9]{4}$" } } },
};

const REFERENCE = `
import { defineReference, refuse, rule } from "assay-contracts";
const deny = (id, holds) => refuse(id, "It is refused.", (context, ...args) => holds(context, ...args) && context.reply({ error: id }));
const sender = (state, email) => state.senders.find((each) => each.email === email.toLowerCase());
const bin = (state, id) => state.bins.find((each) => each.id === id);
export default defineReference({
  initial: { senders: [], bins: [], sent: [] },
  operations: {
    enrol: [
      deny("enrolled-before", ({ state }, email) => sender(state, email) !== undefined),
      rule("enrolled", "It is kept.", ({ state, reply }, email, postcode) =>
        reply({}, { ...state, senders: [...state.senders, { email: email.toLowerCase(), region: postcode.slice(0, 3) }] })),
    ],
    addBin: [
      deny("no-parent", ({ state }, parent) => parent !== null && !bin(state, parent)),
      rule("added", "It is kept.", ({ state, fresh, reply }, parent) => {
        const id = fresh("bin");
        return reply({ bin: id }, { ...state, bins: [...state.bins, { id, path: [...(bin(state, parent)?.path ?? []), id] }] });
      }),
    ],
    removeBin: [
      deny("no-bin", ({ state }, id) => !bin(state, id)),
      rule("removed", "It goes with all that it holds.", ({ state, reply }, id) => {
        const bins = state.bins.filter(({ path }) => !path.includes(id));
        return reply({ removed: state.bins.length - bins.length }, { ...state, bins });
      }),
    ],
    send: [
      deny("no-sender", ({ state }, email) => !sender(state, email)),
      deny("other-region", ({ state }, email, to) => to.slice(0, 3) !== sender(state, email).region),
      deny("unknown-bin", ({ state }, _, __, counts) => Object.keys(counts).some((id) => !bin(state, id))),
      rule("sent", "The year's total is shown.", ({ state, now, reply }, _, __, counts) => {
        const year = new Date(now).getUTCFullYear();
        const sent = [...state.sent, ...Object.values(counts).map((count) => ({ year, count }))];
        return reply({ thisYear: sent.reduce((sum, each) => sum + (each.year === year ? each.count : 0), 0) }, { ...state, sent });
      }),
    ],
  },
});`;

export const depotWorkspace = () => workspaceOf(DOCUMENT, REFERENCE);

/** An implementation with random ids, and the named fault. */
export const depot =
  (fault?: string) =>
  ({ clock }) => {
    const [postcodes, parents, totals] = [new Map(), new Map(), new Map()];
    const keyOf = (email) => (fault === "case-counts" ? email : email.toLowerCase());
    function remove(bin, depth) {
      const children = [...parents.keys()].filter((each) => parents.get(each) === bin);
      parents.delete(bin);
      if (fault === "three-levels" && depth === 3) return 1;
      return children.reduce((sum, child) => sum + remove(child, depth + 1), 1);
    }
    return {
      enrol: (email, postcode) =>
        postcodes.has(keyOf(email)) ? { error: "enrolled-before" } : (postcodes.set(keyOf(email), postcode), {}),
      addBin(parent) {
        if (parent !== null && !parents.has(parent)) return { error: "no-parent" };
        const bin = randomUUID();
        parents.set(bin, parent);
        return { bin };
      },
      removeBin: (bin) => (parents.has(bin) ? { removed: remove(bin, 1) } : { error: "no-bin" }),
      send(email, to, counts) {
        if (!postcodes.has(keyOf(email))) return { error: "no-sender" };
        if (!to.startsWith(postcodes.get(keyOf(email)).slice(0, 3))) return { error: "other-region" };
        if (!Object.keys(counts).every((bin) => parents.has(bin))) return { error: "unknown-bin" };
        const year = Math.floor(
          fault === "years-of-366-days"
            ? (clock() - Date.UTC(2026, 0)) / 366 / 864e5
            : new Date(clock()).getUTCFullYear(),
        );
        const counted = Object.values(counts).slice(0, fault === "first-bin-only" ? 1 : undefined);
        totals.set(
          year,
          counted.reduce((sum, count) => sum + count, totals.get(year) ?? 0),
        );
        return { thisYear: totals.get(year) };
      },
    };
  };
