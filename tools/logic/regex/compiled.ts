import { memoised } from "../../json/memo.js";

export const regExpOf = memoised((pattern: string): RegExp => new RegExp(pattern, "u"));
