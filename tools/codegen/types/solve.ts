import { memoised } from "../../json/memo.js";
import { not } from "../../logic/complement.js";
import type { Schema, SchemaObject } from "../../schema/bundle.js";
import { isWithin, meet, type Intersect } from "./meet.js";
import { waysToFail } from "./failures.js";
import {
  allBut,
  ANY_ARRAY,
  ANY_OBJECT,
  ANYTHING,
  createValueShapes,
  isLiteral,
  isObjectShape,
  ownShapes,
} from "./shape.js";
import type { Shape } from "./shape.js";
import { closeShapes } from "./unevaluated.js";

/** Works out a schema's logic (`allOf`, `oneOf`, `if`, `not` and the like) as one union of shapes. */
export interface Solver {
  shapesOf(schema: Schema): Shape[];
  /** What `{$ref: key}` gives. */
  shapesOfDefinition(key: string): Shape[];
  both: Intersect;
}

/** How many levels below a value a conflict is looked for. It also bounds the work on recursive schemas. */
const SIGHT = 3;
/** A choice may add its own members to a union and this many more. Past that it is multiplying them. */
const SLACK = 6;
/** Members are compared in pairs only in unions up to this size. */
export const MAX_COMPARED = 24;
const MAX_PRODUCT = 10_000;
/** A branch with more members counts as one. Otherwise choices among choices double with each definition. */
const MAX_IN_BRANCH = 64;

export function createSolver(definitions: Record<string, Schema>): Solver {
  const valueShape = createValueShapes();
  let solver: Solver | undefined;
  for (let level = 0; level <= SIGHT; level++) solver = solverAbove(solver, definitions, valueShape);
  return solver!;
}

/** `below` answers for the parts of a value, and sees one level less. */
function solverAbove(
  below: Solver | undefined,
  definitions: Record<string, Schema>,
  valueShape: ReturnType<typeof createValueShapes>,
): Solver {
  const solved = memoised(solve);
  const shapesOf = (schema: Schema): Shape[] => (schema === true ? ANYTHING : schema === false ? [] : solved(schema));

  const shapesOfDefinition = memoised((key: string): Shape[] => {
    const shapes = shapesOf(definitions[key]!);
    const [only] = shapes;
    return shapes.length === 1 && only?.kind === "object" ? [{ ...only, bases: [key] }] : shapes;
  });

  const conjunctions = memoised((a: SchemaObject) =>
    memoised((b: SchemaObject): Schema => {
      const schema = { allOf: [a, b] };
      if (!below) return schema;
      const before = below.shapesOf(a);
      const after = before.every(isLiteral) ? meet(before, below.shapesOf(b), both) : below.shapesOf(schema);
      if (after.length === 0) return false;
      return after.length === before.length && after.every((shape, i) => shape === before[i]) ? a : schema;
    }),
  );

  function both(a: Schema, b: Schema): Schema {
    if (a === b || b === true || a === false) return a;
    return a === true || b === false ? b : conjunctions(a)(b);
  }

  function solve(schema: SchemaObject): Shape[] {
    let shapes = ownShapes(schema);
    if (schema.const !== undefined) shapes = meet([valueShape(schema.const)], shapes, both);
    if (schema.enum) shapes = meet(schema.enum.map(valueShape), shapes, both);
    if (schema.propertyNames !== undefined) shapes = withNames(shapes, shapesOf(schema.propertyNames));
    if (schema.$ref !== undefined) shapes = narrow(shapes, { $ref: schema.$ref }, shapesOfDefinition(schema.$ref));
    for (const part of schema.allOf ?? []) shapes = narrow(shapes, part, shapesOf(part));
    if (schema.anyOf) shapes = narrow(shapes, { anyOf: schema.anyOf }, schema.anyOf.flatMap(branchShapes));
    if (schema.oneOf) shapes = narrow(shapes, { oneOf: schema.oneOf }, exclusive(schema.oneOf));
    for (const choice of conditionals(schema)) shapes = narrow(shapes, choice, choice.oneOf.flatMap(branchShapes));
    if (schema.not !== undefined) shapes = narrow(shapes, not(schema.not), complement(schema.not));
    return closeShapes(shapes, schema, { definitions, both, overlap });
  }

  function narrow(shapes: Shape[], choice: Schema, options: Shape[]): Shape[] {
    const [had, offered] = [countStructures(shapes), countStructures(options)];
    if (had * offered <= Math.max(MAX_PRODUCT, 8 * (had + offered))) {
      const met = withoutRedundant(meet(shapes, options, both));
      if (countStructures(met) <= had + offered + SLACK) return met;
    }
    return shapes.map((shape) => (isObjectShape(shape) ? { ...shape, deferred: [...shape.deferred, choice] } : shape));
  }

  function branchShapes(branch: Schema): Shape[] {
    const shapes = shapesOf(branch);
    if (countStructures(shapes) <= MAX_IN_BRANCH) return shapes;
    const { $ref } = branch as SchemaObject;
    const named = new Set($ref === undefined ? [] : shapesOfDefinition($ref));
    if (shapes.every((shape) => named.has(shape))) return shapes;
    const object = { ...ANY_OBJECT, deferred: [branch] };
    return [
      ...new Set(shapes.map((shape) => (isObjectShape(shape) ? object : shape.kind === "array" ? ANY_ARRAY : shape))),
    ];
  }

  /** Each branch, less the others wherever saying so does not split it. */
  function exclusive(branches: Schema[]): Shape[] {
    if (branches.length > MAX_COMPARED) return branches.flatMap(branchShapes);
    return branches.flatMap((branch, index) =>
      branches.toSpliced(index, 1).reduce<Shape[]>((shapes, rival) => {
        if (meet(shapes, branchShapes(rival), both).length === 0) return shapes;
        const apart = meet(shapes, complement(rival), both);
        return apart.filter(isObjectShape).length <= shapes.filter(isObjectShape).length ? apart : shapes;
      }, branchShapes(branch)),
    );
  }

  const complement = memoised((schema: Schema): Shape[] => {
    if (typeof schema === "boolean") return shapesOf(!schema);
    if (schema.enum && Object.keys(schema).length === 1) return allBut(schema.enum);
    const shapes = new Set(waysToFail(schema, definitions).flatMap(branchShapes));
    const whole = ANYTHING.filter((shape) => shapes.has(shape));
    const isCovered = (shape: Shape): boolean => !isLiteral(shape) && whole.some(({ kind }) => kind === shape.kind);
    return [...new Set([...whole, ...[...shapes].filter((shape) => !isCovered(shape))])];
  });

  function overlap(branches: Schema[]): boolean {
    const objects = branches.map((branch) => shapesOf(branch).filter(isObjectShape));
    if (objects.length > MAX_COMPARED) return true;
    return objects.some((own, index) => meet(own, objects.slice(index + 1).flat(), both).length > 0);
  }

  /** A finite set of `propertyNames` closes the object. */
  function withNames(shapes: Shape[], names: Shape[]): Shape[] {
    if (names.some(({ kind }) => kind === "string")) return shapes;
    const keys = names.flatMap((name) => (isLiteral(name) && typeof name.value === "string" ? [name.value] : []));
    const closed = { ...ANY_OBJECT, properties: new Map(keys.map((key) => [key, true])), rest: false };
    return meet(shapes, ANYTHING.with(ANYTHING.indexOf(ANY_OBJECT), closed), both);
  }

  return { shapesOf, shapesOfDefinition, both };
}

/** `if` and the dependent keywords, each as a choice between two cases. */
function conditionals(schema: SchemaObject): { oneOf: Schema[] }[] {
  const { dependentRequired = {}, dependentSchemas = {} } = schema;
  const dependents = [
    ...Object.entries(dependentRequired).map(([key, required]) => [key, { required }] as const),
    ...Object.entries(dependentSchemas),
  ];
  const choices = dependents.map(([key, then]): { oneOf: Schema[] } => ({
    oneOf: [{ type: ["object"], required: [key], allOf: [then] }, { properties: { [key]: false } }],
  }));
  if (schema.if === undefined) return choices;
  const cases = [{ allOf: [schema.if, schema.then ?? true] }, { allOf: [not(schema.if), schema.else ?? true] }];
  return [{ oneOf: cases }, ...choices];
}

function countStructures(shapes: Shape[]): number {
  return shapes.filter(({ kind }) => kind === "object" || kind === "array").length;
}

/** A condition that no type can show leaves one case inside the other. */
function withoutRedundant(shapes: Shape[]): Shape[] {
  const objects = shapes.filter(isObjectShape);
  if (objects.length < 2 || objects.length > MAX_COMPARED) return shapes;
  const kept = new Set(shapes);
  for (const inner of objects.toReversed())
    if (objects.some((outer) => outer !== inner && kept.has(outer) && isWithin(inner, outer))) kept.delete(inner);
  return [...kept];
}
