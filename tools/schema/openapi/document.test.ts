import { describe, expect, test } from "vitest";
import { folderWith } from "../../io/testing/folder.js";
import { loadApi, loadSchemaArgument, loadSchemas } from "../load.js";
import { placeOf } from "../site.js";

const text = { type: "string" };
const TEXT = { type: ["string"] };
const to = (name) => ({ $ref: `#/components/schemas/${name}` });
const json = (schema) => ({ content: { "application/json": { schema } } });
const load = (document, others = {}) => loadApi(folderWith({ "api.json": document, ...others })("api.json"));
const v3 = (paths, more = {}) => load({ openapi: "3.1.0", paths, ...more });

describe("operations", () => {
  test("have their path's parameters and servers, with defaults filled in", () => {
    const { api, bundle } = v3(
      {
        "/pets/{id}": {
          servers: [
            { url: "https://{host}/{v}/", variables: { host: { default: "x.example" }, v: { default: "v2" } } },
          ],
          parameters: [
            { name: "id", in: "path", schema: text },
            { name: "X-Mode", in: "header" },
          ],
          get: {
            parameters: [
              { name: "x-mode", in: "header", required: true },
              { name: "q", in: "query", ...json(text), example: "a" },
            ],
            responses: {
              "4xx": {
                headers: { ETag: { schema: text } },
                links: { again: { operationRef: "#/paths/~1pets~1{id}/get" } },
              },
            },
          },
        },
      },
      { security: [{ key: [] }] },
    );
    expect(api.operations).toMatchObject([
      {
        name: "getPetsById",
        method: "GET",
        servers: [{ url: "https://x.example/v2/", basePath: "/v2" }],
        security: [{ key: [] }],
        parameters: [
          { in: "path", name: "id", required: true, style: "simple", explode: false, schema: "GetPetsByIdId" },
          { in: "header", name: "x-mode", required: true, schema: undefined },
          { in: "query", name: "q", style: "form", explode: true, mediaType: "application/json", examples: ["a"] },
        ],
        responses: [{ status: "4XX", content: [], headers: [{ name: "ETag" }], links: [{ operation: "getPetsById" }] }],
      },
    ]);
    expect(bundle.definitions.GetPetsByIdId).toEqual(TEXT);
  });

  test("that share a name are named by their routes", () => {
    const get = { operationId: "list" };
    expect(v3({ "/b": { get }, "/a": { get }, "/": { get: {} } }).api.operations.map(({ name }) => name)).toEqual([
      "getB",
      "getA",
      "getRoot",
    ]);
  });

  test("of 3.2 may have any method, a query string and a stream", () => {
    const query = { parameters: [{ name: "q", in: "querystring", ...json(text) }] };
    const COPY = { responses: { 200: { content: { "application/jsonl": { itemSchema: text } } } } };
    expect(v3({ "/a": { query, additionalOperations: { COPY } } }, { openapi: "3.2.0" }).api.operations).toMatchObject([
      { method: "QUERY", parameters: [{ in: "querystring" }] },
      { method: "COPY", responses: [{ content: [{ itemSchema: "CopyAResponse200Item" }] }] },
    ]);
  });

  test("may be split over files, which take the document's dialect and keep their positions", () => {
    const files = {
      "api.json": {
        openapi: "3.0.3",
        paths: { "/a": { $ref: "a.yaml" } },
        components: { schemas: { $ref: "all.json" } },
      },
      "a.yaml":
        "post:\n  parameters: [{$ref: 'parts.json#/limit'}]\n  requestBody: {$ref: 'parts.json#/NewPet'}\n  responses: {200: {$ref: 'parts.json#/Ok'}}",
      "parts.json": {
        limit: { name: "limit", in: "query", schema: { type: "integer", nullable: true } },
        NewPet: json({ items: text }),
        Ok: json({ $ref: "api.json#/components/schemas/Pet" }),
      },
      "all.json": { Pet: text },
    };
    const at = folderWith(files);
    for (const given of [["api.json"], Object.keys(files).reverse()]) {
      const { apis, bundle, siteAt, warnings } = loadSchemas(given.map((file) => at(file)));
      expect(bundle.definitions).toEqual({
        Pet: TEXT,
        LimitParameter: { type: ["integer", "null"] },
        NewPetBody: { items: TEXT },
      });
      expect(placeOf(siteAt(apis[0].operations[0].at))).toContain("a.yaml:2:3 (#/post)");
      expect(warnings).toEqual([]);
    }
    expect(loadSchemaArgument(`${at("api.json")}#NewPetBody`).bundle.root).toBe("NewPetBody");
  });

  test.each([
    [{ parameters: [{ name: "a", in: "qurey" }] }, /api.json:\d+:\d+ .*Did you mean "query"/],
    [{ parameters: [{ in: "query" }] }, /parameters\/0\): "name" is missing/],
    [{ responses: { ok: {} } }, /"ok" is not a status/],
    [{ requestBody: { $ref: "#/paths/~1a/get/requestBody" } }, /leads back to itself/],
  ])("that are malformed are refused with their place (%#)", (get, message) => {
    expect(() => v3({ "/a": { get } })).toThrow(message);
  });
});

test("Swagger 2.0 gives the same operations as OpenAPI 3 would", () => {
  const list = (name, collectionFormat, place = "query") => ({
    name,
    in: place,
    type: "array",
    items: text,
    collectionFormat,
  });
  const { api, bundle, warnings } = load({
    swagger: "2.0",
    host: "x.example",
    basePath: "/v1",
    schemes: ["https"],
    securityDefinitions: {
      login: { type: "basic" },
      app: { type: "oauth2", flow: "application", scopes: { read: "" } },
    },
    definitions: { Pet: { ...text, "x-nullable": true } },
    paths: {
      "/a": {
        put: {
          parameters: [
            list("a"),
            list("b", "multi"),
            list("c", "tsv"),
            { name: "pet", in: "body", schema: { $ref: "#/definitions/Pet" } },
          ],
          responses: { 200: { schema: text, headers: { Left: { type: "integer" } } } },
        },
        post: {
          parameters: [
            { name: "photo", in: "formData", type: "file", required: true },
            list("tags", "pipes", "formData"),
          ],
        },
      },
    },
  });
  expect(api.securitySchemes).toMatchObject({
    login: { type: "http", scheme: "basic" },
    app: { flows: { clientCredentials: { scopes: ["read"] } } },
  });
  expect(api.operations).toMatchObject([
    {
      servers: [{ url: "https://x.example/v1", basePath: "/v1" }],
      parameters: [{ style: "form", explode: false }, { style: "form", explode: true }, { style: "tabDelimited" }],
      body: { required: false, content: [{ mediaType: "application/json", schema: "Pet" }] },
      responses: [{ content: [{ schema: "PutAResponse200" }], headers: [{ name: "Left" }] }],
    },
    {
      body: {
        required: true,
        content: [
          { mediaType: "multipart/form-data", encoding: { tags: { serialisation: { style: "pipeDelimited" } } } },
        ],
      },
    },
  ]);
  expect(bundle.definitions).toMatchObject({
    Pet: { type: ["string", "null"] },
    PostABody: { required: ["photo"], properties: { photo: { ...TEXT, unassertedFormat: "binary" } } },
  });
  expect(warnings).toEqual([]);
});

test.each([
  ["3.0.3", 0],
  ["3.1.0", 2],
])("nullable and boolean bounds are read in OpenAPI %s", (openapi, count) => {
  const schemas = {
    A: { type: "number", minimum: 0, exclusiveMinimum: true, nullable: true },
    B: { allOf: [to("A")], description: "b", nullable: true },
    C: { enum: ["c"], nullable: true },
  };
  const { bundle, warnings } = load({ openapi, components: { schemas } });
  expect(bundle.definitions).toEqual({
    A: { type: ["number", "null"], exclusiveMinimum: 0 },
    B: { description: "b", anyOf: [{ allOf: [{ $ref: "A" }] }, { type: ["null"] }] },
    C: { enum: ["c", null] },
  });
  expect(warnings).toHaveLength(count);
});

test("a schema of an OpenAPI document may be written as its tools allow", () => {
  const schemas = {
    A: { properties: { $ref: "#/x-keys" } },
    B: { properties: { b: { type: "Int", required: true } } },
  };
  const { bundle, warnings } = load({ openapi: "3.0.3", components: { schemas }, "x-keys": { a: text } });
  expect(bundle.definitions).toEqual({
    A: { properties: { a: TEXT } },
    B: { properties: { b: { type: ["integer"] } }, required: ["b"] },
  });
  expect(warnings).toHaveLength(2);
});

describe("readOnly and writeOnly", () => {
  const [id, password] = [{ readOnly: true }, { writeOnly: true }];
  const User = { required: ["id", "password"], properties: { id, password, boss: to("User") } };
  const exchange = (schema) => ({ post: { requestBody: json(schema), responses: { 200: json(schema) } } });
  const keysOf = ({ body, responses }) => [body.content[0].schema, responses[0].content[0].schema];

  test("give a schema a form for each sender", () => {
    const { api, bundle } = v3(
      { "/a": exchange(to("User")) },
      { components: { schemas: { User } }, webhooks: { made: exchange(to("User")) } },
    );
    expect([api.operations[0], api.webhooks[0]].map(keysOf)).toEqual([
      ["UserRequest", "UserResponse"],
      ["UserResponse", "UserRequest"],
    ]);
    expect(bundle.exported).toEqual(["User", "UserRequest", "UserResponse"]);
    expect(bundle.definitions.UserRequest).toEqual({
      required: ["password"],
      properties: { id: false, password, boss: { $ref: "UserRequest" } },
    });
    expect(bundle.definitions.User.required).toEqual(["id", "password"]);
  });

  test("excuse a property that another part of an allOf requires", () => {
    const schema = { allOf: [to("Base"), { properties: { id } }] };
    const { api, bundle } = v3(
      { "/a": exchange(schema) },
      { components: { schemas: { Base: { required: ["id", "a"] } } } },
    );
    expect(keysOf(api.operations[0])).toEqual(["PostABody", "PostAResponse200"]);
    expect(bundle.definitions.PostABody).toEqual({
      allOf: [{ allOf: [{ required: ["a"] }] }, { properties: { id: false } }],
    });
  });
});
