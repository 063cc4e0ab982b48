import { jsonText } from "../../json/text.js";
import { isObject, type Json } from "../../json/value.js";
import { partsOf } from "../../json/walk.js";
import type { HttpParameter, Serialisation, Style } from "./api.js";

type Wire = Serialisation & Pick<HttpParameter, "name" | "in" | "mediaType">;

const DELIMITERS: Partial<Record<Style, string>> = { spaceDelimited: " ", pipeDelimited: "|", tabDelimited: "\t" };

/** The styles say nothing of a value inside a value, which is therefore written as JSON. */
export function scalarText(value: Json): string {
  return typeof value === "string" || Number.isSafeInteger(value)
    ? String(value)
    : value === null
      ? ""
      : jsonText(value);
}

/**
 * A value as it goes on the wire: what takes the place of a path's variable, a header's value, or the `name=value`
 * pairs of a query or a cookie.
 */
export function parameterText(parameter: Wire, written: Json): string {
  const { style, explode, mediaType } = parameter;
  const value = mediaType !== undefined && /json/i.test(mediaType) ? jsonText(written) : written;
  const escape = escaperOf(parameter);
  const name = escape(parameter.name);
  const entries = isObject(value)
    ? Object.entries(value).map(([key, part]) => [escape(key), escape(scalarText(part))])
    : undefined;
  const items = entries?.flat() ?? (Array.isArray(value) ? value : [value]).map((item) => escape(scalarText(item)));
  const pairs = entries?.map((entry) => entry.join("="));
  const joined = items.join(escape(DELIMITERS[style] ?? "") || ",");
  if (parameter.in === "querystring") return pairs?.join("&") ?? joined;
  // The specification stops at one level. Servers that take more repeat the brackets.
  if (style === "deepObject" && typeof value === "object" && value !== null)
    return partsOf(value)
      .filter(({ value: part }) => typeof part !== "object" || part === null)
      .map(
        ({ path, value: part }) =>
          `${name}${path.map((key) => `%5B${escape(String(key))}%5D`).join("")}=${escape(scalarText(part as Json))}`,
      )
      .join("&");
  if (style === "label") return `.${explode ? (pairs ?? items).join(".") : joined}`;
  if (style !== "matrix" && (parameter.in === "path" || parameter.in === "header"))
    return explode && pairs ? pairs.join(",") : joined;
  const named = explode ? (pairs ?? items.map((item) => `${name}=${item}`)) : [`${name}=${joined}`];
  if (style === "matrix") return named.map((pair) => `;${pair.replace(/=$/, "")}`).join("");
  return named.join(parameter.in === "cookie" ? "; " : "&");
}

function escaperOf({ in: place, style, allowReserved }: Wire): (text: string) => string {
  if (place === "header" || style === "cookie") return String;
  // Buffer turns a lone surrogate, on which the encoders throw, into U+FFFD.
  const whole = (text: string): string => (/[\ud800-\udfff]/.test(text) ? Buffer.from(text).toString() : text);
  return allowReserved
    ? (text) => encodeURI(whole(text)).replaceAll("#", "%23")
    : (text) => encodeURIComponent(whole(text));
}
