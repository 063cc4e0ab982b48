import { existsSync } from "node:fs";
import { openCaseFile } from "../cases/file.js";
import { AssayError } from "../io/error.js";
import { writeFiles } from "../io/write.js";
import { jsonText } from "../json/text.js";
import type { Corpus } from "../run/campaign.js";

const FOUND = /^found-\d+$/;

function readCorpus(file: string, contract: string): Corpus["initial"] {
  const { contract: name, sequences = [], ...rest } = openCaseFile(file).content;
  const found = sequences.filter((each) => typeof each !== "string").filter(({ id }) => FOUND.test(id));
  if (name !== contract || found.length < sequences.length || Object.keys(rest).length > 0)
    throw new AssayError(`${file} is not a corpus that assay fuzz wrote for ${contract}. Give --corpus another file.`);
  return found.map((sequence) => ({ ...sequence, layer: "sequence", samples: {} }));
}

/** A corpus that is kept in `file`, if one is given. A sequence that no longer fits the contract is followed as far as it does. */
export function openCorpus(contract: string, file: string | undefined): Corpus {
  return {
    initial: file !== undefined && existsSync(file) ? readCorpus(file, contract) : [],
    save(found) {
      const distinct = new Map(found.map(({ start, steps }) => [jsonText([start, steps]), { start, steps }]));
      const sequences = [...distinct.values()].map((sequence, i) => ({ id: `found-${i + 1}`, ...sequence }));
      if (file !== undefined) writeFiles([[file, `${jsonText({ contract, sequences })}\n`]]);
    },
  };
}
