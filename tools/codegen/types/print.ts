import type { Options } from "json-schema-to-typescript";
import { generateType } from "json-schema-to-typescript/dist/src/generator.js";
import type { AST } from "json-schema-to-typescript/dist/src/types/AST.js";
import { pascalCase } from "../../schema/names.js";
import { commentLines } from "./comment.js";
import { layOut, VERBATIM } from "./layout.js";
import type { TypeField, Type } from "./type.js";

/** A part that occurs twice is declared apart once it has this many parts of its own. */
const MAX_REPEATED = 6;

/** `type name = …;`, followed by the declarations of the parts that it would otherwise repeat. */
export function printType(name: string, type: Type): string {
  const aliases = nameRepeated(name, type);
  // With this variable set, json-schema-to-typescript prints every tree that it is given.
  const { VERBOSE } = process.env;
  delete process.env.VERBOSE;
  try {
    return [[type, name] as const, ...aliases]
      .map(([part, alias]) => `type ${alias} =${layOut(expressionOf(treeOf(part, aliases)))};\n`)
      .join("");
  } finally {
    if (VERBOSE !== undefined) process.env.VERBOSE = VERBOSE;
  }
}

const OPTIONS = { strictIndexSignatures: false } as Options;
const expressionOf = (tree: AST): string => generateType(tree, OPTIONS);

/** The type as json-schema-to-typescript's own tree. Its `compile` would spend most of the time reading a schema again. */
function treeOf(type: Type, aliases: Map<Type, string>): AST {
  const part = (inner: Type): AST =>
    aliases.has(inner) ? { type: "CUSTOM_TYPE", params: aliases.get(inner)! } : treeOf(inner, aliases);
  switch (type.kind) {
    case "text":
      return { type: "CUSTOM_TYPE", params: type.text };
    case "union":
    case "intersection": {
      const distinct = new Map(type.members.map(part).map((member) => [expressionOf(member), member]));
      return { type: type.kind === "union" ? "UNION" : "INTERSECTION", params: [...distinct.values()] };
    }
    case "array":
      return { type: "ARRAY", params: part(type.item) };
    case "tuple": {
      const { items, rest } = type;
      return { type: "TUPLE", params: items.map(part), minItems: items.length, spreadParam: rest && part(rest) };
    }
    case "object": {
      const members = type.fields.map((field) => {
        const comment = field.comment && commentLines(field.comment).join("\n");
        return { ...MEMBER, keyName: keyOf(field), isRequired: field.required, ast: { ...part(field.type), comment } };
      });
      const index = type.index && { ...MEMBER, keyName: "[k: string]", isIndexSignature: true, ast: part(type.index) };
      return { type: "INTERFACE", params: index ? [...members, index] : members, superTypes: [] };
    }
  }
}

const MEMBER = { isRequired: true, isIndexSignature: false, isPatternProperty: false, isUnreachableDefinition: false };

function keyOf({ key, isPrefix }: TypeField): string {
  return VERBATIM + (isPrefix ? `[key: \`${key}\${string}\`]` : memberName(key));
}

/** `new` is quoted because, as a method, it would declare a constructor. */
export function memberName(key: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(key) && key !== "new" ? key : JSON.stringify(key);
}

/** Names such as `Order$Lines`, from the key above the part. No definition's name holds a `$`. */
function nameRepeated(name: string, root: Type): Map<Type, string> {
  const aliases = new Map<Type, string>();
  const seen = new Map<Type, { size: number; key?: string }>();
  const uses = new Map<string, number>();
  function visit(type: Type, key?: string): number {
    const first = seen.get(type);
    if (first && first.size > MAX_REPEATED && !aliases.has(type)) {
      const alias = `${name}$${pascalCase(first.key ?? "part")}`;
      const copy = (uses.get(alias) ?? 0) + 1;
      uses.set(alias, copy);
      aliases.set(type, copy === 1 ? alias : `${alias}$${copy}`);
    }
    if (first) return first.size;
    const sizes = partsOf(type).map(([part, own]) => visit(part, own || key));
    const size = sizes.reduce((sum, each) => sum + each, type.kind === "object" ? MAX_REPEATED : 1);
    seen.set(type, { size, key });
    return size;
  }
  visit(root);
  return aliases;
}

function partsOf(type: Type): [part: Type, key?: string][] {
  const unnamed = (...parts: (Type | undefined)[]): [Type][] => parts.flatMap((part) => (part ? [[part]] : []));
  if (type.kind === "text") return [];
  if (type.kind === "array") return [[type.item]];
  if (type.kind === "tuple") return unnamed(...type.items, type.rest);
  if (type.kind !== "object") return type.members.map((member) => [member]);
  return [...type.fields.map((field): [Type, string] => [field.type, field.key]), ...unnamed(type.index)];
}
