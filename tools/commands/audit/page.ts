import { readFileSync } from "node:fs";
import type { Contract } from "../../contract/contract.js";
import { AssayError, messageOf } from "../../io/error.js";
import type { AnyRule } from "../../model/model.js";
import { visible } from "../../failure/table.js";

const BLOCK = /(?<=^\uFEFF?<!-- rules -->)[ \t]*\r?\n.*?^(?=<!-- \/rules -->)/ms;
const KINDS: Record<AnyRule["kind"], string> = { rule: "does", refuse: "refuses", may: "may" };

const oneLine = (text: string): string => visible(text.replace(/\s+/g, " "));
const prose = (text: string): string => oneLine(text).replace(/[\\`*[\]<>|&~$#]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
const code = (text: string): string => (/^[\w.:/-]+$/.test(text) ? `\`${text}\`` : prose(text));
const label = (text: string): string => oneLine(text).replace(/[^\p{L}\p{N} _.-]/gu, (c) => `#${c.codePointAt(0)};`);

/** A table for each profile. A rule that several operations share is listed once, where it first stands. */
function ruleTables({ operations, model }: Contract): string[] {
  const rows = new Map<string, { rule: AnyRule; profile: string; names: Set<string> }>();
  for (const { name, profile } of operations.values()) {
    for (const rule of model.rulesOf(name)) {
      const key = JSON.stringify([rule.id, rule.sentence]);
      rows.set(key, rows.get(key) ?? { rule, profile, names: new Set() });
      rows.get(key)?.names.add(name);
    }
  }
  const usedBy = (names: Set<string>): string =>
    names.size === operations.size && names.size > 2 ? "all" : [...names].map(code).join(", ");
  return [...new Set([...rows.values()].map(({ profile }) => profile))].flatMap((profile) => [
    `### Profile ${code(profile)}`,
    [
      "| Rule | Kind | Operations | Says |",
      "| --- | --- | --- | --- |",
      ...[...rows.values()]
        .filter((row) => row.profile === profile)
        .map(
          ({ rule, names }) =>
            `| ${code(rule.id)} | ${KINDS[rule.kind]} | ${usedBy(names)} | ${prose(rule.sentence)} |`,
        ),
    ].join("\n"),
  ]);
}

function diagram(transitions: Iterable<string>): string {
  const edges = [...transitions].sort().map((key) => JSON.parse(key) as [string | null, string]);
  const stages = [...new Set(edges.flat().filter((stage) => stage !== null))].sort();
  const idOf = (stage: string | null): string => (stage === null ? "[*]" : `s${stages.indexOf(stage)}`);
  const lines = [
    ...stages.map((stage) => `state "${label(String(stage)) || " "}" as ${idOf(stage)}`),
    ...edges.map(([from, to]) => `${idOf(from)} --> ${idOf(to)}`),
  ];
  return ["```mermaid", "stateDiagram-v2", ...lines.map((line) => `  ${line}`), "```"].join("\n");
}

/** The rules, the invariants and the lifecycle, as Markdown. */
export function rulesBlock(contract: Contract, transitions: Iterable<string>): string {
  const { invariants = {}, lifecycle } = contract.model.reference;
  const names = Object.keys(invariants);
  return [
    `Written from the reference by \`assay audit --docs\`.`,
    ...ruleTables(contract),
    ...(names.length > 0 ? ["### Invariants", names.map((name) => `- ${prose(name)}`).join("\n")] : []),
    ...(lifecycle ? [`### Lifecycle: ${prose(lifecycle.name)}`, diagram(transitions)] : []),
  ].join("\n\n");
}

export function readPage(file: string): string {
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    throw new AssayError(`Cannot read ${file} as UTF-8 text: ${messageOf(error)}`);
  }
  if (BLOCK.test(text)) return text;
  throw new AssayError(`${file} has no place for the rules. Add a line <!-- rules --> and a line <!-- /rules -->.`);
}

/** The page with its block replaced, in the page's own line endings. */
export function withBlock(page: string, block: string): string {
  return page.replace(BLOCK, (old) => `\n\n${block}\n\n`.replaceAll("\n", /\r?\n/.exec(old)?.[0] ?? "\n"));
}
