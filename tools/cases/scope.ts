import { suggest } from "../io/suggest.js";
import type { OpenCaseFile } from "./file.js";
import { CaseMistake } from "./mistake.js";
import { type Lookup, resolve } from "./template.js";

/** The samples and the world that some case files share. */
export interface Scope {
  sampleNames(): string[];
  sample: Lookup;
  /** Works out the forms in a shape case, a state case or a world. */
  resolve<Value>(template: Value): Value;
  world(): unknown;
}

const once = <Value>(make: () => Value): (() => Value) => {
  let made: [Value] | undefined;
  return () => (made ??= [make()])[0];
};

/** `filesWith(key)` gives the files that have that key. A file with no samples is taken literally. */
export function createScope(filesWith: (key: "samples" | "world") => OpenCaseFile[]): Scope {
  const homes = once(() => {
    const byName = new Map<string, OpenCaseFile>();
    for (const file of filesWith("samples")) {
      for (const name of Object.keys(file.content.samples ?? {})) {
        file.at(["samples", name], () => {
          if (byName.has(name)) throw new CaseMistake(`the sample "${name}" is also in ${byName.get(name)?.file}.`);
        });
        byName.set(name, file);
      }
    }
    return byName;
  });
  const resolved = new Map<string, unknown>();
  const resolving = new Set<string>();

  function sample(name: string): unknown {
    if (resolved.has(name)) return resolved.get(name);
    const home = homes().get(name);
    if (!home) throw new CaseMistake(`unknown sample "${name}".${suggest(name, homes().keys())}`);
    if (resolving.has(name)) throw new CaseMistake(`the sample "${name}" is made from itself.`);
    resolving.add(name);
    resolved.set(
      name,
      home.at(["samples", name], () => resolve(home.content.samples?.[name], sample)),
    );
    return resolved.get(name);
  }

  const resolveValue = <Value>(template: Value): Value =>
    homes().size > 0 ? (resolve(template, sample) as Value) : template;

  const world = once(() => {
    const [file, second] = filesWith("world");
    second?.at(["world"], () => {
      throw new CaseMistake(`a contract has one world, and it is in ${file?.file}.`);
    });
    return file?.at(["world"], () => resolveValue(file.content.world));
  });

  return { sampleNames: () => [...homes().keys()], sample, resolve: resolveValue, world };
}
