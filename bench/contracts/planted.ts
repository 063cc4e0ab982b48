// What the implementations of these contracts share: how a fault is described, and the lock that a race leaves out.
export const KINDS = ["shallow", "deep", "boundary", "race"] as const;
export type FaultKind = (typeof KINDS)[number];
export type Faults = Record<string, readonly [kind: FaultKind, description: string]>;

/** Stands for a trip to the database, during which other calls may run. */
export const roundTrip = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/** For each operation: true if it takes no lock, or a function that names the lock it takes in place of the common one. */
type WrongLocks<Service> = {
  [Name in keyof Service]?:
    | boolean
    | (Service[Name] extends (...args: infer Args) => unknown ? (...args: Args) => string : never);
};

/** Runs the service's calls one at a time, and copies arguments and replies as a network would. */
export function withLock<Service extends object>(service: Service, wrongLocks: NoInfer<WrongLocks<Service>>): Service {
  const queues = new Map<string, Promise<unknown>>();
  const copy = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));
  const methods = Object.entries(service).map(([name, method]) => {
    const wrong = wrongLocks[name as keyof Service];
    const call = (...given: unknown[]): Promise<unknown> => {
      const args = copy(given);
      const run = async (): Promise<unknown> => copy(await method(...args));
      if (wrong === true) return run();
      const lock = typeof wrong === "function" ? `own ${wrong(...args)}` : "common";
      const result = (queues.get(lock) ?? Promise.resolve()).then(run, run);
      queues.set(lock, result);
      return result;
    };
    return [name, call];
  });
  return Object.fromEntries(methods);
}
