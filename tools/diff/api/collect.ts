import { remembered } from "../../json/memo.js";
import { changeOf, type Listing } from "../listing.js";
import { DIRECTIONS, verdictOf, type Change } from "../result.js";
import type { SchemaPair } from "../subject.js";
import { directionOf, isShown, type ApiChange } from "./exchange.js";

export interface Collector {
  add(operation: string, change: ApiChange): void;
  listing(): Listing;
}

const WITNESS = ["rejectedByNew", "rejectedByOld"] as const;

/** Lists a change once for all the operations to which it does the same. The first of them gives the witnesses. */
export function createCollector({ sides }: SchemaPair): Collector {
  const changes = new Map<string, Change>();

  function add(operation: string, { message, where, effects = [], kind, in: part, identity }: ApiChange): void {
    const shown = effects.filter(isShown);
    const breaks = DIRECTIONS.filter((direction) => shown.some((effect) => directionOf(effect) === direction));
    const doubts = effects.flatMap((it) =>
      "doubt" in it && !breaks.includes(directionOf(it)) ? [[directionOf(it), it.doubt]] : [],
    );
    const isHarmless = breaks.length + doubts.length === 0;
    const change = remembered(
      changes,
      JSON.stringify([identity ?? message, breaks, doubts, isHarmless || part]),
      (): Change => {
        const [side, at] = [sides[where[0]], where[1]];
        const place = { side, site: typeof at === "string" ? side.siteAt(at) : at, name: "", when: [] };
        return {
          ...changeOf(place, message),
          breaks,
          ...(doubts.length > 0 && { unknown: Object.fromEntries(doubts) }),
          ...(kind && { kind }),
          ...(part && { in: part }),
          operations: [],
          ...(shown.length > 0 && {
            shownBy: Object.fromEntries(shown.map((it) => [directionOf(it), WITNESS[it.age]])),
          }),
          ...Object.fromEntries(
            shown
              .filter(({ age }, index) => shown.findIndex((it) => it.age === age) === index)
              .map((it) => [WITNESS[it.age], it.witness()]),
          ),
        };
      },
    );
    if (change.in !== part) delete change.in;
    if (!change.operations!.includes(operation)) change.operations!.push(operation);
  }

  function listing(): Listing {
    const rank = ({ breaks, unknown }: Change): number => (breaks.includes("backward") ? 0 : unknown?.backward ? 1 : 2);
    const all = [...changes.values()].sort((a, b) => rank(a) - rank(b));
    return { backward: verdictOf(all, "backward"), forward: verdictOf(all, "forward"), changes: all };
  }

  return { add, listing };
}
