// The checker beside a search of all orders, on many random histories. Run: npx tsx bench/exactness.ts [count] [first seed]
import { compareWithAllOrders } from "../tools/check/testing/permutations.js";

const [count = 1_000_000, first = 0] = process.argv.slice(2).map(Number);
let [linearizable, wrong] = [0, 0];
for (let seed = first; seed < first + count; seed++) {
  const { isLinearizable, disagreements } = compareWithAllOrders(seed);
  if (isLinearizable) linearizable++;
  if (disagreements.length > 0 && wrong++ < 10) console.log(JSON.stringify(disagreements));
}
console.log(`${count} histories, ${linearizable} linearizable: ${wrong} undecided or judged otherwise`);
process.exitCode = wrong > 0 ? 1 : 0;
