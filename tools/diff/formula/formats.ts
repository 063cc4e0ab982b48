import { compileBundle } from "../../codegen/validators/compile.js";
import { memoised } from "../../json/memo.js";
import { stringFormat } from "../../logic/formats/table.js";

const testOf = memoised((format: string) =>
  compileBundle({ definitions: { Format: { format } }, exported: [] }).is("Format"),
);

export function hasFormat(format: string, text: string): boolean {
  return testOf(format)(text);
}

/** Every string that matches `inner` has the format, and every string of the format matches `outer`. */
export function boundsOf(format: string): { inner: string; outer: string } {
  const { agreed, inner = agreed, outer = "" } = stringFormat(format)!;
  return { inner, outer };
}

export function isWithin(format: string, other: string): boolean {
  return stringFormat(format)!.within?.some((wider) => wider === other) ?? false;
}
