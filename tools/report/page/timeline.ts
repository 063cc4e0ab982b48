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
  fault?: { text: string; start: number; end: number },
): Markup {
  const lanes = grouped(race, ({ client }) => client).sort(([a], [b]) => a.client - b.client);
  const events = Math.max(...race.map(({ end }) => end), fault?.end ?? 0) + 1;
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
  const band = fault && [
    lane("fault", lanes.length + 1),
    markup`<div class="call fault" style="grid-area:${lanes.length + 1}/${fault.start + 2}/auto/${fault.end + 3}"><span>${fault.text}</span></div>`,
  ];
  return markup`<figure><figcaption>${caption} Each bar runs from a call to its reply, in the order of events, not to scale.</figcaption>
<div class="scroll"><div class="timeline" style="--events:${events + (later ? 2 : 0)}">${rows}${after}${band}</div></div></figure>`;
}

/** All the calls on one timeline, one race after another. A call in turn takes the first lane. */
export function wholeTimeline(
  steps: readonly Numbered[],
  blame: string,
  caption = "Each call is numbered by its line.",
): Markup {
  let [offset, events] = [0, 0];
  const calls: RacedStep[] = [];
  /** For the start of a fault and for its end, how many calls were sent before it. */
  const faults: { text: string; calls: number }[] = [];
  for (const { client = 1, start = 0, end = 1, ...step } of steps) {
    if (step.kind === "fault") faults.push({ text: step.text, calls: calls.length });
    if (step.kind !== "call") continue;
    if (start === 0) offset = events;
    events = Math.max(events, offset + end + 1);
    calls.push({ ...step, client, start: offset + start, end: offset + end });
  }
  // Each of the two gets a column of its own.
  const [from = Infinity, to = Infinity] = faults.map((each) => calls[each.calls]?.start ?? events);
  const column = (event: number): number => event + Number(event >= from) + Number(event >= to);
  const moved = calls.map((call) => ({ ...call, start: column(call.start), end: column(call.end) }));
  const fault = faults[0] && {
    text: faults[0].text.replace(/^fault | starts$/g, ""),
    start: from,
    end: Math.min(to + 1, events),
  };
  return timeline(moved, undefined, blame, caption, fault);
}

/** `blame` marks the call that failed. */
export function timelines(steps: readonly Numbered[], blame: string): Markup[] {
  if (steps.some(({ kind }) => kind === "fault") && steps.length <= MOST_CALLS)
    return [wholeTimeline(steps, blame, "The calls that matter, and the fault.")];
  const races = racesIn(steps).slice(-MOST_RACES);
  const culprit = steps.find((step) => step.unexplained && !isRaced(step));
  return races
    .filter(({ length }) => length <= MOST_CALLS)
    .map((race) => timeline(race, race === races.at(-1) ? culprit : undefined, blame));
}
