import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { AssayError } from "../../io/error.js";

export interface ReportOptions {
  /** Where the reports and the repros go. By default, `reports`. */
  out?: string;
}

/** A long run must not end by finding that it has nowhere to write. */
export function checkOut(out: string): void {
  let nearest = resolve(out);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  if (!statSync(nearest).isDirectory()) throw new AssayError(`--out ${out}: ${nearest} is a file, not a folder.`);
}
