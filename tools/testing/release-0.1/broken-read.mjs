import { boardWith } from "./board.mjs";

export default boardWith("broken read");
