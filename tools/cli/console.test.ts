import { expect, onTestFinished, test, vi } from "vitest";
import { attended } from "./console.js";

test("a Ctrl-C that arrives twice is one, and a later one ends the process", async () => {
  const listeners = new Map();
  vi.spyOn(process, "on").mockImplementation((name, listener) => (listeners.set(name, listener), process));
  const exit = vi.spyOn(process, "exit").mockImplementation(() => {});
  const now = vi.spyOn(performance, "now");
  // An interrupted run sets a timer that ends the process.
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const interruptAt = (ms) => (now.mockReturnValue(ms), listeners.get("SIGINT")());
  await attended(async ({ signal }) => {
    interruptAt(1000);
    interruptAt(1030);
    expect([signal.aborted, exit.mock.calls]).toEqual([true, []]);
    interruptAt(4000);
    expect(exit.mock.calls).toEqual([[2]]);
  });
});
