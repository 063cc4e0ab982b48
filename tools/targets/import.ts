import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { AssayError, messageOf } from "../io/error.js";
import type { Factory } from "./module.js";

/** Imports a JS or TS module's default export. It installs tsx's hooks for good, so it belongs in a worker. */
export async function importFactory(file: string): Promise<Factory> {
  if (!existsSync(file)) throw new AssayError(`--module ${file}: there is no such file.`);
  (await import("tsx/esm/api")).register();
  (await import("tsx/cjs/api")).register();
  const module = await import(pathToFileURL(resolve(file)).href).catch((error: unknown) => {
    throw new AssayError(`--module ${file} does not load: ${messageOf(error)}`);
  });
  // TypeScript in a CommonJS project arrives as the default export of its default export.
  const factory: unknown = module.default?.default ?? module.default;
  if (typeof factory === "function") return factory as Factory;
  throw new AssayError(
    `--module ${file}: the default export must be a function, ({ clock, dataDir }) => implementation.`,
  );
}
