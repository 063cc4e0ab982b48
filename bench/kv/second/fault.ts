// A fault of the second set replaces some operations of the plain store's data.
import type { createData } from "../data.js";

export type Data = ReturnType<typeof createData>;
type Operation = Exclude<keyof Data, "open" | "underFault">;
type Replacements = Partial<
  Pick<Data, "underFault"> & {
    [Op in Operation]: (...args: Parameters<Data[Op]>) => ReturnType<Data[Op]> | Promise<ReturnType<Data[Op]>>;
  }
>;
export type Fault = { about: string; plant: (data: Data) => Replacements };

// The count outlives a store, so that a case of under twenty calls can meet the fault too.
let calls = 0;
export const twentieth = (): boolean => ++calls % 20 === 0;

/** The five writes, each of which tells `changed` once it has changed its key. */
export function afterWrites(data: Data, changed: (key: string) => void): Replacements {
  function told<Reply>(key: string, reply: Reply): Reply {
    if (reply !== false) changed(key);
    return reply;
  }
  return {
    put: (key, value) => told(key, data.put(key, value)),
    delete: (key) => told(key, data.delete(key)),
    cas: (key, expected, value) => told(key, data.cas(key, expected, value)),
    append: (key, value) => told(key, data.append(key, value)),
    putFor: (key, value, ms) => told(key, data.putFor(key, value, ms)),
  };
}
