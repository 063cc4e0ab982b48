import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import type { Certificate, Result } from "../../generated/assay/index.js";
import { junitXml } from "../../tools/report/junit.js";
import { markdownSummary } from "../../tools/report/markdown.js";
import { htmlPage } from "../../tools/report/page/page.js";
import { readCertificate } from "../../tools/certificate/read.js";
import { HOSTILE, withHostileText } from "../../tools/report/testing/hostile.js";
import { COUNTER, edited } from "../../tools/run/testing/counter.js";
import { certify } from "../../dist/index.js";
import { openBrowser } from "./report-browser.js";

const scratch = mkdtempSync(join(tmpdir(), "assay report "));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

function saved(name: string, text: string): string {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

async function counterReport(name: string, edits: [string, string][], options: object = {}): Promise<string> {
  const module = saved(`${name}.mjs`, `export default ${edited(COUNTER, ...edits)};`);
  await certify("counter", { module, runs: 40, out: join(scratch, name), ...options });
  return join(scratch, name, "counter.html");
}

const browser = await openBrowser();

/** Uses a report, which must log nothing, fetch nothing and hold no element that its text asked for. */
async function visit(name: string, file: string, use: (page: Page) => Promise<void>): Promise<void> {
  const [page, url, faults] = [await browser.newPage(), pathToFileURL(file).href, [] as string[]];
  page.setDefaultTimeout(120_000);
  page.on("console", (message) => faults.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(`error: ${error.message}`));
  page.on("request", (request) => request.url() !== url && faults.push(`request: ${request.url()}`));
  await page.goto(url);
  await use(page);
  assert.deepEqual([await page.locator(".injected, img").count(), await page.locator("script").count()], [0, 1]);
  assert.deepEqual(faults, []);
  await page.close();
  console.log(`ok  ${name}`);
}

const shown = (page: Page, selector: string): Promise<string[]> => page.locator(`${selector}:visible`).allInnerTexts();
const RESULT_IDS = "#results [data-items] > :not(.off) code";

async function typeFilter(page: Page, text: string): Promise<void> {
  await page.keyboard.press("/");
  await page.keyboard.type(text);
}

await visit("a passing report", await counterReport("passing", []), async (page) => {
  assert.match(await page.innerText("h1"), /counter conforms\s+no violation in [\d,]+ calls/);
  assert.equal((await shown(page, "#rules tbody tr")).length, 5);
  await typeFilter(page, "LEASE sequence");
  assert.deepEqual(await shown(page, RESULT_IDS), ["lease-ends-at-its-deadline", "new-lease-fences-the-old"]);
  await page.keyboard.press("Escape");
  assert.equal((await shown(page, RESULT_IDS)).length, 9);

  const background = (): Promise<string> => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.press("#theme", "Enter");
  assert.equal(await background(), light);
});

const late = await counterReport("failing", [["clock() < lease", "clock() <= lease"]]);
await visit("a failing report", late, async (page) => {
  assert.match(await page.innerText("#failure-1"), /Expected\s+"no-lease"\s+Actual\s+"added"[^]*assay replay/);
  await page.selectOption("#status", "fail");
  await page.selectOption("#layer", "sequence");
  assert.equal((await shown(page, RESULT_IDS)).length, 2);
  await page.press("#results tbody tr:nth-child(2) a", "Enter");
  assert.match(await page.innerText("details:target[open]"), /new-lease-fences-the-old[^]*Expected/);
  await typeFilter(page, "no such thing");
  assert.equal((await shown(page, ".none")).length, 3);
});

const racy = await counterReport("race", [["/* between check and write */", "await null;"]]);
await visit("a race report", racy, async (page) => {
  await typeFilter(page, "concurrency");
  assert.deepEqual(await shown(page, RESULT_IDS), ["races"]);
  await page.keyboard.press("Escape");
  assert.deepEqual(await shown(page, ".lane"), ["client 1", "client 2"]);
  assert.match(await page.innerText(".call.wrong"), /acquire[^]*no order explains this/);
  const [a, b] = await Promise.all((await page.locator(".call").all()).map((call) => call.boundingBox()));
  assert.ok(a && b && a.y < b.y && b.x < a.x + a.width && a.x < b.x + b.width, "the two calls overlap");
});

const literal = JSON.stringify(HOSTILE);
const sequences = [{ id: HOSTILE, steps: [{ call: "add", args: [HOSTILE, 1] }] }];
const hostile = await counterReport(
  "hostile",
  [
    ['return "no-lease"', `throw new Error(${literal})`],
    ["read: () => count", `name: ${literal}, read: () => ${literal}`],
  ],
  { cases: [saved("cases.json", JSON.stringify({ sequences }))] },
);
await visit("hostile ids, replies and names", hostile, async (page) => {
  await typeFilter(page, "<img sequence");
  for (const place of ["header", "#failures", "#results"])
    assert.match(await page.innerText(place), /<img class=injected/);
});

const EXAMPLE = "reports/example/action-proposals";
const example = readCertificate(`${EXAMPLE}.json`).certificate;
for (const [extension, render] of Object.entries({ html: htmlPage, md: markdownSummary, xml: junitXml })) {
  const isCurrent = readFileSync(`${EXAMPLE}.${extension}`, "utf8") === render(example);
  assert.ok(isCurrent, `${EXAMPLE}.${extension} is out of date. Run: npx tsx .ci/report-example.ts`);
}

const poisoned = withHostileText(example);
await visit("hostile text in every field", saved("poisoned.html", htmlPage(poisoned)), async (page) => {
  assert.equal(
    await page.locator("svg rect").count(),
    new Set(example.lifecycle?.transitions.map(({ to }) => to)).size,
  );
  assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "the page is no wider");
  const tags = await page.evaluate((xml) => {
    const parsed = new DOMParser().parseFromString(xml, "text/xml");
    return [...new Set([...parsed.querySelectorAll("*")].map(({ tagName }) => tagName))].sort().join(" ");
  }, junitXml(poisoned));
  assert.equal(tags, "failure properties property skipped testcase testsuite testsuites");
});

const poisonedFailure = poisoned.results.find(({ failure }) => failure) as Result;
const many = { ...poisoned, results: Array.from({ length: 30 }, () => ({ ...poisonedFailure })) };
await visit("hostile text past the first page", saved("many.html", htmlPage(many)), async (page) => {
  await page.fill("#filter", "signature <img");
  await page.press("#failures .more", "Enter");
  await page.keyboard.press("Enter");
  assert.match(await page.innerText("#failure-26 .steps"), /<img class=injected/);
});

const failed = example.results.find(({ failure }) => failure) as Result;
const results = Array.from({ length: 10_000 }, (_, i): Result => {
  const id = `case-${String(i).padStart(5, "0")}`;
  return i % 2 === 0 ? { ...failed, id } : { layer: "shape", id, status: "pass" };
});
const large: Certificate = { ...example, results };
await visit("10,000 results, half of them failures", saved("large.html", htmlPage(large)), async (page) => {
  // It stays quick because it lays out one page of each list, which unlike a time can be asserted on any machine.
  const laidOut = (): Promise<number> =>
    page.evaluate("[...document.querySelectorAll('[data-items] > *')].filter((item) => item.offsetParent).length");
  assert.equal(await laidOut(), 25 + example.rules.length + 100);
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable");
  const cpuMs = async (): Promise<number> =>
    1000 * (await tools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime")!.value;
  await page.reload();
  const loadMs = await cpuMs();
  await page.fill("#filter", "case-09999");
  const filterMs = (await cpuMs()) - loadMs;
  assert.deepEqual(await shown(page, RESULT_IDS), ["case-09999"]);
  await page.keyboard.press("Escape");
  await page.press("#results .more", "Enter");
  assert.equal(await page.locator(RESULT_IDS).count(), 500);
  await page.press("#results tbody tr:nth-child(400) a", "Enter");
  assert.ok(await page.isVisible("#failure-400 .steps"));
  console.log(
    `    the page's thread took ${loadMs.toFixed(0)} ms of CPU to load, and ${filterMs.toFixed(0)} ms to filter`,
  );
});

await browser.close();
