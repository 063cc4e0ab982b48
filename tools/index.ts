export { compile, validateFiles } from "./codegen/validators/api.js";
export type { Issue, Result, Validator } from "./codegen/validators/compile.js";
export { AssayError } from "./io/error.js";
export { jsonEqual, valueAt } from "./json/value.js";
export type { Draw } from "./model/draw.js";
export { type CallTo, defineReference, type Reference, type RulesFor, type Transition } from "./model/reference.js";
export { type Context, may, type Outcome, refuse, type Rule, rule } from "./model/rule.js";
