import { existsSync, rmSync } from "node:fs";
import { AssayError } from "../../io/error.js";
import { writeFiles } from "../../io/write.js";
import { tracePage } from "../../report/page/trace.js";
import { beginsWith, certificatePath } from "../output/folder.js";
import type { TraceResult } from "./result.js";

const OPENING = /^<!doctype html>[^]*?<meta name="generator" content="assay trace">/;

/** Takes away the page of the last failure, which would be mistaken for this history's. */
export function openPage(contract: string, out: string): { write(result: TraceResult, history: string): string } {
  const path = certificatePath({ contract }, out, "trace.html");
  if (existsSync(path) && !beginsWith(path, OPENING))
    throw new AssayError(`${path} was not written by Assay, so it is left alone. Move it, or give another --out.`);
  if (existsSync(path)) rmSync(path);
  return {
    write({ line, failure, stepLines = [] }, history) {
      if (failure) writeFiles([[path, tracePage({ contract, place: `${history}:${line}`, failure, stepLines })]]);
      return path;
    },
  };
}
