import { counted, listed, number } from "../../certificate/words.js";
import { shellWord } from "../../io/shell.js";
import { stepLines, visible } from "../../failure/table.js";
import { keyOf } from "./audit.js";
import { type Explored, WAITS_IN_A_PATH } from "./explore.js";
import type { FaultKind } from "./faults.js";
import type { Audit, AuditedFault, BrokenInvariant, Shown } from "./result.js";

const FAULT_WORDS: Record<FaultKind, string> = {
  "wrong-reply": "gives a wrong reply",
  "forgotten-write": "answers rightly and forgets the write",
  "write-despite-refusal": "refuses and writes all the same",
};

const indent = (text: string): string => text.replace(/^(?=.)/gm, "  ");
const finding = (head: string, ...body: string[]): string => [`✗ ${head}`, ...body.map(indent)].join("\n\n");
const stepsOf = ({ steps }: Shown): string => stepLines(steps).join("\n");
const sum = (counts: number[]): number => counts.reduce((a, b) => a + b, 0);

function scopeText(scope: readonly Explored[]): string {
  const rows = scope.map(({ calls, waits, depth, closed, states, source }) =>
    [calls.length, waits.length + 1, closed ? "any" : depth, number(states)]
      .map((cell) => String(cell).padStart(7))
      .join("")
      .concat(`  ${source}`),
  );
  return [
    `Explored: every path of up to "length" letters of each alphabet, with every permitted outcome and at most`,
    `${WAITS_IN_A_PATH} waits. A restart is a letter too. --json lists the calls.`,
    "",
    "  calls  waits length states  alphabet",
    ...rows,
  ].join("\n");
}

function breachText(breach: BrokenInvariant): string {
  const aside = breach.takesOtherOutcome
    ? ["This path takes an outcome that is permitted but not the reference's own, so a replay may take another."]
    : [];
  const replay = `assay replay ${shellWord(breach.repro)}`;
  return finding(`broken invariant   ${breach.invariant}`, stepsOf(breach), ...aside, replay);
}

function survivorText(fault: AuditedFault): string {
  const { kind, changes, witness } = fault;
  const where = changes.length > 0 ? ` It leaves ${listed(changes.map((path) => path || "the state"))} wrong.` : "";
  const advice = witness
    ? ["This case catches it:", stepsOf(witness), `Add it to the contract's cases: ${witness.repro}`]
    : [
        `Add a case that reaches the rule and then shows the difference. If no call can, say why in the reference:\n  equivalentFaults: { ${JSON.stringify(keyOf(fault))}: "…" }`,
      ];
  return finding(
    `survivor   ${keyOf(fault)}`,
    `No case notices an implementation that ${FAULT_WORDS[kind]}.${where}`,
    ...advice,
  );
}

function findingsOf({
  contract,
  brokenInvariants,
  rules,
  failingCases,
  faults = [],
  wrongExplanations,
  docs,
}: Audit): string[] {
  const unreached =
    "An earlier rule may always decide first, its condition may never hold, or no case or draw reaches it.";
  const unexplaining =
    "It names no kind of fault and rule, gives no reason, or a case can catch that fault. Remove or correct it.";
  const name = shellWord(contract);
  return [
    ...brokenInvariants.map(breachText),
    ...rules
      .filter(({ fired }) => !fired)
      .map(({ id, sentence }) => finding(`never fires   ${id}: ${sentence}`, unreached)),
    ...(failingCases.length > 0
      ? [finding(`the reference does not pass   ${listed(failingCases)}`, `assay certify ${name}`)]
      : []),
    ...faults.filter(({ status }) => status === "survived").map(survivorText),
    ...wrongExplanations.map((key) => finding(`wrong entry in equivalentFaults   ${key}`, unexplaining)),
    ...(docs?.status === "stale"
      ? [finding(`out of date   the rules in ${docs.file}`, `assay audit ${name} --docs ${shellWord(docs.file)}`)]
      : []),
  ];
}

function notesOf(faults: readonly AuditedFault[]): string[] {
  const caught = faults.filter(({ status }) => status === "caught");
  const section = (
    title: string,
    some: AuditedFault[],
    detail: (fault: AuditedFault) => string | undefined,
  ): string[] =>
    some.length === 0
      ? []
      : [[title, ...some.map((fault) => `  ${keyOf(fault)}   ${detail(fault) ?? ""}`.trimEnd())].join("\n")];
  return [
    ...section(
      "Caught only by generated cases:",
      caught.filter(({ written }) => written === undefined),
      ({ witness }) => witness?.repro,
    ),
    ...section(
      "Caught only by written cases:",
      caught.filter(({ generated }) => generated === undefined),
      ({ written }) => written,
    ),
    ...section(
      "Equivalent, as the reference explains:",
      faults.filter(({ status }) => status === "equivalent"),
      ({ reason }) => reason,
    ),
  ];
}

function summaryOf({ contract, seed, scope, invariants, brokenInvariants, rules, faults, docs }: Audit): string {
  const dead = rules.filter(({ fired }) => !fired).length;
  const count = (holds: (fault: AuditedFault) => boolean): number => faults?.filter(holds).length ?? 0;
  const real = count(({ status }) => status !== "equivalent");
  const explored = `${counted(sum(scope.map(({ states }) => states)), "state")} over ${counted(scope.length, "alphabet")}`;
  const rows = [
    ["explored", scope.length > 0 ? explored : "nothing"],
    ["invariants", `${invariants.length}, ${brokenInvariants.length} broken`],
    ["rules", `${rules.length}, ${dead} never fired`],
    ...(faults
      ? [
          [
            "faults",
            `${faults.length} planted, ${faults.length - real} equivalent, ${count(({ status }) => status === "survived")} survived`,
          ],
          ["written", `catch ${count(({ written }) => written !== undefined)} of ${real}`],
          ["generated", `catch ${count(({ generated }) => generated !== undefined)} of ${real}`],
        ]
      : [["faults", "none are planted while an invariant is broken"]]),
    ...(docs ? [["docs", `${docs.file}: ${docs.status}`]] : []),
  ];
  return [`${contract} · audit · seed ${seed}`, ...rows.map(([name = "", text]) => `  ${name.padEnd(13)}${text}`)].join(
    "\n",
  );
}

export function auditText(audit: Audit): string {
  const findings = findingsOf(audit);
  const verdict = audit.holds
    ? `✓ ${audit.contract}: no finding`
    : `✗ ${audit.contract}: ${counted(findings.length, "finding")}`;
  const scope = audit.scope.length > 0 ? [scopeText(audit.scope)] : [];
  return visible([...scope, ...notesOf(audit.faults ?? []), ...findings, summaryOf(audit), verdict].join("\n\n"));
}
