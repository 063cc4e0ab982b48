import type { Certificate, Result, ShardRecord } from "../../generated/assay/index.js";
import { AssayError } from "../io/error.js";
import { failAmbiguous, isWritten, keyOfEntry, staleEntries } from "./baseline.js";
import { LAYERS } from "../run/options.js";
import { visible } from "../failure/table.js";
import { mergeBlockers } from "./gaps.js";
import { conclude } from "./verdict.js";
import { grouped } from "../json/grouped.js";
import { factsOf, type Stored } from "./read.js";
import { listed } from "./words.js";

type ShardCertificate = Certificate & { shard: ShardRecord };

const sum = <Each>(all: readonly Each[], count: (each: Each) => number): number =>
  all.reduce((total, each) => total + count(each), 0);

const otherNarrowing = ({ narrowed }: Certificate): string[] => narrowed.filter((flag) => !flag.startsWith("--shard "));

/** What makes shards parts of one run. */
function identityOf(part: ShardCertificate): Record<string, string | number> {
  const { target, profiles, shard } = part;
  return {
    "the contract": part.contract,
    "the contract's version": part.contractVersion,
    "the contract's digest": part.contractDigest,
    "the number of shards": shard.count,
    "the seed": part.seed,
    "the implementation": part.implementation,
    // Each shard needs a server of its own.
    "the target": target.startsWith("--url ") ? "--url" : target,
    "the evidence": part.evidence,
    "the covered profiles": profiles.covered.join(),
    "the profiles not covered": profiles.notCovered.join(),
    "--require": profiles.required.toSorted().join(),
    "the narrowing flags": otherNarrowing(part).join(" "),
    ...shard.settings,
  };
}

/** Every shard of one run, once each and in order. */
function partsOf(stored: readonly Stored[]): [ShardCertificate, ...ShardCertificate[]] {
  const byIndex = new Map<number, { file: string; part: ShardCertificate }>();
  for (const { file, certificate } of stored) {
    if (!certificate.shard)
      throw new AssayError(`${file} is not a shard. Give one certificate to render, or all the shards of one run.`);
    const part = certificate as ShardCertificate;
    const { index, count } = part.shard;
    if (part.interrupted) throw new AssayError(`${file}: shard ${index}/${count} was interrupted. Run it again.`);
    if (part.error !== undefined)
      throw new AssayError(visible(`${file}: shard ${index}/${count} ended early. Run it again.\n${part.error}`));
    const [first = { file, part }] = byIndex.values();
    const [ours, theirs] = [identityOf(part), identityOf(first.part)];
    const differing = Object.keys({ ...ours, ...theirs }).find((name) => ours[name] !== theirs[name]);
    if (differing !== undefined) {
      const side = (name: string, value: unknown): string => `\n  ${name}: ${String(value ?? "") || "none"}`;
      const sides = side(first.file, theirs[differing]) + side(file, ours[differing]);
      throw new AssayError(visible(`These shards are not of one run. They differ in ${differing}:${sides}`));
    }
    const twin = byIndex.get(index);
    if (twin) throw new AssayError(`Shard ${index}/${count} is given twice: ${twin.file} and ${file}.`);
    byIndex.set(index, { file, part });
  }
  const parts = [...byIndex].sort(([a], [b]) => a - b).map(([, { part }]) => part) as [
    ShardCertificate,
    ...ShardCertificate[],
  ];
  const { count } = parts[0].shard;
  if (parts.length === count) return parts;
  const missing = Array.from({ length: Math.min(count, parts.length + 6) }, (_, i) => i + 1)
    .filter((index) => !byIndex.has(index))
    .map((index) => `${index}/${count}`);
  const named = listed(missing, count - parts.length);
  throw new AssayError(`${missing.length > 1 ? `Shards ${named} are` : `Shard ${named} is`} missing.`);
}

/** Written cases were dealt out in turn, so taking one from each in turn restores their order. */
function mergeWritten(parts: readonly ShardCertificate[]): Result[] {
  const hands = parts.map(({ results }) => results.filter(isWritten));
  const total = sum(hands, ({ length }) => length);
  return Array.from({ length: total }, (_, i) => {
    const [round, hand] = [Math.floor(i / parts.length), i % parts.length];
    const result = hands[hand]?.[round];
    if (result) return result;
    throw new AssayError(`Shard ${hand + 1}/${parts.length} holds fewer written cases than its share. Run it again.`);
  });
}

/** A property passes only if it did in every shard. Of each failure, the shortest case is kept. */
function mergeProperties(parts: readonly ShardCertificate[]): Result[] {
  const generated = parts.flatMap(({ results }, part) =>
    results.filter((result) => !isWritten(result)).map((result) => ({ part, result })),
  );
  const merged = grouped(generated, ({ result }) => `${result.layer} ${result.id}`).flatMap((found) => {
    // Each result of a property repeats its shard's runs.
    const runs = sum(
      grouped(found, ({ part }) => part),
      ([{ result }]) => result.runs ?? 0,
    );
    const results = found
      .map(({ result }) => (result.runs === undefined ? result : { ...result, runs }))
      .sort((a, b) => (a.failure?.steps.length ?? 0) - (b.failure?.steps.length ?? 0));
    const distinct = (status: Result["status"]): Result[] =>
      grouped(
        results.filter((result) => result.status === status),
        ({ signature, failure }) => failure?.signature ?? signature,
      ).map(([first]) => first);
    const [failed, known] = [distinct("fail"), distinct("known")];
    const undecided = failed.length > 0 ? [] : results.filter((result) => result.undecided).slice(0, 1);
    const notable = [...failed, ...known, ...undecided];
    // A shard that could not run it at all, being not durable, leaves it skipped.
    return notable.length > 0 ? notable : [...distinct("skip"), ...distinct("pass")].slice(0, 1);
  });
  return merged.sort((a, b) => LAYERS.indexOf(a.layer) - LAYERS.indexOf(b.layer));
}

export function mergeOperations(parts: readonly Certificate[]): Certificate["operations"] {
  return grouped(
    parts.flatMap((part) => part.operations),
    ({ name }) => name,
  ).map((same) => ({
    name: same[0].name,
    calls: sum(same, ({ calls }) => calls),
    succeeded: sum(same, ({ succeeded }) => succeeded),
    wrote: sum(same, ({ wrote }) => wrote),
    ...(same.some(({ unknown }) => unknown) && { unknown: sum(same, ({ unknown = 0 }) => unknown) }),
    ...(same[0].generated !== undefined && { generated: sum(same, ({ generated = 0 }) => generated) }),
    ...(same.every(({ generated }) => generated === 0) && mergeBlockers(same.map(({ blockedBy }) => blockedBy))),
    ...(same.some(({ baselined }) => baselined) && { baselined: true as const }),
  }));
}

function mergeCoverage(parts: readonly ShardCertificate[]): Partial<Certificate> {
  const rules = grouped(
    parts.flatMap((part) => part.rules),
    ({ id }) => id,
  ).map((same) => {
    const [{ blockedBy: _, passedOver: __, ...rule }] = same;
    const [reached, passedOver] = [sum(same, (each) => each.reached), sum(same, (each) => each.passedOver ?? 0)];
    const why = { ...(passedOver > 0 && { passedOver }), ...mergeBlockers(same.map(({ blockedBy }) => blockedBy)) };
    return { ...rule, reached, ...(reached === 0 && why) };
  });
  const keyOf = ({ from, to }: { from: string | null; to: string }): string => JSON.stringify([from, to]);
  const transitions = grouped(
    parts.flatMap(({ lifecycle }) => lifecycle?.transitions ?? []),
    keyOf,
  )
    .map((same) => ({ ...same[0], count: sum(same, ({ count }) => count) }))
    .sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  const { lifecycle, api } = parts[0] ?? {};
  const undecidedCases = sum(parts, (part) => part.undecidedCases ?? 0);
  const unjudged = [...new Set(parts.flatMap((part) => part.unjudged ?? []))];
  return {
    ...(api && {
      api: {
        ...api,
        untried: sum(parts, (part) => part.api?.untried ?? 0) || undefined,
        leftBehind: parts.flatMap((part) => part.api?.leftBehind ?? []),
      },
    }),
    calls: sum(parts, ({ calls }) => calls),
    overlappingCalls: sum(parts, ({ overlappingCalls }) => overlappingCalls),
    crashes: sum(parts, ({ crashes }) => crashes),
    ...(undecidedCases > 0 && { undecidedCases }),
    ...(unjudged.length > 0 && { unjudged }),
    operations: mergeOperations(parts),
    rules,
    lifecycle: lifecycle && { name: lifecycle.name, transitions },
  };
}

/** The certificate that one run would have given. The verdicts of the shards count for nothing. */
export function mergeShards(stored: readonly Stored[]): Certificate {
  const parts = partsOf(stored);
  const { shard, results: _, ...shared } = factsOf(parts[0]);
  const narrowed = otherNarrowing(parts[0]);
  const results = [...mergeWritten(parts), ...mergeProperties(parts)];
  failAmbiguous(results);
  const entries = shard?.baseline;
  // Only a shard knows that a case no longer exists, and only the whole that a generated failure is gone.
  const stale = new Set(
    [
      ...parts.flatMap(({ staleBaseline = [] }) => staleBaseline),
      ...staleEntries(entries ?? [], results, { loaded: results, complete: false, whole: narrowed.length === 0 }),
    ].map(keyOfEntry),
  );
  return conclude({
    ...shared,
    ...mergeCoverage(parts),
    narrowed,
    staleBaseline: entries?.filter((entry) => stale.has(keyOfEntry(entry))),
    mergedShards: parts.length,
    results,
  });
}
