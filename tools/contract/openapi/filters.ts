import { isNumber } from "../../json/number.js";
import { jsonText } from "../../json/text.js";
import type { Json } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import type { HttpParameter } from "../../schema/openapi/api.js";
import { type RestRequest, valueOf } from "./message.js";
import type { Filter, Route, Service } from "./route.js";
import type { Shapes } from "./shape.js";
import { isSameId } from "./state.js";
import { singular, snake } from "./words.js";

const BOUNDS = {
  least: /^min(?:imum)?_(.+)|^(.+)_(?:min|gte?|ge|from|after|since)$/,
  most: /^max(?:imum)?_(.+)|^(.+)_(?:max|lte?|le|to|before|until)$/,
};
const NOT_EQUALITY =
  /minimum|maximum|at (least|most)|(more|less|fewer|greater|higher|lower) than|or (more|less|higher|lower|above|below|later|earlier)|up to|\balso\b|search|fuzzy|similar|\bwords\b|full.?text|regular exp|glob|descend|sub-?\w+ies/i;

/** The filter that a query parameter is, if it names one of the fields of an item. */
export function filterOf(shapes: Shapes, parameter: HttpParameter, fields: Record<string, Schema>): Filter | undefined {
  const own = shapes.of(shapes.named(parameter.schema));
  const { description = own.description ?? "" } = parameter;
  const plain = (name: string): string => singular(name).replace(/^is_/, "");
  const name = snake(parameter.name).replace(/^filters?_|_(eq|in)$/g, "");
  const find = (...names: string[]): string | undefined =>
    names.flatMap((each) => Object.keys(fields).filter((key) => plain(key) === plain(each)))[0];
  if (/^(sort|order|fields?)$/.test(name)) return undefined;

  const field = find(name, ...(/\bids?\b/i.test(description) ? [`${name}_id`] : []));
  if (field !== undefined) {
    const { type, format, items, enum: options } = shapes.of(fields[field]);
    const isPlain = type && type !== "object" && !format?.startsWith("date") && shapes.of(items).type !== "object";
    const widens = /exclud|includ/i.test(description) && !/\bonly\b/i.test(description);
    if (!isPlain || widens || NOT_EQUALITY.test(description)) return undefined;
    const isSwitch = type === "boolean" && /\btrue\b/i.test(description) && !/\bfalse\b/i.test(description);
    return { parameter, field, options: isSwitch ? [true] : (options ?? shapes.of(items).enum) };
  }
  for (const bound of ["least", "most"] as const) {
    const [, before, after] = BOUNDS[bound].exec(name) ?? [];
    const stem = before ?? after;
    const key = stem && find(stem, `${stem}_at`);
    if (!key) continue;
    const { type = "", format } = shapes.of(fields[key]);
    const isNumeric = /integer|number/.test(type) && /integer|number/.test(own.type ?? "");
    if (!isNumeric && !(format?.startsWith("date") && format === own.format)) continue;
    // A time may be kept more exactly than it is shown.
    const isInclusive =
      isNumeric &&
      (/_[gl]te$/.test(name) || /inclusive|at (least|most)|or (equal|more|less|fewer|after|before)/i.test(description));
    return { parameter, field: key, bound, isInclusive };
  }
  return undefined;
}

export interface FilterInForce extends Filter {
  wanted: Json[];
  isGiven: boolean;
}

/** The filters that a request gives, and the defaults of the others. */
export function filtersIn({ shapes }: Service, route: Route, request: RestRequest): FilterInForce[] {
  return (route.paging?.filters ?? []).flatMap((filter) => {
    const given = valueOf(request, filter.parameter);
    const wanted = [given ?? shapes.of(shapes.named(filter.parameter.schema)).default ?? []].flat() as Json[];
    const takesAll = wanted.length === 0 || wanted.some((it) => /^(all|any|\*|)$/i.test(String(it)));
    return takesAll ? [] : [{ ...filter, wanted, isGiven: given !== undefined }];
  });
}

const amountOf = (value: unknown): number =>
  isNumber(value) || /^-?[\d.]+$/.test(String(value)) ? Number(value) : Date.parse(String(value));

/** Whether an item with this value in the field is listed. Undefined where the document leaves it open. */
export function passes({ wanted, options, bound, isInclusive }: FilterInForce, value: unknown): boolean | undefined {
  if (value === undefined) return undefined;
  if (bound) {
    const margin = (amountOf(value) - amountOf(wanted[0])) * (bound === "least" ? 1 : -1);
    return margin < 0 ? false : margin > 0 || (margin === 0 && isInclusive) || undefined;
  }
  const has = (it: Json): boolean => [value].flat().some((each) => isSameId(each, it));
  // Of a list, a filter may want any of its values or all.
  if (wanted.some(has)) return !Array.isArray(value) || wanted.every(has) || undefined;
  if (options) return wanted.every((it) => options.some((option) => isSameId(option, it))) ? false : undefined;
  // A filter on text may well be a search.
  const text = jsonText(value).toLowerCase();
  return wanted.some((it) => typeof it === "string" && text.includes(jsonText(it).slice(1, -1).toLowerCase()))
    ? undefined
    : false;
}
