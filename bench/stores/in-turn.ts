// A `--module` that is another of the correct stores for each case.
import { FICKLE, VARIANTS } from "./choices.js";
import variant from "./variant.js";

const NAMES = [...Object.keys(VARIANTS), FICKLE];
let cases = 0;

export default (options: Parameters<typeof variant>[0]): object => variant(options, NAMES[cases++ % NAMES.length]);
