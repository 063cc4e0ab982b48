/** A TypeScript type. A part that occurs twice is the same object, so that it can be declared once. */
export type Type =
  | { kind: "text"; text: string }
  | { kind: "union" | "intersection"; members: Type[] }
  | { kind: "array"; item: Type }
  | { kind: "tuple"; items: Type[]; rest?: Type }
  | { kind: "object"; fields: TypeField[]; index?: Type };

export interface TypeField {
  key: string;
  /** The field stands for every key that begins with `key`. */
  isPrefix?: boolean;
  required: boolean;
  type: Type;
  comment?: string;
}

export const text = (source: string): Type => ({ kind: "text", text: source });
export const UNKNOWN: Type = text("unknown");
export const NEVER: Type = text("never");

export function union(types: Type[]): Type {
  const members = distinct(types.flatMap((type) => (type.kind === "union" ? type.members : [type])));
  if (members.includes(UNKNOWN)) return UNKNOWN;
  const possible = members.filter((member) => member !== NEVER);
  return possible.length > 1 ? { kind: "union", members: possible } : (possible[0] ?? NEVER);
}

export function intersection(members: Type[]): Type {
  return members.length > 1 ? { kind: "intersection", members } : (members[0] ?? text("{}"));
}

function distinct(types: Type[]): Type[] {
  return [...new Map(types.map((type) => [type.kind === "text" ? type.text : type, type])).values()];
}
