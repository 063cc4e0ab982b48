import type { ShownStep } from "../../../generated/assay/index.js";
import { grouped } from "../../json/grouped.js";
import { type Markup, markup } from "../markup.js";

/** A step, with the number that the table of steps gives its call. */
export type Numbered = ShownStep & { number: number };

type RacedStep = Numbered & { client: number; start: number; end: number };

/** A case that was not shrunk may race again and again. It is the last races that matter. */
const MOST_RACES = 3;
const MOST_CALLS = 64;
/** Longer ones would stretch a bar, and are left to the table. */
const LONGEST_ARGUMENTS = 20;

const isRaced = (step: Numbered): step is RacedStep =>
  step.client !== undefined && step.start !== undefined && step.end !== undefined;

/** Calls are listed as they were sent, and each race counts its events from 0. */
function racesIn(steps: readonly Numbered[]): RacedStep[][] {
  const races: RacedStep[][] = [];
  for (const step of steps.filter(isRaced)) if (step.start === 0 || !races.at(-1)?.push(step)) races.push([step]);
  return races;
}

/** A lane for each client, and a column for each event. `later` is a call after the race that shows its fault. */
function timeline(
  race: readonly RacedStep[],
  later: Numbered | undefined,
  blame: string,
  caption = `The race of calls ${race[0]?.number} to ${race.at(-1)?.number}.`,
): Markup {
  const lanes = grouped(race, ({ client }) => client).sort(([a], [b]) => a.client - b.client);
  const events = Math.max(...race.map(({ end }) => end)) + 1;
  const lane = (name: string, row: number): Markup =>
    markup`<span class="lane" style="grid-row:${row}">${name}</span> <hr style="grid-row:${row}">`;
  const bar = (
    { number, operation, text, reply, unexplained }: Numbered,
    row: number,
    from: number,
    to: number,
  ): Markup =>
    markup`<div class="call${unexplained && " wrong"}" style="grid-area:${row}/${from + 2}/auto/${to + 3}" title="${operation} ${text}">
<span><span class="dim">${number}</span> ${operation}</span> ${text.length <= LONGEST_ARGUMENTS && markup`<span>${text}</span>`} <span>→ ${reply}</span> ${unexplained && markup`<b>✗ ${blame}</b>`}</div>\n`;
  const rows = lanes.map((calls, i) => [
    lane(`client ${calls[0].client}`, i + 1),
    calls.map((call) => bar(call, i + 1, call.start, call.end)),
  ]);
  const after = later && [lane("afterwards", lanes.length + 1), bar(later, lanes.length + 1, events, events + 1)];
  return markup`<figure><figcaption>${caption} Each bar runs from a call to its reply, in the order of events, not to scale.</figcaption>
<div class="scroll"><div class="timeline" style="--events:${events + (later ? 2 : 0)}">${rows}${after}</div></div></figure>`;
}

/** All the calls on one timeline, one race after another. A call in turn takes the first lane. */
export function wholeTimeline(steps: readonly Numbered[], blame: string): Markup {
  let [offset, events] = [0, 0];
  const calls = steps
    .filter(({ kind }) => kind === "call")
    .map(({ client = 1, start = 0, end = 1, ...step }) => {
      if (start === 0) offset = events;
      events = Math.max(events, offset + end + 1);
      return { ...step, client, start: offset + start, end: offset + end };
    });
  return timeline(calls, undefined, blame, "Each call is numbered by its line.");
}

/** `blame` marks the call that failed. */
export function timelines(steps: readonly Numbered[], blame: string): Markup[] {
  const races = racesIn(steps).slice(-MOST_RACES);
  const culprit = steps.find((step) => step.unexplained && !isRaced(step));
  return races
    .filter(({ length }) => length <= MOST_CALLS)
    .map((race) => timeline(race, race === races.at(-1) ? culprit : undefined, blame));
}
