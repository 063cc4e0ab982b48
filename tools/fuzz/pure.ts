import { isJudged } from "../contract/contract.js";
import { createDrawer, type Run } from "./drawer.js";
import { drawNearMiss, drawValid } from "./values.js";

const TRIES = 100;

/** One call of an operation that has no state. */
export async function playPureCall(run: Run): Promise<void> {
  const { contract, dice, driver } = run;
  const operation = dice.pick(run.operations);
  let call;
  for (let tries = 0; tries < TRIES; tries++) {
    call = createDrawer(run).draw(operation, driver.state) ?? call;
    if (call && isJudged(contract, call)) return void (await driver.call(call));
  }
  const why = call ? `breaks the schemas: ${contract.malformation(call)}` : "never has anything to pick.";
  throw contract.model.fault(`the draw for ${operation.name} ${why}`);
}

/** Asks about one value that the root schema accepts, or one that misses it by a single fault. */
export async function playShape({ contract, operations, dice, driver }: Run, valid: boolean): Promise<void> {
  const value = (valid ? drawValid : drawNearMiss)(contract, dice, contract.manifest.bundle.root as string);
  await driver.call({ operation: dice.pick(operations).name, args: [value] });
}
