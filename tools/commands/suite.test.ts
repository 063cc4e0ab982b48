import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith } from "../testing/assay.js";
import { certifyCounter, counterWith } from "../run/testing/counter.js";
import { exitCodeOf } from "../certificate/verdict.js";

const RACY = ["/* between check and write */", "await null;"];
const generated = { only: ["property", "concurrency", "crash"] };

describe("a correct implementation", () => {
  test("conforms, reaches every rule and earns runtimeEnforcementProven", async () => {
    const { certificate } = await certifyCounter(counterWith());
    expect(certificate).toMatchObject({
      verdict: "conforms",
      evidence: "implementation",
      runtimeEnforcementProven: true,
    });
    expect(certificate.rules.filter(({ reached }) => reached === 0)).toEqual([]);
    expect(certificate.overlappingCalls).toBeGreaterThan(0);
  });

  test("earns nothing in a narrowed run, which says so", async () => {
    const { certificate } = await certifyCounter(counterWith(), { case: "lease-*" });
    expect(certificate).toMatchObject({
      verdict: "conforms",
      runtimeEnforcementProven: false,
      narrowed: ["--case 'lease-*'"],
    });
    expect(certificate.results.map(({ id }) => id)).toEqual(["lease-without-token", "lease-ends-at-its-deadline"]);
  });

  test.each([[{ case: "nothing" }], [{ only: ["crash"] }], [{ only: ["shape"] }]])(
    "does not pass by doing nothing: %j",
    async (options) => {
      const { certificate } = await certifyCounter(counterWith(), options);
      expect([certificate.verdict, exitCodeOf(certificate)]).toEqual(["inconclusive", 2]);
    },
  );

  test("gets the same work from one seed, and other work from another", async () => {
    const [first, again, other] = await Promise.all([1, 1, 2].map((seed) => certifyCounter(counterWith(), { seed })));
    expect(again.certificate).toEqual(first.certificate);
    expect(other.certificate.calls).not.toBe(first.certificate.calls);
  });
});

describe("generated cases alone", () => {
  test.each([
    [
      "a lease that lasts a millisecond too long",
      ["clock() < lease", "clock() <= lease"],
      /^(acquire.granted|add.no-lease)$/,
      3,
    ],
    [
      "a token compared without regard to case",
      ["token !== lease.token", "token.toLowerCase() !== lease.token"],
      /^add.no-lease$/,
      2,
    ],
    ["a token that is issued again", ['"t" + Math.random().toString(36).slice(2)', '"token"'], /^acquire.granted$/, 3],
    ["a write behind a refusal", ['return "no-lease"', 'return count++, "no-lease"'], /^read.count$/, 2],
    ["a stored object that is handed out", ["return { ...lease }", "return lease"], /^assay.shared-object$/, 2],
    [
      "a throw",
      ["count += amount", "if (amount === 100) throw new Error('too much'); count += amount"],
      /^add.added$/,
      2,
    ],
    [
      "a reply that breaks its schema",
      ['"t" + Math.random().toString(36).slice(2)', "Math.random()"],
      /^assay.reply-schema$/,
      1,
    ],
  ])("catch %s, and shrink it to a case that replays", async (_, edit, rule, steps) => {
    const { failed, findings } = await certifyCounter(counterWith(edit), { only: ["property"], runs: 300 });
    expect(failed[0].failure.rule).toMatch(rule);
    expect(failed[0].failure.steps.length).toBeLessThanOrEqual(steps);
    const cases = [join(folderWith({ "repro.json": findings[0].repro }), "repro.json")];
    const replay = (factory) => certifyCounter(factory, { cases, only: ["sequence"] });
    expect((await replay(counterWith(edit))).failed[0].failure.rule).toBe(failed[0].failure.rule);
    expect((await replay(counterWith())).certificate.verdict).toBe("conforms");
  });

  test("catch a race that no sequence shows, and keep its history", async () => {
    const { failed, findings } = await certifyCounter(counterWith(RACY), generated);
    expect(failed.map(({ layer }) => layer)).toEqual(["concurrency"]);
    expect(failed[0].failure.steps.map(({ operation, client }) => [operation, client])).toEqual([
      ["acquire", 1],
      ["acquire", 2],
    ]);
    expect(findings[0].history.map(({ event }) => event)).toEqual(["call", "call", "return", "return"]);
  });
});

describe("an implementation that says it is durable", () => {
  const saving =
    (savesCount) =>
    ({ clock, dataDir }) => {
      const file = join(dataDir, "state.json");
      const state = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : { count: 0, issued: 0, until: 0 };
      const save = () => writeFileSync(file, JSON.stringify(state));
      return {
        durable: true,
        acquire(ms) {
          if (clock() < state.until) return null;
          Object.assign(state, { issued: state.issued + 1, until: clock() + ms });
          save();
          return { token: String(state.issued), expiresAt: state.until };
        },
        add(token, amount) {
          if (clock() >= state.until || token !== String(state.issued)) return "no-lease";
          state.count += amount;
          if (savesCount) save();
          return "added";
        },
        read: () => state.count,
      };
    };

  test("passes the crash layer if it is", async () => {
    const { certificate } = await certifyCounter(saving(true), { runs: 360, only: ["crash"] });
    expect(certificate.verdict).toBe("conforms");
    expect(certificate.crashes).toBeGreaterThan(20);
  });

  test("fails it if an acknowledged write is lost", async () => {
    const { failed } = await certifyCounter(saving(false), { only: ["crash"] });
    expect(failed[0].failure.steps.map(({ kind, operation }) => operation ?? kind)).toEqual([
      "acquire",
      "add",
      "crash",
      "read",
    ]);
  });
});

describe("profiles", () => {
  test("half of one is refused, naming what it lacks", async () => {
    await expect(certifyCounter(counterWith(["read: () => count,", ""]))).rejects.toThrow(
      'part of the profile "counter". It lacks read.',
    );
  });

  test("none at all is refused", async () => {
    await expect(certifyCounter(() => ({}))).rejects.toThrow("offers no operations");
  });

  test("an unknown one cannot be required", async () => {
    await expect(certifyCounter(counterWith(), { require: ["countr"] })).rejects.toThrow('Did you mean "counter"?');
  });
});

describe("written cases", () => {
  const run = (content) =>
    certifyCounter(counterWith(), {
      cases: [join(folderWith({ "c.json": content }), "c.json")],
      only: ["shape", "sequence"],
    });

  test.each([
    [{ call: "read", expect: 1 }],
    [{ call: "read", throws: true }],
    [{ call: "acquire", args: [1], rule: "acquire.held" }],
    [{ call: "acquire", args: [1], expect: { token: { $absent: true } } }],
    [{ call: "read", expect: { $oneOf: [1, 2] } }],
  ])("fail when an expectation is not met, though the reply is permitted: %j", async (step) => {
    const { failed } = await run({ sequences: [{ id: "s", steps: [step] }] });
    expect(failed[0].failure.notes[0]).toContain("The contract permits this reply");
  });

  test("fail when the schema disagrees, or fails elsewhere, or a sample is not valid", async () => {
    const { failed } = await run({
      shapeCases: [
        { id: "verdict", valid: true, value: {} },
        { id: "place", valid: false, at: "expiresAt", value: { expiresAt: 1 } },
        { id: "right", valid: false, at: "token", value: { expiresAt: 1 } },
      ],
      records: [{ token: "t", expiresAt: 1 }, { token: 1 }],
    });
    expect(failed.map(({ id }) => id)).toEqual(["records.1", "verdict", "place"]);
  });

  test("are not passed when a reply lacks the part that a later step wants", async () => {
    const steps = [
      { call: "acquire", args: [5], as: "a" },
      { call: "add", args: [{ $from: "a.tokn" }, 1] },
    ];
    const { certificate } = await run({ sequences: [{ id: "s", steps }] });
    expect(certificate.verdict).toBe("inconclusive");
    expect(certificate.reasons[0]).toContain('Did you mean "token"?');
  });

  test("repeat steps, race clients and use a client's own earlier reply", async () => {
    const steps = [
      {
        parallel: [
          [
            { call: "acquire", args: [5], as: "a" },
            { call: "add", args: [{ $from: "a.token" }, 10] },
          ],
          [{ call: "read" }],
        ],
      },
      { repeat: 3, steps: [{ call: "add", args: [{ $from: "a.token" }, { $numbered: 0 }], expect: "added" }] },
      { call: "read", expect: 16 },
    ];
    expect((await run({ sequences: [{ id: "s", steps }] })).certificate).toMatchObject({
      verdict: "conforms",
      calls: 7,
    });
  });
});
