import { expect, test } from "vitest";
import { folderWith } from "../../io/testing/folder.js";
import { createOwnership } from "../../targets/rest/owned.js";
import { buildFromDocument } from "./build.js";
import { judge } from "./judge.js";
import { inferService } from "./service.js";
import { INITIAL } from "./state.js";

// Conventions that published documents have, each in the smallest document that shows it.

const [text, integer] = [{ type: "string" }, { type: "integer" }];
const object = (properties) => ({ type: "object", properties });
const json = (schema) => ({ description: "", content: { "application/json": { schema } } });
const operation = (operationId, status, shown?, sent?) => ({
  operationId,
  responses: { [status]: shown ? json(shown) : { description: "" }, 404: { description: "" } },
  ...(sent && { requestBody: json(sent) }),
});
const variable = (name, schema = text, description = "") => ({ name, in: "path", required: true, schema, description });

function serviceOf(paths, more = {}) {
  const at = folderWith({ "api.json": { openapi: "3.0.3", info: { title: "", version: "1" }, paths, ...more } });
  const { api, bundle } = buildFromDocument(at("api.json"), at(".")).document;
  return inferService(api, bundle);
}

/** The rule that each exchange breaks, if any does. */
function breaches(service, ...exchanges) {
  let state = INITIAL;
  return exchanges.flatMap(([name, request, status, body]) => {
    const reply = { status, headers: { "content-type": "application/json" }, body };
    const { breach, next } = judge(service, service.routes.get(name), state, request, reply, () => true);
    state = next;
    return breach?.rule ?? [];
  });
}

function orgs(parameter, id = integer) {
  const org = object({ id, name: text, tags: { type: "array", items: text }, color: { ...text, example: "00aabb" } });
  const { id: _, ...sent } = org.properties;
  return serviceOf({
    "/orgs": { post: operation("create", 201, org, object(sent)) },
    "/orgs/{org}": {
      parameters: [parameter],
      get: operation("read", 200, org),
      patch: operation("update", 200, org, object(sent)),
      delete: operation("delete", 204),
    },
    "/orgs/{org}/rename": { parameters: [parameter], post: operation("rename", 204, undefined, object({ to: text })) },
  });
}

test.each([
  ["name", variable("org"), integer],
  ["name", variable("org", text, "The name of the organisation"), text],
  ["id", variable("org", text, "The ID of the organisation"), integer],
  ["id", variable("org", integer), integer],
  ["id", variable("org"), text],
])("a variable that is named after its resource stands for the %s, given %j", (field, parameter, id) => {
  expect(orgs(parameter, id).routes.get("read").resource.idField).toBe(field);
});

/** What is left behind after these successes, where each DELETE gets the status that `answer` gives. */
async function leftAfter(service, exchanges, answer) {
  const ownership = createOwnership(service, async (_, { path }) => ({ status: answer(path), headers: {} }));
  for (const [name, request, body] of exchanges)
    ownership.note(service.routes.get(name), request, { status: 201, headers: {}, body });
  await ownership.cleanUp();
  return ownership.leftBehind;
}

test("a 404 shows that an item is gone only at a path where it is known to have been", async () => {
  const service = orgs(variable("org"));
  const [made, at] = [["create", {}, { name: "a" }], { path: { org: "a" } }];
  expect(await leftAfter(service, [made], () => 404)).toEqual(["/orgs/a"]);
  expect(await leftAfter(service, [made, ["read", at]], () => 404)).toEqual([]);
  expect(await leftAfter(service, [made, ["rename", at]], () => 404)).toEqual(["/orgs/a"]);
});

test("an item that an update renames is deleted under its new name", async () => {
  const deleted = [];
  const exchanges = [
    ["create", {}, { name: "a" }],
    ["update", { path: { org: "a" }, body: { name: "zq0000001" } }],
  ];
  expect(await leftAfter(orgs(variable("org")), exchanges, ({ org }) => deleted.push(org) && 204)).toEqual([]);
  expect(deleted).toContain("zq0000001");
});

test("a value may come back as the document's example spells it, and an empty list may get a default", () => {
  const service = orgs(variable("org"));
  const created = (sent, shown) => breaches(service, ["create", { body: sent }, 201, { name: "a", ...shown }]);
  expect(created({ color: "#00aabb" }, { color: "00aabb" })).toEqual([]);
  expect(created({ color: "#ffffff" }, { color: "00aabb" })).toEqual(["item.as-written"]);
  expect(created({ tags: [] }, { tags: ["new"] })).toEqual([]);
  expect(created({ tags: ["old"] }, { tags: ["new"] })).toEqual(["item.as-written"]);
});

test("a create that answers with the id alone makes the item of another path, whose record may outlive it", () => {
  const silence = object({ id: text, status: object({ state: { ...text, enum: ["active", "expired"] } }) });
  const service = serviceOf({
    "/silences": { post: operation("create", 200, object({ silenceID: text }), object({ comment: text })) },
    "/silence/{silenceID}": {
      parameters: [variable("silenceID")],
      get: operation("read", 200, silence),
      delete: operation("delete", 200),
    },
  });
  const at = { path: { silenceID: "s" } };
  const readAs = (state) =>
    breaches(
      service,
      ["create", { body: {} }, 200, { silenceID: "s" }],
      ["delete", at, 200],
      ["read", at, 200, { id: "s", status: { state } }],
    );
  expect([readAs("expired"), readAs("active")]).toEqual([[], ["delete.gone"]]);
});

test("a security requirement documents both refusals of a request without credentials, and of no other", () => {
  const service = serviceOf(
    { "/cron": { get: { operationId: "list", responses: { 200: { description: "" }, 403: { description: "" } } } } },
    { security: [{ token: [] }], components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } } },
  );
  expect(breaches(service, ["list", { credentials: "none" }, 401])).toEqual([]);
  expect(breaches(service, ["list", {}, 401])).toEqual(["response.status"]);
});

test("a search that takes both GET and POST makes nothing", () => {
  const hits = object({ hits: { type: "array", items: object({ title: text }) } });
  const service = serviceOf({
    "/search": { get: operation("get", 200, hits), post: operation("post", 200, hits, object({ q: text })) },
  });
  expect(service.routes.get("post").role).toBe("query");
});

test("an item whose key has two parts is Assay's own under the owner that its create showed, and under no other", () => {
  const repo = object({ id: integer, name: text, owner: object({ id: integer, login: text }) });
  const service = serviceOf({
    "/user/repos": { post: operation("create", 201, repo, object({ name: text })) },
    "/repos/{owner}/{repo}": {
      parameters: [variable("owner"), variable("repo")],
      get: operation("read", 200, repo),
      delete: operation("delete", 204),
    },
  });
  const body = { id: 7, name: "a", owner: { id: 1, login: "me" } };
  const at = (owner) => ({ path: { owner, repo: "a" } });
  const readUnder = (owner) =>
    breaches(service, ["create", { body: { name: "a" } }, 201, body], ["read", at(owner), 404]);
  expect([readUnder("me"), readUnder("you")]).toEqual([["item.found"], []]);

  const ownership = createOwnership(service, async () => ({ status: 204, headers: {} }));
  ownership.note(service.routes.get("create"), {}, { status: 201, headers: {}, body });
  expect(ownership.permit(service.routes.get("delete"), at("me"))).toBeUndefined();
  expect(() => ownership.permit(service.routes.get("delete"), at("you"))).toThrow("did not make");
});

test("415 need not be documented for a request without a body", () => {
  const service = orgs(variable("org"));
  expect(breaches(service, ["create", {}, 415])).toEqual([]);
  expect(breaches(service, ["create", { body: {} }, 415])).toEqual(["response.status"]);
});

test("refusing non-ASCII text is a fault only in a field that has taken other text", () => {
  const post = operation("search", 200, undefined, object({ strategy: text }));
  const service = serviceOf({ "/search": { post } });
  const after = (body) => breaches(service, ["search", { body }, 200], ["search", { body: { strategy: "é" } }, 400]);
  expect([after({}), after({ strategy: "any" })]).toEqual([[], ["request.valid"]]);
});
