import { createHash, scryptSync } from "node:crypto";
import { isNumber, fromBigInt } from "../../json/number.js";
import type { SchemaObject } from "../../schema/bundle.js";

/** Slow enough to hinder guessing, at a few milliseconds for each new secret. */
const SCRYPT_COST = 2048;
const MOST_TRIES = 200;
const MOST_REMEMBERED = 100_000;

/** The first and the number of the characters that may stand for one. Hexadecimal digits stay such. */
function rangeOf(char: string, isHex: boolean): [first: number, count: number] | undefined {
  if (/\d/.test(char)) return [0x30, 10];
  if (/[a-z]/.test(char)) return [0x61, isHex ? 6 : 26];
  if (/[A-Z]/.test(char)) return [0x41, isHex ? 6 : 26];
  if (char.length > 1) return [0x1f600, 64];
  return char > "\x7f" ? [0xe0, 23] : undefined;
}

/** Text of the same length and kinds of character, so that it meets the same schemas and rules. */
function lookalike(text: string, seed: Buffer, attempt: number): string {
  const bytes = createHash("shake256", { outputLength: text.length }).update(seed).update(`${attempt}`).digest();
  const isHex = /^(?=.*\d)[\da-f-]{16,}$/i.test(text);
  const chars = [...text].map((char, index) => {
    const [first, count] = rangeOf(char, isHex) ?? [];
    return first === undefined ? char : String.fromCodePoint(first + ((bytes[index] as number) % (count as number)));
  });
  return chars.join("");
}

function fits(value: unknown, { pattern, minimum, maximum }: SchemaObject): boolean {
  if (isNumber(value)) return value >= (minimum ?? -Infinity) && value <= (maximum ?? Infinity);
  return pattern === undefined || new RegExp(pattern, "u").test(value as string);
}

/** Forgets the oldest half when it is full, since a service records for ever. */
export function remember<Key, Value>(map: Map<Key, Value>, key: Key, value: Value): void {
  if (map.size >= MOST_REMEMBERED) for (const old of [...map.keys()].slice(0, MOST_REMEMBERED / 2)) map.delete(old);
  map.set(key, value);
}

export interface StandIns {
  /** The stand-in of a string or a whole number, which `schemas` describe. */
  make(secret: unknown, schemas: readonly SchemaObject[]): unknown;
  /** The stand-in of a secret that has been met. */
  known(value: unknown): unknown;
}

/** A stand-in follows from the secret and the key, so it is the same after a restart. */
export function createStandIns(key: string): StandIns {
  const made = new Map<unknown, unknown>();
  const taken = new Map<unknown, true>();

  function search(secret: string | number | bigint, schemas: readonly SchemaObject[]): unknown {
    const text = String(secret);
    const seed = scryptSync(text, key, 32, { N: SCRYPT_COST });
    // What a pattern spells out, as in ^sk_, is no secret.
    const prefixes = schemas.map(({ pattern }) => /^\^([\w-]*)(?![?*{])/.exec(pattern ?? "")?.[1] ?? "");
    const prefix = prefixes.find((each) => each !== "" && text.startsWith(each)) ?? "";
    const candidate = (attempt: number): unknown => {
      const like = prefix + lookalike(text.slice(prefix.length), seed, attempt);
      if (typeof secret === "string") return like;
      return /^-?\d+$/.test(like) ? fromBigInt(BigInt(like)) : Number(like.replace(/[a-z].*/, ""));
    };
    const met = schemas.filter((schema) => fits(secret, schema));
    for (let attempt = 0; attempt < MOST_TRIES; attempt++) {
      const each = candidate(attempt);
      if (each !== secret && !taken.has(each) && met.every((schema) => fits(each, schema))) return each;
    }
    return secret === "" ? secret : `secret-${seed.toString("hex", 0, 8)}`;
  }

  return {
    make(secret, schemas) {
      if (!made.has(secret)) {
        const standIn = search(secret as string | number | bigint, schemas);
        remember(made, secret, standIn);
        remember(taken, standIn, true);
      }
      return made.get(secret);
    },
    known: (value) => made.get(value),
  };
}
