// What generated code can call. The part that a module uses is copied into it, so nothing here may import a package.
export { comparable, isNumber } from "../../../json/number.js";
export { childOf, isObject, jsonEqual } from "../../../json/value.js";
export { codePoints, firstRepeat, hasKeyCount, isMultiple, presentKeys } from "./checks.js";
export { isDate, isDateTime, isHostname, isIdnHostname, isRegex, isTime } from "./formats.js";
export { guard, parser, remembering, standardSchema, validator } from "./validator.js";
