import { ARRAY, OBJECT } from "../logic/kinds.js";
import { childOf, type Json, type Path } from "../json/value.js";
import { childSite } from "../schema/site.js";
import { acceptsCall, callsOf, message, paramsOf, type Structure, structuresOf, takes } from "./calls.js";
import type { Pair } from "./changes/graph.js";
import { code, definitionOf, type SchemaPlace, sentence } from "./changes/place.js";
import { listOf } from "./changes/words.js";
import { changeOf, type Listing } from "./listing.js";
import { and, at, type Formula, item, not, ofKinds, or, TRUE } from "./formula/formula.js";
import { worstOf } from "./result.js";
import type { SchemaPair, DocumentKind } from "./subject.js";
import type { Signature } from "./version.js";

/** The index in the old and in the new list of each parameter, or -1. By name, one that was renamed is still a pair. */
function pairedParams({ params: olds }: Signature, { params: news }: Signature, by: Structure): [number, number][] {
  const indexIn = (params: Signature["params"], name: string): number => params.findIndex((it) => it.name === name);
  const pairs = olds.map(({ name }, index): [number, number] => {
    const successor = news[index];
    if (by === "by-position") return [index, successor ? index : -1];
    const namesake = indexIn(news, name);
    return [index, namesake < 0 && successor && indexIn(olds, successor.name) < 0 ? index : namesake];
  });
  const added = [...news.keys()].filter((index) => !pairs.some(([, paired]) => paired === index));
  return [...pairs, ...added.map((index): [number, number] => [-1, index])];
}

function callSubject({ sides, graph }: SchemaPair, name: string): DocumentKind {
  const [before, after] = sides.map((side) => side.operations?.get(name));
  const structures = structuresOf(before, after);
  const [was, is] = [callsOf(sides[0], name, structures), callsOf(sides[1], name, structures)];
  const placeIn = (index: 0 | 1, ...path: Path): SchemaPlace => {
    const site = path.reduce(childSite, sides[index].operations!.get(name)!.site);
    return { side: sides[index], site, name, lead: "the operation", when: [] };
  };
  const place = placeIn(after ? 1 : 0);
  const pair: Pair = { place, lost: and(was, not(is)), gained: and(is, not(was)), findings: [], edges: [] };
  const report = (where: SchemaPlace, predicate: string, shown: Formula): unknown =>
    pair.findings.push({ place: where, predicate, lost: shown, gained: shown });

  function compareParams(old: Signature, now: Signature, by: Structure): void {
    const isOfForm = at("params", ofKinds(by === "by-name" ? OBJECT : ARRAY));
    if (takes(old, by) !== takes(now, by))
      report(place, `${takes(old, by) ? "no longer" : "now also"} takes parameters ${by.replace("-", " ")}`, isOfForm);
    if (!takes(old, by) || !takes(now, by)) return;
    const [olds, news] = [paramsOf(sides[0], name), paramsOf(sides[1], name)];
    for (const [from, to] of pairedParams(old, now, by)) {
      const [gone, come] = [old.params[from], now.params[to]];
      const where = come ? placeIn(1, "params", to) : placeIn(0, "params", from);
      const step = (member: Formula): Formula =>
        at("params", by === "by-name" ? at((come ?? gone)!.name, member) : item(come ? to : from, member));
      const given = step(TRUE);
      if (!come) report(where, `no longer takes the parameter ${code(gone!.name)}`, gone!.required ? isOfForm : given);
      else if (!gone) {
        const predicate = `has a new ${come.required ? "required" : "optional"} parameter ${code(come.name)}`;
        report(where, predicate, come.required ? isOfForm : given);
      } else if (by === "by-name" && gone.name !== come.name)
        report(
          where,
          `renames the parameter ${code(gone.name)} to ${code(come.name)}`,
          or(given, at("params", at(gone.name))),
        );
      else {
        const demand = `${come.required ? "now" : "no longer"} requires the parameter ${code(come.name)}`;
        if (gone.required !== come.required) report(where, demand, and(isOfForm, not(given)));
        const inner = graph.pairOf([olds[from]!], [news[to]!]);
        if (inner) pair.edges.push({ to: inner, lost: step, gained: step });
      }
    }
  }

  if (!before || !after) report(place, before ? "is removed" : "is new", TRUE);
  else {
    for (const structure of structures) compareParams(before, after, structure);
    if (before.result !== undefined && after.result === undefined)
      report(place, "is now a notification, with no result", at("id"));
    if (before.result === undefined && after.result !== undefined)
      report(place, "now has a result (was a notification)", at("id"));
  }
  return { pair, operation: name, judge: (it) => [acceptsCall(sides[0], name, it), acceptsCall(sides[1], name, it)] };
}

function replySubject({ sides, graph }: SchemaPair, name: string): DocumentKind[] {
  const [was, is] = sides.map((side) => side.operations?.get(name)?.result);
  if (was === undefined || is === undefined) return [];
  const to = graph.pairOf([definitionOf(sides[0], was, `${name}()`)], [definitionOf(sides[1], is, `${name}()`)]);
  if (!to) return [];
  const step = (member: Formula): Formula => message(name, "result", member);
  const edges = [{ to, lost: step, gained: step }];
  const pair = { place: to.place, lost: step(to.lost), gained: step(to.gained), findings: [], edges };
  const judge = (reply: Json): [boolean, boolean] => {
    const result = childOf(reply, "result") as Json;
    return [sides[0].accepts(was, result), sides[1].accepts(is, result)];
  };
  return [{ pair, operation: name, isReply: true, judge }];
}

export function operationSubjects(comparison: SchemaPair): DocumentKind[] {
  const names = new Set(comparison.sides.flatMap(({ operations }) => [...(operations?.keys() ?? [])]));
  return [...names].flatMap((name) => [callSubject(comparison, name), ...replySubject(comparison, name)]);
}

/** No document can show that `from` and `to` swapped places, so that is never taken for compatible. */
export function withMovedParams({ sides: [before, after] }: SchemaPair, listing: Listing): Listing {
  const reason = "parameters go by position, so a call that is still valid may now mean something else";
  const moves = [...(after.operations ?? [])].flatMap(([name, now]) => {
    const [old, { site, params }] = [before.operations?.get(name), now];
    if (!old || !takes(old, "by-position") || !takes(now, "by-position")) return [];
    const names = old.params.map((it) => it.name);
    const moved = params.filter((it, index) => ![-1, index].includes(names.indexOf(it.name)));
    if (moved.length === 0) return [];
    const place = { side: after, site: childSite(site, "params"), name, lead: "the operation", when: [] };
    const what = listOf(
      moved.map((it) => code(it.name)),
      "and",
    );
    const change = changeOf(place, sentence(place, `now takes ${what} in another position`));
    return [{ ...change, unknown: { backward: reason, forward: reason }, operations: [name] }];
  });
  if (moves.length === 0) return listing;
  return {
    backward: worstOf([listing.backward, "unknown"]),
    forward: worstOf([listing.forward, "unknown"]),
    changes: [...listing.changes, ...moves],
  };
}
