import { code } from "../changes/place.js";
import type { Change, Diff, Direction } from "../result.js";
import { bumpText, exchangesText, operationsText } from "../text.js";

/** Each change goes under the first heading that fits it. */
const SECTIONS: [heading: string, fits: (change: Change, required: readonly Direction[]) => unknown][] = [
  ["Breaking changes", ({ breaks, accepted }, required) => !accepted && required.some((it) => breaks.includes(it))],
  [
    "Changes that may break clients",
    ({ unknown, accepted }, required) => !accepted && required.some((it) => unknown?.[it]),
  ],
  ["Accepted breaking changes", ({ accepted }) => accepted],
  ["Deprecated", ({ kind }) => kind === "deprecated"],
  ["New operations", ({ kind }) => kind === "added"],
  ["Other changes", () => true],
];

export function changelogText(diff: Diff, required: readonly Direction[]): string {
  function itemOf(change: Change): string {
    const operations = operationsText(change, code);
    const doubts = new Set(required.flatMap((direction) => change.unknown?.[direction] ?? []));
    const details = [
      ...(operations ? [`In ${operations}.`] : []),
      ...(change.accepted ? [`Accepted: ${code(change.accepted)}`] : []),
      ...[...doubts].map((doubt) => `Not settled: ${doubt}.`),
      ...exchangesText(change, required, code).map((line) => `A ${line}`),
    ];
    return [`- ${change.message}`, ...details.map((line) => `  - ${line}`)].join("\n");
  }
  const sections = SECTIONS.flatMap((section) => {
    const changes = diff.changes.filter((change) => SECTIONS.find(([, fits]) => fits(change, required)) === section);
    return changes.length === 0 ? [] : [`### ${section[0]}\n\n${changes.map(itemOf).join("\n")}`];
  });
  const [from, to] = diff.api!.versions;
  const versions = from && to && from !== to ? ` from ${code(from)} to ${code(to)}` : "";
  const answer = { compatible: "keep working", breaking: "can break", unknown: "may or may not keep working" }[
    diff.backward
  ];
  return [
    `## API changes${versions}`,
    `Existing clients **${answer}**. ${bumpText(diff)}`,
    ...sections,
    ...diff.notes,
  ].join("\n\n");
}
