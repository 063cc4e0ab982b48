import { inferService } from "../../contract/openapi/service.js";
import { readDocument } from "../../io/document.js";
import { childOf } from "../../json/value.js";
import type { UrlMap } from "../../schema/files.js";
import { loadApi } from "../../schema/load.js";
import { statSync } from "node:fs";

/** Whether `--from` names a whole OpenAPI document that has operations. */
export function hasOperations(from: string): boolean {
  if (!statSync(from, { throwIfNoEntry: false })?.isFile()) return false;
  const { value } = readDocument(from);
  const isApi = (childOf(value, "openapi") ?? childOf(value, "swagger")) !== undefined;
  return isApi && Object.keys(childOf(value, "paths") ?? {}).some((path) => path.startsWith("/"));
}

/** A reference that adds nothing yet to the inferred one, with a place for each operation's rules. */
export function extensionText(file: string, map?: UrlMap): string {
  const { api, bundle } = loadApi(file, { map });
  const lines = [...inferService(api, bundle).routes.values()].map(({ name, operation: { method, path } }) => {
    const key = JSON.stringify(name).replace(/^"([a-z]\w*)"$/i, "$1");
    return `    ${key}: [], // ${`${method} ${path}`.replace(/\s+/g, " ")}`;
  });
  return `// Every operation is held to the rules that Assay infers from the document. Add what the document cannot say:
//
//   cancelOrder: [
//     refuses("order.shipped", "An order that has been shipped cannot be cancelled.", 409, ({ item }) =>
//       item?.actions.includes("shipOrder"),
//     ),
//     shows("order.cancelled", "A cancelled order says so.", () => ({ status: "cancelled" })),
//   ],
//
// Import refuses and shows beside extendApi.
import { extendApi } from "assay-contracts";

export default extendApi({
  operations: {
${lines.join("\n")}
  },
  // By operation, an inferred rule to turn off and why, as in listOrders: { "list.complete": "The index lags." }
  off: {},
});
`;
}
