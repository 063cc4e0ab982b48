import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { writeBaseline } from "../../commands/diff/baseline.js";
import { diffOf } from "../../commands/diff/diff.js";
import { folderWith } from "../../io/testing/folder.js";
import { changelogText } from "./changelog.js";

const [text, integer] = [{ type: "string" }, { type: "integer" }];
const list = (items, more?) => ({ type: "array", items, ...more });
const object = (properties, ...required) => ({ type: "object", properties, required });
const to = (name) => ({ $ref: `#/components/schemas/${name}` });
const json = (schema, type = "application/json") => ({ content: { [type]: { schema } } });
const api = (post, more?) => ({ openapi: "3.1.0", paths: { "/a": { post } }, ...more });
const takes = (schema, type?) => api({ requestBody: json(schema, type) });
const gives = (schema, type?) => api({ responses: { 200: json(schema, type) } });
const query = (schema, more?) => api({ parameters: [{ name: "q", in: "query", schema, ...more }] });
const answers = (...statuses) => api({ responses: Object.fromEntries(statuses.map((status) => [status, {}])) });
const header = (more) => api({ responses: { 200: { headers: more && { ETag: { schema: text, ...more } } } } });
const hook = (post) => ({ openapi: "3.1.0", webhooks: { made: { post } } });
const callback = (post) => api({ callbacks: { done: { "{$request.query.url}": { post } } } });
const route = (path, url = "/", get = {}) => ({ openapi: "3.1.0", servers: [{ url }], paths: { [path]: { get } } });
const securitySchemes = {
  key: { type: "apiKey", in: "header", name: "X-Key" },
  login: { type: "oauth2", flows: { clientCredentials: { tokenUrl: "/token" } } },
};
const secured = (security, schemes = securitySchemes) =>
  api({ security }, { components: { securitySchemes: schemes } });
const tagged = (kind, properties) => object({ kind: { const: kind }, ...properties }, "kind");
const bearer = { type: "http", scheme: "bearer" };
const part = (encoding) =>
  api({
    requestBody: { content: { "multipart/form-data": { schema: object({ a: text }), encoding: { a: encoding } } } },
  });
const linked = (id) => api({ responses: { 200: { links: id && { next: { parameters: { id } } } } } });
const FORM = "application/x-www-form-urlencoded";

const request = (more) => ({ rejectedByNew: expect.objectContaining(more) });
const response = (more) => ({ rejectedByOld: expect.objectContaining(more) });

test.each([
  ["a route goes", route("/a"), { openapi: "3.1.0", paths: {} }, request({ method: "GET", url: "/a" })],
  [
    "a route moves",
    route("/a", "/", { operationId: "x" }),
    route("/b", "/", { operationId: "x" }),
    { message: "`GET /a` has moved to `GET /b`." },
  ],
  [
    "the base path changes",
    route("/a", "https://x.example/v1"),
    route("/a", "https://x.example/v2"),
    request({ url: "/v1/a" }),
  ],
  ["a parameter is new and required", api({}), query(text, { required: true }), request({ url: "/a" })],
  ["a parameter becomes required", query(text), query(text, { required: true }), request({ url: "/a" })],
  [
    "a required parameter moves",
    query(text, { required: true }),
    query(text, { required: true, in: "header" }),
    request({ url: "/a?q=a" }),
  ],
  [
    "a parameter narrows",
    query({ ...integer, maximum: 9 }),
    query({ ...integer, maximum: 5 }),
    request({ url: "/a?q=6" }),
  ],
  ["text must be a number", query(text), query(integer), request({ url: "/a?q=a" })],
  [
    "a list is joined otherwise",
    query(list({ const: 1 })),
    query(list({ const: 1 }), { explode: false }),
    request({ url: "/a?q=1&q=1" }),
  ],
  [
    "a body becomes required",
    takes(text),
    api({ requestBody: { ...json(text), required: true } }),
    { rejectedByNew: { method: "POST", url: "/a" } },
  ],
  ["a body goes", takes({ const: 1 }), api({}), request({ body: 1 })],
  [
    "a media type of the request goes",
    takes(text),
    takes(text, "text/plain"),
    request({ headers: { "Content-Type": "application/json" } }),
  ],
  ["a request needs a new property", takes(object({})), takes(object({ a: text }, "a")), request({ body: {} })],
  [
    "a request's object is closed",
    takes(object({ a: text })),
    takes({ ...object({ a: text }), additionalProperties: false }),
    {},
  ],
  [
    "a key of a map gets another type",
    takes({ additionalProperties: text }),
    takes({ additionalProperties: text, properties: { a: integer } }),
    request({ body: { a: "" } }),
  ],
  [
    "a required property is no longer readOnly",
    takes(object({ id: { readOnly: true } }, "id")),
    takes(object({ id: {} }, "id")),
    request({ body: {} }),
  ],
  [
    "a response may omit a property",
    gives(list(object({ a: text }, "a"))),
    gives(list(object({ a: text }))),
    response({ status: 200, body: [{}] }),
  ],
  ["a response has a new value", gives({ enum: ["a"] }), gives({ enum: ["a", "b"] }), response({ body: "b" })],
  ["a response may be null", gives(text), gives({ ...text, nullable: true }), response({ body: null })],
  [
    "a closed response has a new property",
    gives({ ...object({}), additionalProperties: false }),
    gives({ ...object({ a: { const: 1 } }), additionalProperties: false }),
    response({ body: { a: 1 } }),
  ],
  [
    "a required property becomes writeOnly",
    gives(object({ a: {} }, "a")),
    gives(object({ a: { writeOnly: true } }, "a")),
    response({ body: {} }),
  ],
  [
    "a response loses its body",
    gives(text),
    answers(200),
    { rejectedByOld: { method: "POST", url: "/a", status: 200 } },
  ],
  [
    "a media type of the response goes",
    gives(text),
    gives(text, "text/plain"),
    request({ headers: { Accept: "application/json" } }),
  ],
  ["a success has another status", answers(200), answers(201), response({ status: 201 })],
  ["a second success is possible", answers(200, "default"), answers(200, 202, "default"), response({ status: 202 })],
  [
    "a new error is unlike the default",
    api({ responses: { default: json(text) } }),
    api({ responses: { default: json(text), 404: json(integer) } }),
    response({ status: 404 }),
  ],
  ["a required header goes", header({ required: true }), header(undefined), response({ status: 200 })],
  ["credentials are needed", secured([]), secured([{ key: [] }]), { rejectedByNew: { method: "POST", url: "/a" } }],
  [
    "a way to log in goes",
    secured([{ login: [] }, { key: [] }]),
    secured([{ login: [] }]),
    request({ headers: { "X-Key": "<key>" } }),
  ],
  [
    "a scope is needed",
    secured([{ login: ["a"] }]),
    secured([{ login: ["a", "b"] }]),
    request({ headers: { Authorization: "Bearer <login a>" } }),
  ],
  [
    "a key goes in another header",
    secured([{ key: [] }]),
    secured([{ key: [] }], { key: { ...securitySchemes.key, name: "Key" } }),
    {},
  ],
  [
    "a webhook's request widens",
    hook({ requestBody: json({ enum: [1] }) }),
    hook({ requestBody: json({ enum: [1, 2] }) }),
    response({ body: 2 }),
  ],
  [
    "a callback's response narrows",
    callback({ responses: { 200: json({ enum: [1, 2] }) } }),
    callback({ responses: { 200: json({ enum: [1] }) } }),
    request({ body: 2 }),
  ],
  ["a webhook loses its body", hook({ requestBody: json(text) }), hook({}), {}],
  [
    "the callback of a callback narrows",
    ...[text, integer].map((schema) => callback(callback({ requestBody: json(schema) }).paths["/a"].post)),
    request({ body: "" }),
  ],
  [
    "an optional object of parameters requires one of them",
    query(object({ a: text, b: text })),
    query(object({ a: text, b: text }, "b")),
    request({ url: "/a?a=a" }),
  ],
  [
    "a scheme is renamed and loses its flow",
    secured([{ login: [] }]),
    secured([{ token: [] }], { token: { type: "oauth2", flows: {} } }),
    request({ url: "/token" }),
  ],
  ["a webhook goes", hook({}), { openapi: "3.1.0" }, {}],
])("old clients break when %s", (_, before, after, shown) => {
  const { backward, changes } = diffOf(before, after);
  expect(backward).toBe("breaking");
  expect(changes.filter(({ breaks }) => breaks.includes("backward"))).toMatchObject([shown]);
  expect(changes[0][changes[0].shownBy.backward]).toHaveProperty("url");
  expect(diffOf(after, before).forward).toBe("breaking");
});

const pets = (cat) => ({ oneOf: [tagged("cat", cat), tagged("dog", { size: integer })] });
const tree = (more) => ({
  ...takes(to("Tree")),
  components: { schemas: { Tree: object({ kids: list(to("Tree")), ...more }) } },
});

test.each([
  ["a request has a new optional property", takes(object({ a: text })), takes(object({ a: text, b: text }))],
  ["a response has one", gives(list(object({ a: text }))), gives(list(object({ a: text, b: text })))],
  ["a response loses one", gives(object({ a: text, b: text })), gives(object({ a: text }))],
  [
    "an object that says it is open has one",
    takes({ type: "object", additionalProperties: true }),
    takes(object({ a: text })),
  ],
  ["a branch has one that another branch had", takes(pets({})), takes(pets({ size: text }))],
  ...[
    (schema) => ({ additionalProperties: schema }),
    (schema) => ({ patternProperties: { "^x-": schema } }),
    (schema) => ({ prefixItems: [schema] }),
    (schema) => ({ dependentSchemas: { a: { properties: { a: schema } } } }),
  ].map((holder) => [
    `a schema under ${Object.keys(holder({}))} has one`,
    takes(holder(object({}))),
    takes(holder(object({ b: text }))),
  ]),
  ["a recursive schema has one", tree({}), tree({ name: text })],
  ["a response has a new required property", gives(object({})), gives(object({ a: text }, "a"))],
  ["a parameter is new and optional", api({}), query(text)],
  ["a route is new", route("/a"), { ...route("/a"), paths: { "/a": { get: {} }, "/b": { get: {} } } }],
  ["a number may be any text", query(integer), query(text)],
  ["a list of numbers may be any texts", query(list(integer)), query(list(text))],
  ["a value may be a list", query(integer), query(list(integer))],
  ["a form's number may be any text", takes(object({ a: integer }), FORM), takes(object({ a: text }), FORM)],
  ["a request may be of any type", takes(text), takes(text, "*/*")],
  [
    "a deepObject's number may be any text",
    ...[integer, text].map((a) => query(object({ a }), { style: "deepObject" })),
  ],
  [
    "a required header becomes a security scheme",
    query(text, { in: "header", name: "X-Key", required: true }),
    secured([{ key: [] }]),
  ],
  [
    "a security scheme becomes a required header",
    secured([{ key: [] }]),
    query(text, { in: "header", name: "X-Key", required: true }),
  ],
  ["a webhook gets a body", hook({}), hook({ requestBody: { ...json(text), required: true } })],
  [
    "a part may be of another type too",
    part({ contentType: "image/png" }),
    part({ contentType: "image/png, image/gif" }),
  ],
  ["a link goes", linked("$response.body#/id"), linked(undefined)],
  ["a response has another default", gives({ default: 1 }), gives({ default: 2 })],
  ["a request's integer is said to have 64 bits", takes(integer), takes({ ...integer, format: "int64" })],
  ["properties are said to be an object's", takes({ properties: { a: text } }), takes(object({ a: text }))],
  ["a body with no type gets an optional property", takes({}), takes({ properties: { a: text } })],
  ["an error is new", answers(200), answers(200, 429)],
  ["one success of two goes", answers(200, 202), answers(200)],
  ["credentials are no longer needed", secured([{ key: [] }]), secured([{ key: [] }, {}])],
  [
    "a webhook's request narrows",
    hook({ requestBody: json({ enum: [1, 2] }) }),
    hook({ requestBody: json({ enum: [1] }) }),
  ],
  ["only the host changes", route("/a", "https://x.example/v1"), route("/a", "https://y.example/v1")],
  ["an operation is deprecated", api({}), api({ deprecated: true })],
  ["a property is deprecated", gives(object({ a: text })), gives(object({ a: { ...text, deprecated: true } }))],
  ["a request's integer gets more bits", takes({ format: "int32" }), takes({ format: "int64" })],
])("old clients keep working when %s", (_, before, after) => {
  expect(diffOf(before, after)).toMatchObject({ backward: "compatible", bump: "minor" });
  expect(diffOf(after, before).forward).toBe("compatible");
});

const named = (name) => ({ parameters: [{ name, in: "path", required: true, schema: text }] });
const swagger = {
  swagger: "2.0",
  paths: { "/a": { post: { parameters: [{ name: "b", in: "body", schema: text }] } } },
};

test.each([
  ["a path's variable is renamed", route("/a/{id}", "/", named("id")), route("/a/{key}", "/", named("key"))],
  ["the base path moves into the path", route("/a", "/v1"), route("/v1/a")],
  [
    "a schema moves to the components",
    takes(object({ a: text })),
    { ...takes(to("A")), components: { schemas: { A: object({ a: text }) } } },
  ],
  ["a component that nothing uses goes", { ...api({}), components: { schemas: { A: text } } }, api({})],
  ["a header changes its case", query(text, { in: "header" }), query(text, { in: "header", name: "Q" })],
  ["parameters are grouped in an exploded object", query(text), query(object({ q: text }), { name: "filter" })],
  ["a single value is no longer exploded", query(text), query(text, { explode: false })],
  ["a security scheme is renamed", secured([{ key: [] }]), secured([{ token: [] }], { token: securitySchemes.key })],
  [
    "a readOnly property of a request changes",
    takes(object({ a: { ...text, readOnly: true } })),
    takes(object({ a: { ...integer, readOnly: true } })),
  ],
  ["a media type gets a charset", takes(text), takes(text, "application/json; charset=utf-8")],
  ["a part's default type is written out", part({}), part({ contentType: "text/plain" })],
  ["JSON gets a name for XML", takes(text), takes({ ...text, xml: { name: "a" } })],
  [
    "branches change places",
    ...[
      ["int32", "int64"],
      ["int64", "int32"],
    ].map((it) => gives({ anyOf: it.map((format) => ({ format })) })),
  ],
  ["Swagger becomes OpenAPI 3", swagger, takes(text)],
])("it is no change when %s", (_, before, after) => {
  expect(diffOf(before, after)).toMatchObject({ backward: "compatible", forward: "compatible", changes: [] });
});

test.each([
  ["an optional parameter is renamed", query(text), query(text, { name: "search" })],
  ["an optional property is renamed", takes(object({ a: text })), takes(object({ b: text }))],
  ["no response is described any more", answers(200), api({})],
  [
    "several properties are spelled otherwise",
    gives(object({ a_b: text, c_d: text })),
    gives(object({ aB: text, cD: text })),
  ],
  ["properties move into an envelope", gives(object({ a: text })), gives(object({ data: object({ a: text }) }))],
  ["a path's variables change places", route("/{a}/{b}"), route("/{b}/{a}")],
  ["a link changes", linked("$response.body#/id"), linked("$response.body#/key")],
  ["a contentSchema narrows", takes({ contentSchema: {} }), takes({ contentSchema: text })],
  ["a contentEncoding changes", takes({ contentEncoding: "base64" }), takes({ contentEncoding: "base16" })],
  ["an XML element is renamed", ...["a", "b"].map((name) => gives({ xml: { name } }, "application/xml"))],
  ["a charset changes", gives(text, "text/plain"), gives(text, "text/plain; charset=iso-8859-1")],
  ["a part needs a header", part({}), part({ headers: { Sum: { required: true } } })],
  ["a token must come from OAuth", secured([{ login: [] }], { login: bearer }), secured([{ login: [] }])],
  ["a request's integer is held to 32 bits", takes(integer), takes({ ...integer, format: "int32" })],
  ...[(it) => ({ oneOf: [it, text] }), (it) => ({ prefixItems: [it] })].map((holder) => [
    `a format changes under ${Object.keys(holder({}))}`,
    ...["int32", "int64"].map((format) => gives(holder({ ...integer, format }))),
  ]),
  ["a default changes", query({ default: 1 }), query({ default: 2 })],
  ["a response's integer gets more bits", gives({ format: "int32" }), gives({ format: "int64" })],
  ["a number becomes text of digits", query({ ...integer, minimum: 0 }), query({ ...text, pattern: "^\\d+$" })],
])("it is unknown when %s", (_, before, after) => {
  expect(diffOf(before, after)).toMatchObject({ backward: "unknown", bump: "unknown" });
});

test("a change is found in every operation of an API whose schemas all refer to each other", () => {
  const names = Array.from({ length: 30 }, (_, index) => `T${index}`);
  const links = (index) => [1, 7, 11].map((step) => [`k${step}`, { anyOf: [text, to(names[(index + step) % 30])] }]);
  const version = (more) => ({
    openapi: "3.1.0",
    paths: Object.fromEntries(names.map((name) => [`/${name}`, { get: { responses: { 200: json(to(name)) } } }])),
    components: {
      schemas: Object.fromEntries(
        names.map((name, index) => [name, object({ ...Object.fromEntries(links(index)), ...(index === 0 && more) })]),
      ),
    },
  });
  const { changes } = diffOf(version({ state: { enum: [1] } }), version({ state: { enum: [1, 2] }, note: text }));
  expect(changes.map(({ breaks, operations }) => [breaks, operations.length])).toEqual([
    [["backward"], 30],
    [[], 30],
  ]);
  expect(changes[0].rejectedByOld).toMatchObject({ url: "/T0", body: { state: 2 } });
});

test("file#Name takes the names that gen derives from operations", () => {
  const at = folderWith({ "old.json": takes(text), "new.json": takes(integer) });
  expect(diffOf(at("old.json#PostABody"), at("new.json#PostABody")).backward).toBe("breaking");
  expect(() => diffOf(at("old.json#PostBody"), at("new.json#PostBody"))).toThrow('Did you mean "PostABody"?');
});

test("callbacks that refer to each other are compared once", () => {
  const again = { again: { $ref: "#/components/callbacks/again" } };
  const version = (schema) =>
    api(
      { callbacks: again },
      { components: { callbacks: { again: { "{$url}": { post: { requestBody: json(schema), callbacks: again } } } } } },
    );
  expect(diffOf(version(text), version(integer)).changes).toMatchObject([{ operations: [expect.anything()] }]);
});

describe("a change to a schema that requests and responses share", () => {
  const version = (number, ...required) => ({
    openapi: "3.1.0",
    info: { version: number },
    paths: {
      "/a": {
        get: { responses: { 200: json(to("Pet")) } },
        put: { requestBody: json(to("Pet")) },
        post: { requestBody: json(to("Pet")) },
      },
    },
    components: { schemas: { Pet: object({ name: text }, ...required) } },
  });
  const [before, after] = [version("1"), version("2", "name")];
  const change = "`Pet.name` is now required.";

  test("is listed once for each thing that it does, in files and in folders", () => {
    const at = folderWith({ "v1/api.json": before, "v2/api.json": after });
    for (const diff of [diffOf(at("v1/api.json"), at("v2/api.json")), diffOf(at("v1"), at("v2"))])
      expect(diff.changes).toMatchObject([
        { message: change, breaks: ["backward"], in: "request", operations: ["PUT /a", "POST /a"] },
        { message: change, breaks: ["forward"], in: "response", operations: ["GET /a"] },
      ]);
  });

  test("reads as a changelog", () => {
    expect(changelogText(diffOf(before, after), ["backward"]).split("\n\n")).toEqual([
      "## API changes from `1` to `2`",
      "Existing clients **can break**. 2 changes: this needs a major version.",
      "### Breaking changes",
      `- ${change}\n  - In the request of \`PUT /a\` and \`POST /a\`.\n  - A request that only the old version allows: \`PUT /a | Content-Type: application/json | {}\``,
      "### Other changes",
      `- ${change}\n  - In the response of \`GET /a\`.`,
    ]);
  });

  test("is accepted by a baseline that gives a reason and names every operation", () => {
    const baseline = folderWith({})("accepted.yaml");
    const write = () => writeBaseline(diffOf(before, after), baseline, ["backward"]);
    const edit = (from, to) => writeFileSync(baseline, readFileSync(baseline, "utf8").replace(from, to));
    write();
    expect(() => diffOf(before, after, { baseline })).toThrow(/accepted.yaml:7:13: say why/);
    edit('""', "Agreed.");
    write();
    expect(diffOf(before, after, { baseline })).toMatchObject({
      backward: "breaking",
      unaccepted: "compatible",
      changes: [{ accepted: "Agreed." }, {}],
    });
    expect(diffOf(after, after, { baseline }).notes).toEqual([expect.stringContaining("fits no change")]);
    edit("POST /a", "POST /b");
    expect(diffOf(before, after, { baseline })).toMatchObject({
      unaccepted: "breaking",
      notes: [expect.stringContaining("every operation")],
    });
  });
});
