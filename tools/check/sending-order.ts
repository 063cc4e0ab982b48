import type { Model } from "../model/model.js";
import { checkInvariants, type Effect, effectsAt, explain, judged, type Situation } from "./apply.js";
import { type Checker, createChecker } from "./checker.js";
import type { Entry } from "./entry.js";
import { IssuedValues } from "./issued.js";
import { type Judgement, type SearchEffort, UNDECIDED } from "./search.js";

/**
 * Most calls take effect as they are sent, and no lost one does. That order costs one step a call, and where it explains
 * every reply it is a linearization. At the first reply that it does not explain, a search takes over from the start.
 */
export class SendingOrderFirst implements Checker {
  private at: Situation;
  private readonly values = new IssuedValues();
  /** An entry stands for a sending, and an effect for a return. */
  private readonly events: (Entry | Effect)[] = [];
  private readonly unreturned: Effect[] = [];
  private search: Checker | undefined;
  /** The search could not get as far as the order of sending did. */
  private isBehind = false;

  constructor(
    private readonly model: Model,
    private readonly effort?: SearchEffort,
  ) {
    this.at = { state: model.initial, issued: undefined };
  }

  get state(): unknown {
    return (this.search ?? this.at).state;
  }

  open(entry: Entry): void {
    if (!this.search && (!entry.response || this.take(entry))) this.events.push(entry);
    else this.searched()?.open(entry);
  }

  close(entry: Entry): Judgement {
    if (this.search) return this.searched()?.close(entry) ?? UNDECIDED;
    const index = this.unreturned.findIndex((effect) => effect.entry === entry);
    const [effect] = this.unreturned.splice(index, 1) as [Effect];
    this.events.push(effect);
    return { kind: "explained", effect };
  }

  crash(now: number): boolean {
    return this.searched()?.crash(now) ?? false;
  }

  private take(entry: Entry): boolean {
    const call = judged(this.model, entry);
    const { state, issued } = this.at;
    for (const effect of effectsAt(call, state, entry.now)) {
      const fit = explain(call, effect, { state: effect.outcome.next, issued }, this.values);
      if (!fit) continue;
      checkInvariants(call, effect);
      this.at = fit;
      this.unreturned.push(fit.effect);
      return true;
    }
    return false;
  }

  private searched(): Checker | undefined {
    const search = (this.search ??= createChecker(this.model, this.effort));
    for (const event of this.events.splice(0)) {
      if (!("entry" in event)) search.open(event);
      else if ((this.isBehind = search.close(event.entry).kind !== "explained")) break;
    }
    return this.isBehind ? undefined : search;
  }
}
