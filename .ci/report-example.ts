// Writes reports/example and docs/report.png. It needs a build, and chromium on the PATH.
// Run from the root: npx tsx .ci/report-example.ts
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { certify } from "../dist/index.js";
import { openBrowser } from "./checks/report-browser.js";

const out = "reports/example";

rmSync(`${out}/repro`, { recursive: true, force: true });
const { results } = await certify("action-proposals", { module: `${out}/faulty-store.ts`, out });
const broken = new Set(results.flatMap(({ failure }) => failure?.rule ?? []));
assert.deepEqual([...broken].sort(), ["create.repeat", "settle.stale-lease"], "just the planted faults are found");

const browser = await openBrowser();
const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
await page.goto(pathToFileURL(`${out}/action-proposals.html`).href);
// The race is the one to show open.
await page.evaluate(
  "for (const each of document.querySelectorAll('details')) each.open = !!each.querySelector('.timeline')",
);
const end = await page.locator("#lifecycle").boundingBox();
assert.ok(end);
const clip = { x: 0, y: 0, width: 1200, height: end.y + end.height + 20 };
await page.screenshot({ path: "docs/report.png", fullPage: true, clip });
await browser.close();
