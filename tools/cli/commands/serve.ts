import type { Command } from "commander";
import { wholeNumber } from "../flags.js";

export function serveCommand(program: Command): void {
  program
    .command("serve")
    .description("Serve a contract's reference as a mock, in JSON-RPC on stdio or on loopback.")
    .argument("<contract>", "a contract of this workspace, a bundled one, or an installed package")
    .option("--port <n>", "take POSTs on 127.0.0.1 at this port, or at a free one for 0", wholeNumber)
    .addHelpText("after", "\nExample:\n  assay serve my-contract --port 8080")
    .action(async (contract: string, flags: { port?: number }) => {
      const [{ serveReference }, { loadContract }] = await Promise.all([
        import("../../targets/serve.js"),
        import("../../contract/load.js"),
      ]);
      const { url } = await serveReference(await loadContract(contract), flags);
      if (url !== undefined) console.log(`Serving the ${contract} reference at ${url}`);
    });
}
