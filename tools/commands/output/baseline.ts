import { existsSync } from "node:fs";
import type { Baseline, BaselineEntry } from "../../../generated/assay/index.js";
import { keyOfEntry } from "../../certificate/baseline.js";
import { syntaxOf } from "../../io/document.js";
import { readText } from "../../io/text.js";
import { prettyJson } from "./repros.js";

/** The text of a baseline. A file that holds `earlier` is edited, so that its comments and other keys stay. */
export async function baselineText(
  file: string,
  baseline: Baseline,
  earlier: readonly BaselineEntry[],
): Promise<string> {
  const isYaml = syntaxOf(file) === "yaml";
  if (!existsSync(file)) return isYaml ? (await import("yaml")).stringify(baseline) : prettyJson(baseline);
  const [had, has] = [new Set(earlier.map(keyOfEntry)), new Set(baseline.entries.map(keyOfEntry))];
  const dropped = earlier.flatMap((entry, index) => (has.has(keyOfEntry(entry)) ? [] : [index])).reverse();
  const added = baseline.entries.filter((entry) => !had.has(keyOfEntry(entry)));
  let text = readText(file, syntaxOf(file));
  if (dropped.length + added.length === 0) return text;

  if (isYaml) {
    const document = (await import("yaml")).parseDocument(text);
    for (const index of dropped) document.deleteIn(["entries", index]);
    for (const entry of added) document.addIn(["entries"], document.createNode(entry));
    return document.toString();
  }
  const { applyEdits, modify, parse, stripComments } = await import("jsonc-parser");
  // Each edit parses the whole file again.
  if (stripComments(text) === text) return prettyJson({ ...parse(text), ...baseline });
  const edit = (index: number, entry?: BaselineEntry): void => {
    const formattingOptions = { insertSpaces: true, tabSize: 2 };
    text = applyEdits(text, modify(text, ["entries", index], entry, { formattingOptions }));
  };
  for (const index of dropped) edit(index);
  for (const entry of added) edit(-1, entry);
  return text;
}
