import { shellWord } from "../io/shell.js";
import type { TargetOptions } from "./options.js";

/** The flags that reach the same implementation again, with nothing that may be a secret. */
export function targetFlags({ module, cmd, url }: TargetOptions): string {
  if (module !== undefined) return `--module ${shellWord(module)}`;
  if (cmd !== undefined) return `--cmd ${shellWord(cmd)}`;
  return url === undefined ? "" : `--url ${shellWord(new URL(url).origin + new URL(url).pathname)}`;
}
