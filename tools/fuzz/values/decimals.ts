import { memoised } from "../../json/memo.js";
import type { Field } from "./fields.js";

// Amounts that are written as text, as money often is. They are counted in units of their last digit.

const DECIMAL = /^-?(0|[1-9]\d{0,11})\.\d{1,8}$/;

export const isDecimalText = (value: unknown): boolean => typeof value === "string" && DECIMAL.test(value);
export const placesIn = (text: string): number => text.length - text.indexOf(".") - 1;
export const unitsOf = (text: string): number => Number(text.replace(".", ""));
export const decimalText = (units: number, places: number): string => (units / 10 ** places).toFixed(places);

/** How many digits follow the point, in a field that takes such amounts and no names. */
export const placesOf = memoised((field: Field): number | undefined =>
  field.accepts("name-1") ? undefined : [2, 1, 3, 4, 6, 8].find((places) => field.accepts((12).toFixed(places))),
);
