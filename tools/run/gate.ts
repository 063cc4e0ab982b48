/** Lets only so many steps be in flight, so that cases which share a slow implementation do not run it past its deadline. */
export class Gate {
  private inside = 0;
  private readonly waiting: (() => void)[] = [];
  private onRoom: (() => void) | undefined;

  constructor(private readonly width: number) {}

  /** Gives nothing to wait for if there is room. */
  enter(): Promise<void> | undefined {
    if (this.inside >= this.width) return new Promise((resolve) => this.waiting.push(resolve));
    this.inside++;
    return undefined;
  }

  leave(): void {
    const next = this.waiting.shift();
    if (next) return next();
    this.inside--;
    this.onRoom?.();
  }

  async room(): Promise<void> {
    while (this.inside >= this.width) await new Promise<void>((resolve) => (this.onRoom = resolve));
    this.onRoom = undefined;
  }
}
