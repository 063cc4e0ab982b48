export { AssayError } from "./io/error.js";
export type { Draw } from "./model/draw.js";
export { type CallTo, defineReference, type Reference, type RulesFor, type Transition } from "./model/reference.js";
export { type Context, may, type Outcome, refuse, type Rule, rule } from "./model/rule.js";
