import { expect, test } from "vitest";
import { assay, folderWith } from "../testing/assay.js";
import { runOn } from "../testing/board.js";

const param = (name, schema) => ({ name, required: true, schema: { type: "string", ...schema } });
const params = [
  param("from", { format: "date" }),
  param("to", { pattern: "^20[0-9]{2}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])$" }),
  param("deposit", { pattern: "^[0-9]{1,9}\\.[0-9]{2}$" }),
];
const FILES = {
  "schemas/stay/openrpc.json": {
    openrpc: "1.3.2",
    info: { title: "stay", version: "1" },
    methods: [{ name: "book", params, result: { name: "reply", schema: { type: "string" } } }],
  },
  "reference/stay/index.ts": `
    import { defineReference, refuse, rule } from "assay-contracts";
    const days = (from, to) => (Date.parse(to) - from) / 86_400_000;
    export default defineReference({ initial: 0, operations: { book: [
      refuse("notice", "Within 90 days.", ({ now, reply }, from) => !(days(now, from) > 0 && days(now, from) < 90) && reply("no")),
      refuse("order", "It ends later.", ({ reply }, from, to) => to <= from && reply("no")),
      refuse("long", "At most 17 nights.", ({ reply }, from, to) => !(days(Date.parse(from), to) <= 17) && reply("no")),
      refuse("dear", "At most 731.45.", ({ reply }, _, __, deposit) => Number(deposit) > 731.45 && reply("no")),
      rule("booked", "It is booked.", ({ state, reply }) => reply("yes", state + 1)),
    ] } });`,
};

const hotel =
  (mostNights, mostCents) =>
  ({ clock }) => ({
    book(from, to, deposit) {
      const [notice, nights] = [Date.parse(from) - clock(), (Date.parse(to) - Date.parse(from)) / 86_400_000];
      const fits = nights > 0 && nights <= mostNights && Number(deposit.replace(".", "")) <= mostCents;
      return notice > 0 && notice < 90 * 86_400_000 && fits ? "yes" : "no";
    },
  });

test("dates and amounts that are written as text are brought to their limits", async () => {
  const folder = folderWith(FILES);
  await assay(folder, "gen");
  const brokenRules = async (...limits) =>
    (await runOn("stay", folder, hotel(...limits), { runs: 60, only: ["property"] })).findings.map(
      ({ failure }) => failure.rule,
    );
  expect(await brokenRules(17, 73_145)).toEqual([]);
  expect(await brokenRules(18, 73_145)).toEqual(["long"]);
  expect(await brokenRules(17, 73_146)).toEqual(["dear"]);
});
