import { expect, test } from "vitest";
import { depthOf, placeOf } from "../../failure/signature.js";
import { folderWith } from "../../io/testing/folder.js";
import { createOwnership } from "../../targets/rest/owned.js";
import { buildFromDocument } from "./build.js";
import { inferredLines } from "./describe.js";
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
  return exchanges.flatMap(([name, request, status, body, headers]) => {
    const reply = { status, headers: { "content-type": "application/json", ...headers }, body };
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

test.each([
  ["that a list has shown", [["list", {}, [{ id: 3 }]]], { size: 1 }, "", [], []],
  ["with another's text", [], { name: "zqabcde00" }, "", [], ["/subs/3 (it may have been there before)"]],
  ["as documented", [], { size: 1 }, "An existing one is returned.", [], ["/subs/3 (it may have been there before)"]],
  ["unless nothing says so", [], { size: 1 }, "", [3], []],
])(
  "a create may give an item that is not Assay's to delete: %s",
  async (_, before, body, description, deleted, left) => {
    const sub = object({ id: integer, name: text, size: integer });
    const create = { ...operation("create", 200, sub, object({ name: text, size: integer })), description };
    const service = serviceOf({
      "/subs": { post: create, get: operation("list", 200, { type: "array", items: sub }) },
      "/subs/{id}": { parameters: [variable("id", integer)], delete: operation("delete", 204) },
    });
    const sent = [];
    const ownership = createOwnership(
      service,
      async (_, { path }) => (sent.push(path.id), { status: 204, headers: {} }),
    );
    for (const [name, request, shown] of [...before, ["create", { body }, { id: 3, name: "news" }]]) {
      await ownership.permit(service.routes.get(name), request);
      ownership.note(service.routes.get(name), request, { status: 200, headers: {}, body: shown });
    }
    await ownership.cleanUp();
    expect([sent, ownership.leftBehind]).toEqual([deleted, left]);
  },
);

test("two fields inside an envelope are two places in a signature", () => {
  const shown = object({ result: object({ id: integer, name: text }) });
  const service = serviceOf({
    "/orgs": { post: operation("create", 201, shown, object({ name: text })) },
    "/orgs/{id}": { parameters: [variable("id", integer)], get: operation("read", 200, shown) },
  });
  expect(placeOf(["body", "result", "name", "part"], depthOf({ service }, "read"))).toBe("body.result.name");
});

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

const { api, bundle } = buildFromDocument("tools/contract/openapi/conventions.yaml", ".").document;
const many = inferService(api, bundle);
const ada = { id: 1, email: "a@assay.example" };
const withAda = (...exchanges) =>
  breaches(many, ["createUser", { body: { email: ada.email } }, 201, ada], ...exchanges);
const ofAda = (more = {}) => ({ path: { userId: 1 }, ...more });

test("singletons, attachments, deepObject paging, JSON:API and updates by POST are recognised", () => {
  expect(inferredLines(many, [...many.routes.keys()]).join("\n")).toMatch(
    new RegExp(
      [
        String.raw`unique email, unique nick\): list listUsers \(by page\[number\]; up to page\[size\]; filters filter\[role\], filter\[minAge\]\)`,
        "delete deleteUser",
        "create or replace addMember",
        String.raw`filters filter\[draft\]\), create createPost, read getPost`,
        "patch updatePlan",
        String.raw`profile \(one for each parent\)`,
      ].join(".*"),
      "s",
    ),
  );
});

test("a singleton keeps what is written to it, and loses it when it or its parent is deleted", () => {
  const bio = { bio: "zq0000001" };
  const written = ["editProfile", ofAda({ body: bio }), 200, bio];
  const read = (body) => ["getProfile", ofAda(), 200, body];
  expect(withAda(written, read(bio), ["resetProfile", ofAda(), 204], read({}))).toEqual([]);
  expect(withAda(written, read({ bio: "other" }))).toEqual(["update.applied"]);
  expect(withAda(written, ["resetProfile", ofAda(), 204], read(bio))).toEqual(["delete.gone"]);
  expect(withAda(written, ["deleteUser", ofAda(), 204], read(bio))).toEqual(["delete.gone"]);
});

test("a value may be normalised as its description says, and in no other way", () => {
  const stored = (nick) =>
    breaches(many, ["createUser", { body: { email: ada.email, nick: "Ada" } }, 201, { ...ada, nick }]);
  expect([stored("ada"), stored("bo")]).toEqual([[], ["item.as-written"]]);
});

test("each value that a 409 calls taken is unique by itself", () => {
  expect(
    withAda(["createUser", { body: { email: ada.email, nick: "bo" } }, 201, { ...ada, id: 2, nick: "bo" }]),
  ).toEqual(["create.unique"]);
});

test("a list keeps to its total, its default size and a bound on a field", () => {
  const listed = (query, users, total) => withAda(["listUsers", { query }, 200, users, { "x-total-count": total }]);
  const end = ["listUsers", { query: { "page[number]": 2 } }, 200, []];
  expect(withAda(["listUsers", {}, 200, [ada], { "x-total-count": "1" }], end)).toEqual([]);
  expect(withAda(["listUsers", {}, 200, [ada], { "x-total-count": "2" }], end)).toEqual(["list.total"]);
  expect(
    listed(
      {},
      [1, 2, 3, 4].map((id) => ({ ...ada, id })),
      "4",
    ),
  ).toEqual(["list.limit"]);
  expect(listed({ "filter[minAge]": 30 }, [{ ...ada, id: 5, age: 29 }], "1")).toEqual(["list.filter"]);
  expect(listed({ "page[size]": 0 }, [], "1")).toEqual([]);
});

test("an action that is sent again with its key gives the same result", () => {
  const credit = (balance) => [
    "credit",
    ofAda({ headers: { "Idempotency-Key": "k" }, body: { amount: 5 } }),
    200,
    { ...ada, balance },
  ];
  expect([withAda(credit(5), credit(5)), withAda(credit(5), credit(10))]).toEqual([[], ["create.idempotent"]]);
});

test("an update with a mask sets only the fields in it", () => {
  const post = (attributes) => ({ data: { type: "posts", id: "p", attributes } });
  const type = { "content-type": "application/vnd.api+json" };
  const readAs = (attributes) =>
    breaches(
      many,
      ["createPost", { body: post({ title: "a", draft: true }) }, 201, post({}), type],
      [
        "editPost",
        { path: { id: "p" }, query: { update_mask: "draft" }, body: post({ title: "b", draft: false }) },
        200,
        post({}),
        type,
      ],
      ["getPost", { path: { id: "p" } }, 200, post(attributes), type],
    );
  expect([readAs({ title: "a", draft: false }), readAs({ title: "b", draft: false })]).toEqual([
    [],
    ["update.keeps-rest"],
  ]);
});

test("the id of the job that a 202 shows is not taken for the item's", () => {
  const ownership = createOwnership(many, async () => ({ status: 204, headers: {} }));
  ownership.note(many.routes.get("createPlan"), {}, { status: 202, headers: {}, body: { id: 3, planId: 9 } });
  expect(ownership.permit(many.routes.get("deletePlan"), { path: { planId: 9 } })).toBeUndefined();
  expect(() => ownership.permit(many.routes.get("deletePlan"), { path: { planId: 3 } })).toThrow("did not make");
});

test("a readOnly constant that a request repeats has not been set by it, unlike made-up text", () => {
  const thing = object({
    id: integer,
    kind: { ...text, enum: ["a_thing"], readOnly: true },
    ref: { ...text, readOnly: true },
  });
  const service = serviceOf({
    "/things": { post: operation("create", 201, thing, thing) },
    "/things/{id}": { parameters: [variable("id")], get: operation("read", 200, thing) },
  });
  const echoed = (body) => breaches(service, ["create", { body }, 201, { id: 1, ...body }]);
  expect([echoed({ kind: "a_thing" }), echoed({ ref: "zq0000001" })]).toEqual([[], ["item.read-only"]]);
});

test("a time that a read has shown stays to the millisecond, unless one of the two is rounded", () => {
  const thing = object({ id: integer, updatedAt: text });
  const service = serviceOf({
    "/things": { post: operation("create", 201, thing) },
    "/things/{id}": { parameters: [variable("id")], get: operation("read", 200, thing) },
  });
  const read = (time) => ["read", { path: { id: 1 } }, 200, { id: 1, updatedAt: `2031-01-01T00:00:0${time}Z` }];
  const after = (time) => breaches(service, ["create", {}, 201, { id: 1 }], read("1.123"), read(time));
  expect([after("1.123"), after("1"), after("1.125")]).toEqual([[], [], ["item.as-written"]]);
});
