import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 200;
/** A file's time stamp comes from a coarser clock than `Date.now()`. */
const CLOCK_SLACK_MS = 20;

/**
 * Runs `build`, and again whenever a path that it gives has changed, until `signal` aborts. Paths are polled, which
 * also sees a file that an editor replaces, or that is on a mounted volume. A build that fails gives none, since it
 * cannot know which files it would have read, and is tried again after a pause.
 */
export async function watch(build: () => Promise<string[] | undefined>, signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted) {
    const started = Date.now();
    const paths = await build();
    const ended = Date.now();
    if (!paths) {
      await sleep(Math.max(POLL_MS, 3 * (ended - started)));
      continue;
    }
    const seen = paths.map(changedAt);
    if (seen.some((time) => time > started - CLOCK_SLACK_MS && time <= Date.now())) await sleep(CLOCK_SLACK_MS);
    else while (!signal?.aborted && paths.every((path, index) => changedAt(path) === seen[index])) await sleep(POLL_MS);
  }
}

function changedAt(path: string): number {
  try {
    return statSync(path).ctimeMs;
  } catch {
    return 0;
  }
}
