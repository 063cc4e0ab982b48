import { ANY, ARRAY, BOOLEAN, FRACTION, INTEGER, kindOf, type Kinds } from "../../logic/kinds.js";
import { NULL, NUMBER, OBJECT, STRING } from "../../logic/kinds.js";
import { among, and, any, FALSE, type Formula, not, ofKinds, type FormulaScalar, TRUE } from "../formula/formula.js";
import { holds } from "../formula/holds.js";
import { EMPTY } from "../solve/solution.js";
import type { Solve } from "../solve/solver.js";
import { declaredContainers, pastNamedBranches } from "./causes.js";
import { editedParts, meaningOf, placeOfChange, type ViewPair } from "./view.js";
import { kindsText, partsText, valuesText } from "./words.js";

export function kindsIn(formula: Formula, candidates: Kinds, solve: Solve): Kinds {
  return [NULL, BOOLEAN, INTEGER, FRACTION, STRING, ARRAY, OBJECT]
    .filter((kind) => kind & candidates && solve(and(formula, ofKinds(kind))) !== EMPTY)
    .reduce((kinds, kind) => kinds | kind, 0);
}

/** The scalars that the formulas name for the value itself. */
function mentionedIn(...formulas: Formula[]): FormulaScalar[] {
  const values = new Set<FormulaScalar>();
  const seen = new Set(formulas);
  for (const formula of seen) {
    if (formula.op === "in") for (const value of formula.values) values.add(value);
    if (formula.op === "not") seen.add(formula.of);
    if (formula.op === "and" || formula.op === "one") for (const part of formula.parts) seen.add(part);
  }
  return [...values];
}

/** A branch that is added to a `oneOf` can take a type or a value away, which needs saying. */
function overlapText({ before, after, solve }: ViewPair, lost: Formula): string {
  const overlaps = after.parts.map((part) => {
    const branches = (part.schema.oneOf ?? []).map((it) => after.side.formulaOf(it));
    return and(any(branches), not(meaningOf([part], "oneOf")));
  });
  const isCause = solve(and(before.formula, lost, any(overlaps))).is === "found";
  return isCause ? ', as "oneOf" rejects a value that fits two branches' : "";
}

/** Reports changes of type and of listed values, however they are spelled, and gives the kinds that are left. */
export function compareValues(scene: ViewPair): Kinds {
  const { solve } = scene;
  const report: ViewPair["report"] = (place, predicate, lost, gained) =>
    scene.report(place, predicate + overlapText(scene, lost), lost, gained);
  const mentioned = mentionedIn(scene.before.formula, scene.after.formula).filter((it) => kindOf(it) & scene.kinds);
  const declared = declaredContainers([scene.before, scene.after].flatMap(({ parts }) => parts)) & scene.kinds;
  function reachOf(formula: Formula): Reach {
    const kinds = kindsIn(formula, scene.kinds, solve);
    const isListed = (group: Kinds): boolean =>
      mentioned.some((value) => kindOf(value) & group) &&
      solve(and(formula, ofKinds(group), not(among(mentioned)))) === EMPTY;
    const listed = [NULL, BOOLEAN, NUMBER, STRING].filter(isListed).reduce((sum, group) => sum | group, 0);
    const values = mentioned.filter((value) => kindOf(value) & listed && holds(formula, value));
    return { formula, kinds, open: kinds & ~listed, values };
  }
  const [original, after] = [reachOf(scene.before.formula), reachOf(scene.after.formula)];
  const isAlike = original.open === after.open && among(original.values) === among(after.values);
  const before = isAlike ? original : reachOf(pastNamedBranches(scene));
  // If no object is left that both versions declare, the cause is among its keys. The same holds for arrays.
  const isFalse = [scene.before, scene.after].some(({ parts, formula }) => parts.length === 0 && formula !== TRUE);
  const shared = isFalse ? 0 : declared & (before.open | after.open);
  for (const reach of [before, after]) [reach.open, reach.kinds] = [reach.open | shared, reach.kinds | shared];
  const place = placeOfChange(scene, "const", "enum", "type", "anyOf", "oneOf", "not");
  const removed = before.values.filter((value) => !holds(after.formula, value));
  const added = after.values.filter((value) => !holds(before.formula, value));
  const [closed, opened] = [before.open & ~after.open, after.open & ~before.open];
  const [lost, gained] = [ofKinds(closed), ofKinds(opened)];
  const text = ({ open, values }: Reach): string =>
    [open === 0 ? "" : open === ANY ? "of any type" : kindsText(open), valuesText(values)].filter(Boolean).join(" or ");

  if (scene.kinds === ANY && (before.kinds === 0 || after.kinds === 0)) {
    const isMeant = scene.after.parts.length === 0 || scene.after.parts.some(({ schema }) => "not" in schema);
    const ban = isMeant ? "is no longer allowed" : "can no longer hold any value, as its constraints contradict";
    if (before.kinds !== after.kinds) report(place, after.kinds === 0 ? ban : "is now allowed", TRUE, TRUE);
    return 0;
  }
  const isFree = ({ formula, open }: Reach): boolean => open === ANY && solve(not(formula)) === EMPTY;
  if (closed | opened && (isFree(before) || isFree(after))) {
    const [bound, view] = isFree(before) ? [after, scene.after] : [before, scene.before];
    const what =
      bound.open === 0 || !view.parts.some(({ schema }) => schema.type) ? text(bound) : partsText(view.parts);
    report(
      place,
      bound === after ? `must now be ${what} (was anything)` : `may now be anything (was ${what})`,
      TRUE,
      TRUE,
    );
    return 0;
  }
  const isSwap = removed.length > 0 && removed.length === before.values.length && added.length === after.values.length;
  const isReplaced = isSwap && added.length > 0 && (before.open | after.open) === 0;
  const narrowsToList = after.values.some((value) => kindOf(value) & closed);
  const widensFromList = before.values.some((value) => kindOf(value) & opened);
  const isRetyped = (closed || removed.length > 0) && (opened || added.length > 0) && closed | opened;
  if (isReplaced || isRetyped || narrowsToList || widensFromList || before.open === ANY || after.open === ANY) {
    const changed = not(ofKinds(before.open & after.open));
    const verb = opened && !closed && removed.length === 0 ? "may" : "must";
    // In place of a list, a type alone would claim too much.
    const isTyped = widensFromList && after.values.length === 0 && scene.after.parts.some(({ schema }) => schema.type);
    const predicate = `${verb} now be ${isTyped ? partsText(scene.after.parts) : text(after)} (was ${text(before)})`;
    report(place, predicate, and(changed, before.formula), and(changed, not(before.formula)));
  } else {
    if (closed === FRACTION && after.open & INTEGER)
      report(place, "must now be an integer (was a number)", lost, FALSE);
    else if (closed) report(place, `may no longer be ${kindsText(closed)}`, lost, FALSE);
    if (opened) report(place, `may now also be ${kindsText(opened)}`, FALSE, gained);
    // An edited list reads the same wherever its definition is used, whatever is excluded there.
    const [was, is] = (editedParts(scene, "const", "enum") ?? []).map((it) => meaningOf(it, "const", "enum"));
    const listText = (values: FormulaScalar[], from = FALSE, to = FALSE): string => {
      const edited = mentionedIn(from).filter((it) => holds(from, it) && !holds(to, it));
      return valuesText(values.every((it) => holds(from, it) && !holds(to, it)) ? edited : values);
    };
    if (removed.length > 0) report(place, `may no longer be ${listText(removed, was, is)}`, among(removed), FALSE);
    if (added.length > 0) report(place, `may now also be ${listText(added, is, was)}`, FALSE, among(added));
  }
  return before.open & after.open;
}

interface Reach {
  formula: Formula;
  kinds: Kinds;
  /** The kinds of which more than the listed values are allowed. */
  open: Kinds;
  values: FormulaScalar[];
}
