import { setImmediate as nextTurn } from "node:timers/promises";

/** Lets only so many calls be in flight, so that cases which share a slow implementation do not run it past its deadline. */
export class Gate {
  private inside = 0;
  private readonly waiting: { calls: number; admit: (burst: Promise<void>) => void }[] = [];
  private nextBurst: Promise<void> | undefined;
  private onRoom: (() => void) | undefined;

  constructor(private readonly width: number) {}

  /** The calls of a race enter together. */
  enter(calls = 1): Promise<void> {
    if (this.inside >= this.width) return new Promise((admit) => this.waiting.push({ calls, admit }));
    this.inside += calls;
    return this.burst();
  }

  /** Settles once the replies in hand are judged. Calls that go out in a burst wake a server once, and not once each. */
  burst(): Promise<void> {
    return (this.nextBurst ??= new Promise((resolve) =>
      process.nextTick(() => ((this.nextBurst = undefined), resolve())),
    ));
  }

  leave(calls = 1): void {
    this.inside -= calls;
    for (let next; this.inside < this.width && (next = this.waiting.shift()); next.admit(this.burst()))
      this.inside += next.calls;
    if (this.inside < this.width) this.onRoom?.();
  }

  /** How many more calls would fit, once timers, replies and the cases that are under way have had their turn. */
  async room(): Promise<number> {
    for (await nextTurn(); this.inside >= this.width; await nextTurn()) {
      await new Promise<void>((resolve) => (this.onRoom = resolve));
      this.onRoom = undefined;
    }
    return this.width - this.inside;
  }
}
