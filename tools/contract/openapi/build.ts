import { createHash } from "node:crypto";
import { basename, extname, relative } from "node:path";
import { jsonText } from "../../json/text.js";
import { childOf } from "../../json/value.js";
import type { UrlMap } from "../../schema/files.js";
import { loadApi } from "../../schema/load.js";
import { documentsOfFolder, type Manifest } from "../../schema/manifest.js";
import { childSite, childSites, refuse } from "../../schema/site.js";
import type { BuiltContract } from "../built.js";
import type { RulesOff } from "./service.js";
import { readDocument } from "../../io/document.js";
import { AssayError } from "../../io/error.js";
import { type ContractLocation, folderOf } from "../locate.js";

/** The contract of an OpenAPI document: each operation takes a request and gives a reply. */
export function buildFromDocument(file: string, workspace: string, map?: UrlMap): BuiltContract {
  const { api, bundle, siteAt } = loadApi(file, { map });
  const off: RulesOff = {};
  for (const { name, at } of api.operations) {
    const site = siteAt(at);
    if (childOf(site.value, "x-assay-off") === undefined) continue;
    const entries = childSites(childSite(site, "x-assay-off")).map(([rule, reason]) =>
      typeof reason.value === "string" && reason.value.trim() !== "" && !/^\d+$/.test(rule)
        ? [rule, reason.value]
        : refuse(
            reason,
            "x-assay-off takes each rule with the reason for turning it off, as in list.complete: The index lags.",
          ),
    );
    off[name] = Object.fromEntries(entries);
  }
  const digest = createHash("sha256")
    .update(jsonText([api.operations, bundle.definitions, off]).replace(/"at":"file:[^#]*/g, ""))
    .digest("hex");
  const params = [{ name: "request", definition: "RestRequest", required: true }];
  const manifest: Manifest = {
    version: api.version || "0.0.0",
    schemasDigest: digest,
    operations: api.operations.map(({ name, summary }) => ({
      name,
      profile: "api",
      description: summary,
      params,
      result: "RestReply",
    })),
    samples: {},
    bundle: { definitions: { RestRequest: true, RestReply: true }, exported: ["RestRequest", "RestReply"] },
  };
  const document = { api, bundle, off, source: relative(".", file).replaceAll("\\", "/") };
  return { name: basename(file, extname(file)), workspace, manifest, digest, code: "", sourceMap: "", document };
}

/** Undefined if the contract's schemas hold no OpenAPI document. */
export function buildFromFolder(location: ContractLocation): BuiltContract | undefined {
  const isApi = (file: string): boolean =>
    ["openapi", "swagger"].some((key) => childOf(readDocument(file).value, key) !== undefined);
  const files = documentsOfFolder(relative(".", folderOf(location, "schemas")));
  const documents = files.length === 1 && /openapi|swagger/.test(basename(files.join())) ? files : files.filter(isApi);
  const [file, second] = documents.filter(
    (each) => documents.length === 1 || childOf(readDocument(each).value, "paths"),
  );
  if (second !== undefined)
    throw new AssayError(`${file} and ${second} both have operations, and a contract takes one such document.`);
  const built = file === undefined ? undefined : buildFromDocument(file, location.workspace);
  return built?.document && { ...built, document: { ...built.document, source: location.name } };
}
