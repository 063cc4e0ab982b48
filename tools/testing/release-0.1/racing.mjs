import { boardWith } from "./board.mjs";

export default boardWith("racing");
