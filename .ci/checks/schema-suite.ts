// The official JSON Schema Test Suite, through `compile` and through the module that `gen` writes.
import { readdirSync, readFileSync } from "node:fs";
import { compileSchema } from "../../tools/codegen/validators/compile.js";
import { validatorModule } from "../../tools/codegen/validators/module.js";
import { bundleOf } from "../../tools/schema/load.js";

interface Group {
  description: string;
  schema: object | boolean;
  tests: { description: string; data: unknown; valid: boolean }[];
}

const SUITE = "../shared/data/json-schema-test-suite";
const DIALECTS = {
  "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
  "draft2019-09": "https://json-schema.org/draft/2019-09/schema",
  draft7: "http://json-schema.org/draft-07/schema#",
  draft6: "http://json-schema.org/draft-06/schema#",
  draft4: "http://json-schema.org/draft-04/schema#",
};
/** These test what Assay leaves to annotations, the finer points of IDNA, or draft-04's view that 1.0 is no integer. */
const NOT_CLAIMED = /^optional\/(content|zeroTerminatedFloats|format\/(idn-)?hostname)\.json$/;

const read = (file: string): unknown => JSON.parse(readFileSync(file, "utf8"));
const filesIn = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".json"));
const references = Object.fromEntries(
  filesIn(`${SUITE}/remotes`).map((file) => [`http://localhost:1234/${file}`, read(`${SUITE}/remotes/${file}`)]),
);

async function wrongAnswers(
  group: Group,
  $schema: string,
  assertFormats: boolean,
  asModule: boolean,
): Promise<string[]> {
  const schema = typeof group.schema === "object" ? { $schema, ...group.schema } : group.schema;
  const { is, validate } = compileSchema(schema, { references, assertFormats });
  const verdicts: ((value: unknown) => boolean)[] = [is, (value) => !validate(value).issues];
  if (asModule) {
    const { bundle } = bundleOf(schema, { references, assertFormats });
    const generated = await import(`data:text/javascript,${encodeURIComponent(validatorModule(bundle))}`);
    verdicts.push(generated[`is${bundle.root}`]);
  }
  const isExplained = (value: unknown): boolean => !validate(value).issues?.[0]?.message.includes("plain JSON data");
  return group.tests
    .filter(({ data, valid }) => verdicts.some((verdict) => verdict(data) !== valid) || !isExplained(data))
    .map(({ description }) => description);
}

for (const [draft, $schema] of Object.entries(DIALECTS)) {
  const tally = { required: { right: 0, of: 0 }, optional: { right: 0, of: 0 } };
  for (const file of filesIn(`${SUITE}/tests/${draft}`).filter((name) => !NOT_CLAIMED.test(name))) {
    const count = file.startsWith("optional/") ? tally.optional : tally.required;
    for (const group of read(`${SUITE}/tests/${draft}/${file}`) as Group[]) {
      const wrong = await wrongAnswers(group, $schema, file.includes("format/"), draft === "draft2020-12").catch(
        (error) => group.tests.map(() => String(error)),
      );
      for (const what of new Set(wrong)) console.error(`✗ ${draft}/${file}: ${group.description}: ${what}`);
      count.of += group.tests.length;
      count.right += group.tests.length - wrong.length;
    }
  }
  for (const [kind, { right, of }] of Object.entries(tally)) {
    console.log(`${draft} ${kind}: ${right} of ${of} right`);
    if (of === 0 || right < of) process.exitCode = 1;
  }
}
