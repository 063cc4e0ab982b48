export { AssayError } from "./io/error.js";
