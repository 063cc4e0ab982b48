/** Spreads the bits of a 32-bit number, with MurmurHash3's finaliser. */
export function mixed(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** Of a long text only the two ends are hashed. A text that grows does so at its end. */
const [HEAD, TAIL] = [32, 160];

function ofText(text: string): number {
  let hash = text.length;
  for (let i = 0; i < text.length; i++) {
    if (i === HEAD) i = Math.max(i, text.length - TAIL);
    hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  }
  return hash;
}

function hashing(keepsKeyOrder: boolean): (value: unknown) => number {
  const known = new WeakMap<object, number>();
  function ofContainer(value: object): number {
    let hash = 1;
    if (Array.isArray(value)) for (const item of value) hash = mixed(hash + ofPart(item));
    else {
      for (const key in value) {
        const child = (value as Record<string, unknown>)[key];
        if (child !== undefined) hash = ((keepsKeyOrder ? mixed(hash) : hash) + mixed(ofText(key) ^ ofPart(child))) | 0;
      }
    }
    return mixed(hash);
  }
  function ofPart(value: unknown): number {
    if (typeof value === "string") return ofText(value);
    if (typeof value === "bigint") value = Number(value);
    if (typeof value === "number") return mixed(value + 3) ^ (value / 2 ** 32);
    if (typeof value !== "object" || value === null) return ofText(String(value));
    let hash = known.get(value);
    if (hash === undefined) known.set(value, (hash = ofContainer(value)));
    return hash;
  }
  // Values share their parts but seldom the whole, so remembering the whole would cost more than it saves.
  return (value) => (typeof value === "object" && value !== null ? ofContainer(value) : ofPart(value));
}

/** A 32-bit hash that is the same for values that are `jsonEqual`. Parts are hashed once, so they must not change. */
export const fingerprint: (value: unknown) => number = hashing(false);

/** The same, where the order of keys counts. */
export const orderedFingerprint: (value: unknown) => number = hashing(true);
