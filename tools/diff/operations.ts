/** A call is the document `{method, params}` and a reply `{method, result}`, so that each witness names its operation. */
import { ARRAY } from "../logic/kinds.js";
import { childOf, type Json } from "../json/value.js";
import { childSite } from "../schema/site.js";
import type { Pair } from "./changes/graph.js";
import { code, definitionOf, type Located, type SchemaPlace, sentence } from "./changes/place.js";
import { formulaOf } from "./changes/view.js";
import { listOf } from "./changes/words.js";
import { changeOf, type Listing } from "./listing.js";
import { all, among, and, at, FALSE, type Formula, item, not, sized, TRUE } from "./formula/formula.js";
import { worstOf } from "./result.js";
import type { Comparison, JudgedSide, DocumentKind } from "./subject.js";

const message = (method: string, key: string, body: Formula): Formula =>
  and(at("method", among([method])), at(key, body));

function paramsOf(side: JudgedSide, name: string): Located[] {
  return (side.operations?.get(name)?.params ?? []).map((it) => definitionOf(side, it.key, `${name}(${it.name})`));
}

function callsOf(side: JudgedSide, name: string): Formula {
  const params = side.operations?.get(name)?.params;
  if (!params) return FALSE;
  const members = paramsOf(side, name).map((param, index) => not(item(index, not(formulaOf([param])))));
  const least = params.filter(({ required }) => required).length;
  return message(name, "params", all([sized(ARRAY, least), not(sized(ARRAY, params.length + 1)), ...members]));
}

function acceptsCall(side: JudgedSide, name: string, call: Json): boolean {
  const [params, given] = [side.operations?.get(name)?.params, childOf(call, "params") as Json[]];
  return (
    params !== undefined &&
    given.length <= params.length &&
    params.every(({ key, required }, index) => (index < given.length ? side.accepts(key, given[index]!) : !required))
  );
}

function callSubject({ sides, graph }: Comparison, name: string): DocumentKind {
  const [before, after] = sides.map((side) => side.operations?.get(name));
  const [was, is] = [callsOf(sides[0], name), callsOf(sides[1], name)];
  const placeIn = (index: 0 | 1): SchemaPlace => {
    const { site } = sides[index].operations!.get(name)!;
    return { side: sides[index], site, name, lead: "the operation", when: [] };
  };
  const place = placeIn(after ? 1 : 0);
  const pair: Pair = { place, lost: and(was, not(is)), gained: and(is, not(was)), findings: [], edges: [] };
  const report = (where: SchemaPlace, predicate: string, shown: Formula): unknown =>
    pair.findings.push({ place: where, predicate, lost: shown, gained: shown });
  if (!before || !after) report(place, before ? "is removed" : "is new", TRUE);

  const [olds, news] = [paramsOf(sides[0], name), paramsOf(sides[1], name)];
  for (let index = 0; before && after && index < Math.max(olds.length, news.length); index++) {
    const [old, now] = [before.params[index], after.params[index]];
    const holder = placeIn(now ? 1 : 0);
    const where = { ...holder, site: childSite(childSite(holder.site, "params"), index) };
    const given = at("params", sized(ARRAY, index + 1));
    if (!now) report(where, `no longer takes the parameter ${code(old!.name)}`, old!.required ? TRUE : given);
    else if (!old) {
      const predicate = `has a new ${now.required ? "required" : "optional"} parameter ${code(now.name)}`;
      report(where, predicate, now.required ? TRUE : given);
    } else {
      if (old.required !== now.required)
        report(where, `${now.required ? "now" : "no longer"} requires the parameter ${code(now.name)}`, not(given));
      const to = graph.pairOf([olds[index]!], [news[index]!]);
      const step = (member: Formula): Formula => at("params", item(index, member));
      if (to) pair.edges.push({ to, lost: step, gained: step });
    }
  }
  return { pair, operation: name, judge: (it) => [acceptsCall(sides[0], name, it), acceptsCall(sides[1], name, it)] };
}

function replySubject({ sides, graph }: Comparison, name: string): DocumentKind[] {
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

export function operationSubjects(comparison: Comparison): DocumentKind[] {
  const names = new Set(comparison.sides.flatMap(({ operations }) => [...(operations?.keys() ?? [])]));
  return [...names].flatMap((name) => [callSubject(comparison, name), ...replySubject(comparison, name)]);
}

/** No document can show that `from` and `to` swapped places, so that is never taken for compatible. */
export function withMovedParams({ sides: [before, after] }: Comparison, listing: Listing): Listing {
  const reason = "parameters go by position, so a call that is still valid may now mean something else";
  const moves = [...(after.operations ?? [])].flatMap(([name, { site, params }]) => {
    const names = before.operations?.get(name)?.params.map((it) => it.name) ?? [];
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
