import { beforeAll, describe, expect, test } from "vitest";
import { conclude } from "../certificate/verdict.js";
import { junitXml } from "./junit.js";
import { markdownSummary } from "./markdown.js";
import { htmlPage } from "./page/page.js";
import { factsOf } from "../certificate/read.js";
import { withHostileText } from "./testing/hostile.js";
import { certified, CORRECT, LATE_EXPIRY, RACY } from "./testing/runs.js";

let passing, failing, racing;
beforeAll(async () => {
  const lifecycle = { name: "lease", transitions: [{ from: null, to: "held", count: 3 }] };
  passing = await certified(CORRECT, { runs: 5 });
  failing = await certified(LATE_EXPIRY, { only: ["shape", "sequence"], case: "lease*" });
  racing = { ...(await certified(RACY, { only: ["concurrency"] })), lifecycle };
});
const changed = (certificate, change) => conclude({ ...factsOf(certificate), ...change });
const totals = (xml) => /<testsuites name="counter" (.*)>/.exec(xml)[1];

describe("JUnit", () => {
  test("has a test for each result, and a failure's steps", () => {
    expect(totals(junitXml(failing))).toBe('tests="3" failures="1" errors="0" skipped="2"');
    expect(junitXml(failing)).toMatch(/<failure [^>]*type="add.no-lease">[^<]*expected &quot;no-lease&quot;/);
  });

  test.each([
    [{ staleBaseline: [{ id: "a", signature: "b", reason: "c" }] }, 'failures="1" errors="0"'],
    [{ profiles: { covered: [], notCovered: ["p"], required: ["p"] } }, 'failures="1" errors="0"'],
    [{ interrupted: true }, 'failures="0" errors="1"'],
    [{ results: [] }, 'failures="0" errors="1"'],
  ])("is not green for a run that is not, though no case failed: %j", (change, expected) => {
    expect(totals(junitXml(changed(passing, change)))).toContain(expected);
  });

  test("tells apart cases with one id", () => {
    const results = ["pass", "fail"].map((status) => ({ layer: "shape", id: "twin", status }));
    expect(junitXml(changed(passing, { results }))).toMatch(/name="twin"\/>[^]*name="twin \(2\)">/);
  });
});

test("Markdown stays small enough for a comment, however much fails", () => {
  const result = failing.results.find(({ failure }) => failure);
  const results = Array.from({ length: 500 }, (_, i) => ({
    ...result,
    failure: { ...result.failure, rule: `rule-${i}`, notes: ["x".repeat(20_000)] },
  }));
  const markdown = markdownSummary(changed(failing, { results }));
  expect(markdown).toContain("fails: 500 failures");
  expect(markdown.length).toBeLessThan(65_536);
});

describe("the page", () => {
  test("draws each race by itself, and a later read that shows its fault", () => {
    const [result] = racing.results;
    const raced = (client, start, end) => ({
      kind: "call",
      operation: "add",
      text: "",
      reply: "added",
      client,
      start,
      end,
    });
    const read = { kind: "call", operation: "read", text: "", reply: "1", unexplained: true };
    const steps = [raced(1, 0, 1), raced(2, 2, 3), raced(1, 0, 3), raced(2, 1, 2), read];
    const page = htmlPage({ ...racing, results: [{ ...result, failure: { ...result.failure, steps } }] });
    expect(page.match(/race of calls \d to \d/g)).toEqual(["race of calls 1 to 2", "race of calls 3 to 4"]);
    expect(page).toMatch(/afterwards[^]*class="call wrong"[^]*read[^]*no order explains this/);
  });

  test.each([
    [
      ["__proto__", "constructor"],
      ["constructor", "__proto__"],
    ],
    [["a", "a"]],
    [[null, ""]],
  ])("draws any lifecycle: %j", (...pairs) => {
    const transitions = pairs.map(([from, to]) => ({ from, to, count: 1 }));
    const [svg] = /<svg[^]*<\/svg>/.exec(htmlPage({ ...passing, lifecycle: { name: "n", transitions } }));
    expect(svg).not.toMatch(/NaN|Infinity|undefined/);
  });
});

describe("hostile text", () => {
  test.each([junitXml, htmlPage])("adds no tag and no forbidden character: %o", (render) => {
    for (const certificate of [passing, failing, racing]) {
      const source = render(withHostileText(certificate));
      expect(source).toContain("&lt;img class=injected");
      expect(source).not.toMatch(/[^\P{Cc}\n]|\p{Cs}|\ufffe|\]\]>|<img|<script class|<\/title><|onerror="/u);
    }
  });

  test("is only ever code in Markdown", () => {
    const prose = markdownSummary(withHostileText(failing))
      .replace(/^(`{3,})text\n[^]*?\n\1`*$/gm, "")
      .replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
    expect(prose.replace(/\s+/g, " ")).toBe(
      "## ✗ fails: 1 failure in 4 calls Implementation · contract version · seed 1 ### · 1 failure ",
    );
  });
});

test("the page tells what a run left out from what the contract lacks", () => {
  const rules = [{ id: "a", sentence: "A rule.", reached: 0 }];
  expect(htmlPage(changed(racing, { rules }))).toMatch(/none ran[^]*some rules were not reached/);
  expect(htmlPage(passing)).toContain("none apply");
  expect(htmlPage(passing)).not.toContain("none ran");
});

test("every JUnit outcome has its message as text too, which is what GitLab shows", () => {
  const results = [{ layer: "sequence", id: "a", status: "skip", undecided: true, reason: "no order was found" }];
  const staleBaseline = [{ id: "a", signature: "b", reason: "c" }];
  const xml = junitXml(changed(passing, { results, staleBaseline }));
  expect(xml).toMatch(/<error [^>]*>no order was found<[^]*<failure [^>]*>a no longer fails/);
});

test("the verdict's line says which profiles were not covered", () => {
  const partial = changed(passing, { profiles: { covered: ["a"], notCovered: ["admin"], required: [] } });
  expect(markdownSummary(partial)).toMatch(/^## ✓ .* conforms: .*; the profile `admin` is not covered\n/);
  expect(htmlPage(partial)).toMatch(/<h1>.*the profile &quot;admin&quot; is not covered/);
});
