import type { Certificate, Result } from "../../generated/assay/index.js";
import { LAYERS } from "../run/options.js";
import { type Markup, markup } from "./markup.js";
import { failureText } from "./terminal.js";
import { staleSentence } from "../certificate/words.js";

interface TestCase {
  name: string;
  outcome?: "failure" | "error" | "skipped";
  message?: string;
  type?: string;
  text?: string;
}

function testCaseOf(certificate: Certificate, result: Result): TestCase {
  const { id: name, status, reason = "", failure, undecided } = result;
  if (status === "pass") return { name };
  if (status === "known") return { name, outcome: "skipped", message: `Known failure: ${reason}` };
  if (status === "skip") return { name, outcome: undecided ? "error" : "skipped", message: reason };
  if (!failure) return { name, outcome: "failure", message: reason };
  const text = failureText(certificate, { ...result, failure });
  return { name, outcome: "failure", message: `${failure.rule}: ${failure.sentence}`, type: failure.rule, text };
}

/** What fails a run without failing a case. Without these, a viewer would show that run as green. */
function verdictCases({ verdict, reasons, staleBaseline = [] }: Certificate): TestCase[] {
  const outcome = verdict === "inconclusive" ? "error" : "failure";
  return [
    ...reasons.map((message): TestCase => ({ name: verdict, outcome, message })),
    ...staleBaseline.map((entry): TestCase => ({
      name: `stale: ${entry.id}`,
      outcome: "failure",
      message: staleSentence(entry),
    })),
  ];
}

function counts(cases: readonly TestCase[]): Markup {
  const count = (wanted: TestCase["outcome"]): number => cases.filter(({ outcome }) => outcome === wanted).length;
  return markup`tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${count("skipped")}"`;
}

function suite(name: string, cases: readonly TestCase[], properties: Markup): Markup {
  // Some viewers keep one test of each name, and could drop the one that failed.
  const seen = new Map<string, number>();
  // GitLab shows an element's text, and not its message.
  const elements = cases.map(({ name: id, outcome, message, type, text = message }) => {
    const nth = (seen.get(id) ?? 0) + 1;
    seen.set(id, nth);
    const open = markup`    <testcase classname="${name}" name="${id}${nth > 1 && ` (${nth})`}"`;
    if (outcome === undefined) return markup`${open}/>\n`;
    const attributes = markup`message="${message}"${type !== undefined && markup` type="${type}"`}`;
    return markup`${open}>\n      <${outcome} ${attributes}>${text}</${outcome}>\n    </testcase>\n`;
  });
  return markup`  <testsuite name="${name}" ${counts(cases)}>\n${properties}${elements}  </testsuite>\n`;
}

/** A suite for each layer, and a test case for each result. */
export function junitXml(certificate: Certificate): string {
  const { contract, results } = certificate;
  const properties = (["verdict", "implementation", "evidence", "seed"] as const).map(
    (name) => markup`      <property name="${name}" value="${certificate[name]}"/>\n`,
  );
  const shared = markup`    <properties>\n${properties}    </properties>\n`;
  const suites = [
    ...LAYERS.map((layer) => ({
      name: `${contract}.${layer}`,
      cases: results.filter((result) => result.layer === layer).map((result) => testCaseOf(certificate, result)),
    })),
    { name: `${contract}.verdict`, cases: verdictCases(certificate) },
  ].filter(({ cases }) => cases.length > 0);
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="${contract}" ${counts(suites.flatMap(({ cases }) => cases))}>
${suites.map(({ name, cases }) => suite(name, cases, shared))}</testsuites>
`.source;
}
