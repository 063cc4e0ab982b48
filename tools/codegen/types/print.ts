import { compile, type JSONSchema } from "json-schema-to-typescript";
import { pascalCase } from "../../schema/names.js";
import { commentLines } from "./comment.js";
import { layOut, VERBATIM } from "./layout.js";
import type { Field, Type } from "./type.js";

/** A part that occurs twice is declared apart once it has this many parts of its own. */
const MAX_REPEATED = 6;

/** `type name = …;`, followed by the declarations of the parts that it would otherwise repeat. */
export async function printType(name: string, type: Type): Promise<string> {
  const aliases = nameRepeated(name, type);
  const declarations: string[] = [];
  for (const [part, alias] of [[type, name] as const, ...aliases])
    declarations.push(`type ${alias} =${layOut(await expressionOf(schemaOf(part, aliases)))};\n`);
  return declarations.join("");
}

async function expressionOf(schema: JSONSchema): Promise<string> {
  // The wrapper makes an object a type alias. Unlike an interface, that is assignable to a type such as `Json`.
  const options = { bannerComment: "", format: false, maxItems: -1 };
  const declaration = await compile({ anyOf: [schema] } as Parameters<typeof compile>[0], "T", options);
  return declaration.slice(declaration.indexOf("export type T = ") + "export type T = ".length).trim();
}

/** The type in the few keywords that json-schema-to-typescript renders exactly. */
function schemaOf(type: Type, aliases: Map<Type, string>): JSONSchema {
  const part = (inner: Type): JSONSchema =>
    aliases.has(inner) ? { tsType: aliases.get(inner)! } : schemaOf(inner, aliases);
  switch (type.kind) {
    case "text":
      return { tsType: type.text };
    case "union":
      return { anyOf: type.members.map(part) };
    case "intersection":
      return { allOf: type.members.map(part) };
    case "array":
      return { type: "array", items: part(type.item) };
    case "tuple": {
      const { items, rest } = type;
      if (items.length === 0) return { tsType: "[]" };
      const end = rest ? { additionalItems: part(rest) } : { maxItems: items.length };
      return { anyOf: [{ type: "array", items: items.map(part), minItems: items.length, ...end }] };
    }
    case "object": {
      const property = ({ type, comment }: Field): JSONSchema =>
        comment ? { ...part(type), description: commentLines(comment).join("\n") } : part(type);
      return {
        type: "object",
        properties: Object.fromEntries(type.fields.map((field) => [keyOf(field), property(field)])),
        required: type.fields.filter(({ required }) => required).map(keyOf),
        additionalProperties: type.index ? part(type.index) : false,
      };
    }
  }
}

function keyOf({ key, isPrefix }: Field): string {
  return VERBATIM + (isPrefix ? `[key: \`${key}\${string}\`]` : memberName(key));
}

/** `new` is quoted because, as a method, it would declare a constructor. */
export function memberName(key: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(key) && key !== "new" ? key : JSON.stringify(key);
}

/** Names such as `Order$Lines`, from the key above the part. No definition's name holds a `$`. */
function nameRepeated(name: string, root: Type): Map<Type, string> {
  const aliases = new Map<Type, string>();
  const seen = new Map<Type, { size: number; alias: string }>();
  const uses = new Map<string, number>();
  function visit(type: Type, alias: string): number {
    const first = seen.get(type);
    if (first && first.size > MAX_REPEATED && !aliases.has(type)) {
      const copy = (uses.get(first.alias) ?? 0) + 1;
      uses.set(first.alias, copy);
      aliases.set(type, copy === 1 ? first.alias : `${first.alias}$${copy}`);
    }
    if (first) return first.size;
    const sizes = partsOf(type).map(([part, key]) => visit(part, key ? `${name}$${pascalCase(key)}` : alias));
    const size = sizes.reduce((sum, each) => sum + each, type.kind === "object" ? MAX_REPEATED : 1);
    seen.set(type, { size, alias });
    return size;
  }
  visit(root, `${name}$Part`);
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
