/** Ways to turn a string into one that careless code, or a database's collation, takes for the same. */
export const TWISTS = {
  upper: (text: string): string => text.toUpperCase(),
  lower: (text: string): string => text.toLowerCase(),
  padded: (text: string): string => `${text} `,
  longer: (text: string): string => `${text}0`,
  shorter: (text: string): string => [...text].slice(0, -1).join(""),
  accented: (text: string): string => text.replace(/[aeiou]/i, "$&\u0301").normalize("NFC"),
  decomposed: (text: string): string => text.normalize("NFD"),
  wildcard: (text: string): string => `${[...text].slice(0, -1).join("")}_`,
  zero: (text: string): string => `0${text}`,
} as const;

export type Twist = keyof typeof TWISTS;
export const TWIST_NAMES = Object.keys(TWISTS) as Twist[];
