import { isNegation } from "../../logic/complement.js";
import { memoised } from "../../json/memo.js";
import { jsonText } from "../../json/text.js";
import { preview } from "../../json/value.js";
import type { Schema, SchemaObject } from "../../schema/bundle.js";

/** What a type cannot say, or says only in part. */
const TAGGED = `minimum exclusiveMinimum maximum exclusiveMaximum multipleOf minLength maxLength pattern format minItems
  maxItems uniqueItems contains minContains maxContains minProperties maxProperties propertyNames dependentRequired
  default`.split(/\s+/) as (keyof SchemaObject)[];

/** The text of a doc comment: the description, then a tag for each constraint. */
export const commentOf = memoised(writeComment);

function writeComment(schema: Schema): string | undefined {
  const parts = describingParts(schema).filter((part) => !isNegation(part));
  const description = parts.find((part) => part.description)?.description ?? parts.find((part) => part.title)?.title;
  const sections = [[description?.trim() ?? ""], parts.flatMap(describedValues), [...new Set(parts.flatMap(tagsOf))]];
  const written = sections.map((lines) => lines.join("\n")).filter(Boolean);
  return written.join("\n\n") || undefined;
}

/** The schema, its `allOf`, and the one branch beside `null`. A `$ref` has a comment of its own. */
function describingParts(schema: Schema): SchemaObject[] {
  const found = new Set([schema]);
  for (const each of found) {
    if (typeof each === "boolean") continue;
    const branches = branchesOf(each).filter(({ type }) => type?.join() !== "null");
    for (const part of [...(each.allOf ?? []), ...(branches.length === 1 ? branches : [])]) found.add(part);
  }
  return [...found].filter((each) => typeof each === "object");
}

function branchesOf({ anyOf, oneOf }: SchemaObject): SchemaObject[] {
  return (oneOf ?? anyOf ?? []).filter((branch) => typeof branch === "object");
}

function describedValues(schema: SchemaObject): string[] {
  return branchesOf(schema)
    .filter((branch) => branch.const !== undefined && branch.description)
    .map((branch) => `- \`${preview(branch.const)}\`: ${branch.description!.trim().replaceAll("\n", "\n  ")}`);
}

function tagsOf(schema: SchemaObject): string[] {
  const { type = [], items = true, patternProperties = {}, unassertedFormat, not } = schema;
  const shown = (value: unknown, keyword: string): string =>
    typeof value === "string" && keyword !== "default" ? value : preview(value, 200);
  return [
    type.includes("integer") && !type.includes("number") && "@integer",
    ...TAGGED.filter((keyword) => keyword in schema).map((keyword) => `@${keyword} ${shown(schema[keyword], keyword)}`),
    unassertedFormat !== undefined && `@format ${unassertedFormat} (not checked)`,
    ...Object.keys(patternProperties).map((pattern) => `@patternProperties ${pattern}`),
    not !== undefined && `@not ${preview(not, 200)}`,
    conditionTag(schema),
    ...describingParts(items)
      .flatMap(tagsOf)
      .map((tag) => `@items ${tag.slice(1)}`),
    schema.readOnly === true && "@readonly",
    schema.writeOnly === true && "@writeOnly",
    schema.deprecated === true && "@deprecated",
  ].filter((tag) => tag !== false);
}

/** A condition on a bound or a pattern cannot split the type. */
function conditionTag(schema: SchemaObject): string | false {
  if (schema.if === undefined) return false;
  const condition = jsonText(schema.if)!;
  const clauses = (["if", "then", "else"] as const).filter((keyword) => schema[keyword] !== undefined);
  const isUntyped = TAGGED.some((keyword) => condition.includes(`"${keyword}":`));
  return isUntyped && `@${clauses.map((keyword) => `${keyword} ${preview(schema[keyword], 200)}`).join(" ")}`;
}

/** The lines of a comment, none of which can end it. */
export function commentLines(comment: string): string[] {
  return comment.replaceAll("*/", "*\\/").split(/\r\n|[\r\n\u2028\u2029]/);
}

/** A doc comment with its line break, or nothing. */
export function docComment(comment: string | undefined, indent = ""): string {
  if (!comment) return "";
  const lines = commentLines(comment);
  if (lines.length === 1) return `${indent}/** ${lines[0]} */\n`;
  return ["/**", ...lines.map((line) => ` * ${line}`.trimEnd()), " */"].map((line) => `${indent}${line}\n`).join("");
}
