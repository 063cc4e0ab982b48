// The program that a durable --module runs in for its crashes. Its arguments are the file and the operations.
import { importFactory } from "./import.js";
import { serveOnStdio, servedTarget } from "./serve.js";

const [file, ...operations] = process.argv.slice(2) as [string, ...string[]];
await serveOnStdio(async () => ({ target: await servedTarget(await importFactory(file), operations) }));
