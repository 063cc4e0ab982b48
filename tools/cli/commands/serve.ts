import type { Command } from "commander";
import { wholeNumber } from "../flags.js";
import { mapOption } from "../map-option.js";

export function serveCommand(program: Command): void {
  program
    .command("serve")
    .description("Serve a contract's reference as a mock, in JSON-RPC or, for an OpenAPI document, as a REST service.")
    .argument("<contract>", "an OpenAPI document, a contract of this workspace, a bundled one, or a package")
    .option("--port <n>", "listen on 127.0.0.1 at this port, or at a free one for 0", wholeNumber)
    .addOption(mapOption())
    .addHelpText("after", "\nExamples:\n  assay serve my-contract --port 8080\n  assay serve openapi.yaml --port 8080")
    .action(async (contract: string, flags: { port?: number; map?: Record<string, string> }) => {
      const [{ serveReference }, { loadContract }] = await Promise.all([
        import("../../targets/serve.js"),
        import("../../contract/load.js"),
      ]);
      const { url } = await serveReference(await loadContract(contract, undefined, flags.map), flags);
      if (url !== undefined) console.log(`Serving the ${contract} reference at ${url}`);
    });
}
