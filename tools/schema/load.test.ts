import { describe, expect, test } from "vitest";
import { folderWith } from "../io/testing/folder.js";
import { bundleOf, loadSchemaArgument, loadSchemas } from "./load.js";

const DRAFT_07 = "http://json-schema.org/draft-07/schema#";
const text = { type: "string" };
const TEXT = { type: ["string"] };
const rootOf = (schema, options?) => bundleOf(schema, options).bundle.definitions.Root;

describe("files", () => {
  test("a % in a reference is part of the file's name, or else the reference dangles", () => {
    const at = folderWith({ "a.json": { $ref: "100%.json" }, "100%.json": text, "b.json": { $ref: "a%2Fb.json" } });
    expect(loadSchemaArgument(at("a.json")).bundle.definitions._100).toEqual(TEXT);
    expect(() => loadSchemaArgument(at("b.json"))).toThrow('(#/$ref): cannot resolve "a%2Fb.json": there is no file');
  });

  test("a document given in place of its schema gets a warning, and an empty schema does not", () => {
    const at = folderWith({ "book.json": { title: "Emma", pages: 474 }, "any.json": { title: "Any", "x-by": 1 } });
    expect(loadSchemaArgument(at("book.json")).warnings).toEqual([expect.stringContaining("every value is valid")]);
    expect(loadSchemaArgument(at("any.json")).warnings).toEqual([]);
  });

  test("references cross files and syntaxes, even under an $id that is a web address", () => {
    const at = folderWith({
      "order.schema.json": {
        $id: "https://example.com/v1/order.json",
        properties: {
          id: { $ref: "lib/my common.yaml#/$defs/order-id" },
          to: { $ref: "https://example.com/v1/to.json" },
        },
      },
      "lib/my common.yaml": "$defs:\n  order-id: {type: string}\n  unused: {}",
      "to.json": { title: "postal address", type: "string" },
    });
    expect(loadSchemas([at("order.schema.json")]).bundle).toEqual({
      root: "Order",
      exported: ["Order", "OrderId", "PostalAddress"],
      definitions: {
        Order: { properties: { id: { $ref: "OrderId" }, to: { $ref: "PostalAddress" } } },
        OrderId: TEXT,
        PostalAddress: { title: "postal address", ...TEXT },
      },
    });
  });

  test("an OpenAPI 3.1 document gives its components, and an older one is refused", () => {
    const components = { schemas: { Pet: { items: { $ref: "#/components/schemas/tag" } }, tag: text } };
    const at = folderWith({
      "new.json": { openapi: "3.1.0", components },
      "old.json": { openapi: "3.0.3", components },
    });
    const definitions = { Pet: { items: { $ref: "Tag" } }, Tag: TEXT };
    expect(loadSchemas([at("new.json")]).bundle).toEqual({ definitions, exported: ["Pet", "Tag"] });
    expect(() => loadSchemas([at("old.json")])).toThrow(/old.json:2:14 .*OpenAPI 3.0.3/);
  });

  test("two definitions that want one name stop only an export", () => {
    const file = folderWith({ "a.json": { $defs: { "user-id": text, user_id: { type: "integer" } } } })("a.json");
    expect(() => loadSchemas([file])).toThrow(/a.json:3:16 \(#\/\$defs\/user-id\) and .*a.json:6:16 .* as UserId/);
    const { bundle } = loadSchemaArgument(`${file}#user_id`);
    expect(bundle.definitions[bundle.root]).toEqual({ type: ["integer"] });
  });

  test("a bare $ref shares its name with its target", () => {
    const at = folderWith({
      "user.json": { $ref: "#/$defs/User", $defs: { User: { $ref: "lib.json#/$defs/User" } } },
      "lib.json": { $defs: { User: text } },
    });
    expect(loadSchemas([at("user.json")]).bundle).toMatchObject({ root: "User", exported: ["User"] });
  });

  test("`also` exports schemas from another document, unless they only point at a definition", () => {
    const at = folderWith({
      "a.json": { $defs: { Id: text } },
      "rpc.json": {
        openrpc: "1.3.2",
        results: [{ $ref: "a.json#/$defs/Id" }, { items: { $ref: "a.json#/$defs/Id" } }],
      },
    });
    const also = ["one", "many"].map((name, index) => ({ name, file: at("rpc.json"), path: ["results", index] }));
    const loaded = loadSchemas([at("a.json")], { also });
    expect(loaded.also).toEqual(["Id", "Many"]);
    expect(loaded.bundle.exported).toEqual(["Id", "Many"]);
    expect(loaded.placeOf("Id")).toBe(`${at("a.json")}:3:11 (#/$defs/Id)`);
  });

  test("an argument must pick something that can be checked", () => {
    const file = folderWith({ "a.json": { $defs: { Invoice: { properties: { id: text } } } } })("a.json");
    expect(loadSchemaArgument(`${file}#/$defs/Invoice/properties/id`).bundle.root).toBe("InvoiceId");
    expect(() => loadSchemaArgument(`${file}#Invoce`)).toThrow('Did you mean "Invoice"?');
    expect(() => loadSchemaArgument(file)).toThrow("holds only definitions");
  });

  test.each([
    ["gone.json", /a.json:2:11 \(#\/\$ref\).* there is no file .*gone.json/],
    ["https://example.com/b.json", /a.json:2:11 .*never fetches/],
  ])("a reference to %s names its place", ($ref, message) => {
    expect(() => loadSchemas([folderWith({ "a.json": { $ref } })("a.json")])).toThrow(message);
  });
});

describe("the normal form", () => {
  test("draft-07 is rewritten in the keywords of 2020-12", () => {
    const schema = { $schema: DRAFT_07, items: [text], additionalItems: false, dependencies: { a: ["b"], c: text } };
    expect(rootOf(schema)).toEqual({
      prefixItems: [TEXT],
      items: false,
      dependentRequired: { a: ["b"] },
      dependentSchemas: { c: TEXT },
    });
  });

  test("a dynamic reference is settled for each scope that reaches it", () => {
    const list = { $id: "list", items: { $dynamicRef: "#item" }, $defs: { item: { $dynamicAnchor: "item" } } };
    const names = { $id: "names", $ref: "list", $defs: { name: { $dynamicAnchor: "item", ...text } } };
    const { definitions } = bundleOf({ $defs: { list, names } }).bundle;
    expect(definitions[definitions.List.items.$ref]).toEqual({});
    expect(definitions[definitions[definitions.Names.$ref].items.$ref]).toEqual(TEXT);
  });

  test.each([
    [String.raw`^a\-b\_\.$`, String.raw`^a-b_\.$`],
    [String.raw`[\w-.\@]{2}{`, String.raw`[\w\-.@]{2}\{`],
  ])("the pattern %s is respelled for the u flag", (pattern, respelled) => {
    expect(rootOf({ pattern })).toEqual({ pattern: respelled });
  });

  test("only a known format is asserted, and only when asked", () => {
    expect(rootOf({ format: "date" })).toEqual({ format: "date" });
    expect(rootOf({ format: "date" }, { assertFormats: false })).toEqual({ unassertedFormat: "date" });
    expect(rootOf({ format: "int32" })).toEqual({ unassertedFormat: "int32" });
  });
});

describe("bad schemas", () => {
  const circular = {};
  circular.not = circular;
  const chain = Object.fromEntries(
    Array.from({ length: 300 }, (_, i) => [`d${i}`, i === 0 || { $ref: `#/$defs/d${i - 1}` }]),
  );

  test.each([
    [{ type: "strin" }, '#/type: unknown type "strin". Did you mean "string"?'],
    [{ properties: { a: { minLength: -1 } } }, '#/properties/a/minLength: "minLength" must be a whole number'],
    [{ properties: { a: 5 } }, "#/properties/a: expected a schema"],
    [{ items: [text] }, 'a tuple is written "prefixItems"'],
    [{ pattern: String.raw`\Aa` }, "#/pattern:"],
    [{ $ref: "#/$defs/Usr", $defs: { User: {} } }, 'has no "Usr". Did you mean "User"?'],
    [{ type: ["string", null] }, 'Write "null" in quotes'],
    [{ properties: { a: { required: true } } }, 'List the key in the "required" of the object'],
    [{ enum: ["a", undefined] }, '#/enum: "enum" can hold only JSON values'],
    [{ const: circular }, '#/const: "const" can hold only JSON values'],
    [{ $ref: "#nowhere" }, "no such anchor"],
    [{ $schema: "http://json-schema.org/draft-04/schema#" }, "#/$schema: unknown dialect"],
    [{ anyOf: [text, { $ref: "#" }] }, "refers to itself"],
    [{ $defs: { a: { $anchor: "x" }, b: { $anchor: "x" } } }, "already used at #/$defs/a"],
    [{ $defs: chain }, "limit of 256 references in a row"],
    [circular, "limit of 128 levels"],
  ])("one is refused with its place (%#)", (schema, message) => {
    expect(() => bundleOf(schema)).toThrow(message);
  });

  test("a vocabulary that is required and unknown is refused by name", () => {
    const meta = { $schema: "https://json-schema.org/draft/2020-12/schema", $vocabulary: { "urn:units": true } };
    expect(() => bundleOf({ $schema: "urn:meta" }, { references: { "urn:meta": meta } })).toThrow('"urn:units"');
  });

  test("what looks like a check and is not gets a warning; extensions do not", () => {
    const { warnings } = bundleOf({
      requried: ["a"],
      format: "datetime",
      "x-type": 1,
      discriminator: {},
      nullable: true,
    });
    expect(warnings).toEqual([
      expect.stringMatching(/^#\/requried: .*Did you mean "required"/),
      expect.stringMatching(/^#\/nullable: .*Add "null" to "type"/),
      expect.stringMatching(/^#\/format: .*Did you mean "date-time"/),
    ]);
  });
});
