import { pascalCase } from "../schema/names.js";
import type { Method, OpenRpc, Slot } from "./openrpc.js";
import { docComment } from "./types/comment.js";
import { memberName } from "./types/print.js";

const RESERVED = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof var void while with yield`.split(/\s+/),
);

/** The declarations, by name, of an interface for each profile and of `Implementation`, which extends them all. */
export function interfacesOf({ description, methods }: OpenRpc, keyOf: (slot: Slot) => string): Map<string, string> {
  const profiles = new Map<string, string>();
  for (const method of methods) {
    const name = `${pascalCase(method.profile)}Profile`;
    profiles.set(name, (profiles.get(name) ?? "") + signatureOf(method, keyOf));
  }
  const heritage = profiles.size > 0 ? ` extends ${[...profiles.keys()].join(", ")}` : "";
  return new Map([
    ...[...profiles].map(([name, members]) => [name, `export interface ${name} {\n${members}}\n`] as const),
    ["Implementation", `${docComment(description)}export interface Implementation${heritage} {}\n`],
  ]);
}

function signatureOf({ name, description, params, result }: Method, keyOf: (slot: Slot) => string): string {
  const names: string[] = [];
  for (const param of params) names.push(identifierFor(param.name, names));
  const comment = [
    description,
    ...params.map((param, index) => param.description && `@param ${names[index]} ${param.description}`),
    result?.description && `@returns ${result.description}`,
  ];
  const list = params.map(({ required, schema }, index) => `${names[index]}${required ? "" : "?"}: ${keyOf(schema)}`);
  const reply = result ? keyOf(result.schema) : "void | null";
  // A definition may itself be named Promise.
  const signature = `${memberName(name)}(${list.join(", ")}): ${reply} | globalThis.Promise<${reply}>;`;
  return `${docComment(comment.filter(Boolean).join("\n"), "  ")}  ${signature}\n`;
}

function identifierFor(name: string, taken: string[]): string {
  const isIdentifier = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name);
  let identifier = isIdentifier ? name : pascalCase(name).replace(/^./u, (first) => first.toLowerCase());
  while (RESERVED.has(identifier) || taken.includes(identifier)) identifier += "_";
  return identifier;
}
