// Writing a reference.
export { jsonEqual, valueAt } from "./json/value.js";
export type { Draw } from "./model/draw.js";
export { type CallTo, defineReference, type Reference, type RulesFor, type Transition } from "./model/reference.js";
export { type Context, may, type Outcome, refuse, type Rule, rule } from "./model/rule.js";

// Extending the reference that is inferred from an OpenAPI document.
export {
  type ApiCall,
  type ApiExtension,
  type ApiRule,
  extendApi,
  refuses,
  shows,
} from "./contract/openapi/extension.js";
export type { RestReply, RestRequest } from "./contract/openapi/message.js";

// Writing an implementation.
export type { Environment, Factory } from "./targets/module.js";
export { record } from "./api.js";

// The commands.
export {
  arbitrary,
  audit,
  certify,
  compile,
  diff,
  fuzz,
  generate,
  init,
  replay,
  report,
  sample,
  serve,
  trace,
  validateFiles,
} from "./api.js";
export { AssayError } from "./io/error.js";

// Their results. Without a name for one, a caller that emits declarations cannot return it.
export type { Certificate } from "../generated/assay/index.js";
export type { Server } from "./targets/served.js";
export type { Audit } from "./commands/audit/result.js";
export type { Issue, Result, Validator } from "./codegen/validators/compile.js";
export type { Generated } from "./codegen/output.js";
export type { Validated } from "./commands/validate.js";
export type { Diff } from "./diff/result.js";
export type { Initialised } from "./commands/init/init.js";
export type { TraceResult } from "./commands/trace/trace.js";
export { UnknownOutcome } from "./targets/unknown.js";
