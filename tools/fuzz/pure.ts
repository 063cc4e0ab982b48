import { isJudged } from "../contract/contract.js";
import { createDrawer, type Run } from "./drawer.js";
import { drawNearMiss, drawValid } from "./values.js";

const TRIES = 100;

/** One call of an operation that has no state. */
export async function playPureCall(run: Run): Promise<void> {
  const { contract, dice, player } = run;
  const operation = dice.pick(run.operations);
  let call;
  for (let tries = 0; tries < TRIES; tries++) {
    call = createDrawer(run).draw(operation, player.state) ?? call;
    if (call && isJudged(contract, call)) return void (await player.call(call));
  }
  const why = call ? `breaks the schemas: ${contract.malformation(call)}` : "never has anything to pick.";
  throw contract.model.fault(`the draw for ${operation.name} ${why}`);
}

/** Asks about one value that the root schema accepts, or one that misses it by a single fault. */
export async function playShape({ contract, operations, dice, player }: Run, valid: boolean): Promise<void> {
  const value = (valid ? drawValid : drawNearMiss)(contract, dice, contract.manifest.bundle.root as string);
  await player.call({ operation: dice.pick(operations).name, args: [value] });
}
