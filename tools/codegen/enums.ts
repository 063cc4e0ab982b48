import type { Bundle, Schema } from "../schema/bundle.js";
import { pascalCase } from "../schema/names.js";
import { freeName } from "./define.js";
import { isLiteral, isObjectShape, schemaAt, type LiteralShape, type Shape } from "./types/shape.js";
import type { Solver } from "./types/solve.js";

/**
 * The values of each exported enum, and of each property that holds one, by the name to export them under. The text
 * of a list serves as JavaScript and as its type.
 */
export function enumLists({ definitions, exported }: Bundle, solver: Solver): Map<string, string> {
  const lists = new Map<string, string>();
  function add(name: string, shapes: Shape[], least: number): void {
    if (!shapes.every(isLiteral)) return;
    const values = [...new Set(shapes.map(({ value }) => value))];
    if (values.filter((value) => value !== null && typeof value !== "boolean").length < least) return;
    lists.set(
      freeName(`valuesOf${name}`, (each) => lists.has(each)),
      `[${values.map(sourceOf).join(", ")}]`,
    );
  }
  const itemsOrSelf = (schema: Schema): Shape[] =>
    solver
      .shapesOf(schema)
      .flatMap((shape) =>
        shape.kind === "array" && shape.prefix.length === 0 ? solver.shapesOf(shape.rest) : [shape],
      );

  // Definitions come first, so that no property takes the name of one.
  for (const key of exported) add(key, solver.shapesOf(definitions[key]!), 1);
  for (const key of exported) {
    const objects = solver.shapesOf(definitions[key]!).filter(isObjectShape);
    // In a union, only what the first member names can be an enum in all of them.
    for (const property of objects[0]?.properties.keys() ?? []) {
      const schemas = objects.map((shape) => schemaAt(shape, property));
      add(key + pascalCase(property), schemas.flatMap(itemsOrSelf), 2);
    }
  }
  return lists;
}

function sourceOf(value: LiteralShape["value"]): string {
  return typeof value === "bigint" ? `${value}n` : JSON.stringify(value);
}
