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

  test("an OpenAPI document gives its components, and one of an unknown version is refused", () => {
    const components = { schemas: { Pet: { items: { $ref: "#/components/schemas/tag" } }, tag: text } };
    const at = folderWith({
      "new.json": { openapi: "3.1.0", components },
      "old.json": { openapi: "4.0.0", components },
    });
    const definitions = { Pet: { items: { $ref: "Tag" } }, Tag: TEXT };
    expect(loadSchemas([at("new.json")]).bundle).toEqual({ definitions, exported: ["Pet", "Tag"] });
    expect(() => loadSchemas([at("old.json")])).toThrow(/old.json:2:14 .*unknown version "4.0.0"/);
  });

  test("definitions that want one name get distinct ones, whatever their order", () => {
    const entries = ["user-id", "user_id", "user.id", "Ticket_", "Ticket", "ticket"].map((name) => [
      name,
      { const: name },
    ]);
    for (const $defs of [entries, entries.toReversed()].map(Object.fromEntries)) {
      const file = folderWith({ "a.json": { title: "Ticket", type: "null", $defs } })("a.json");
      const { definitions, exported, root } = loadSchemas([file]).bundle;
      expect(Object.fromEntries(exported.map((key) => [key, definitions[key].const]))).toEqual({
        UserId: "user-id",
        User_id: "user_id",
        UserId_a1f1: "user.id",
        Ticket: "Ticket",
        Ticket_: "Ticket_",
        Ticket_e4f8: "ticket",
      });
      expect(root).toBe("TicketRoot");
      for (const name of ["user_id", "User_id"])
        expect(loadSchemaArgument(`${file}#${name}`).bundle.root).toBe("User_id");
    }
  });

  test("namesakes in other files take the name of their file or folder", () => {
    const targets = ["billing.json#/$defs/Status", "shipping.json#/$defs/Status", "v1/id.json", "v2/id.json"];
    const at = folderWith({
      "a.json": { anyOf: targets.map(($ref) => ({ $ref })) },
      "billing.json": { $defs: { Status: text } },
      "shipping.json": { $defs: { Status: {} } },
      "v1/id.json": text,
      "v2/id.json": {},
    });
    expect(loadSchemas([at("a.json")]).bundle.exported).toEqual([
      "A",
      "BillingStatus",
      "ShippingStatus",
      "V1Id",
      "V2Id",
    ]);
  });

  test.each([
    ["with no extension", "b", { "b.json": text }, 0],
    [
      "that a neighbour claims",
      "https://x.example/money",
      { "c.yaml": "$id: https://x.example/money\ntype: string" },
      0,
    ],
    ["that a neighbour is named after", "https://x.example/v1/b.json", { "b.json": text }, 1],
    [
      "on another host of the site",
      "https://www.x.example/b",
      { "b.json": { $id: "https://json.x.example/b.json", ...text } },
      1,
    ],
  ])("a reference %s is found", (_, $ref, files, warnings) => {
    const loaded = loadSchemas([folderWith({ "a.json": { items: { $ref } }, ...files })("a.json")]);
    expect(loaded.bundle.definitions[loaded.bundle.definitions.A.items.$ref]).toEqual(TEXT);
    expect(loaded.warnings).toHaveLength(warnings);
  });

  test.each([
    ["is another version", { $id: "https://x.example/v2/package.json", ...text }],
    ["is no schema", { name: "app", type: "module" }],
  ])("a neighbour with the URL's name that %s does not stand for it", (_, neighbour) => {
    const at = folderWith({ "a.json": { $ref: "https://x.example/v1/package.json" }, "package.json": neighbour });
    expect(() => loadSchemas([at("a.json")])).toThrow("--map https://x.example/v1/=FOLDER");
  });

  test("the longest prefix in the map says where a URL lies", () => {
    const schema = { items: { $ref: "https://x.example/v1/b.json" } };
    const at = folderWith({ "a.json": schema, "lib/b.json": { $ref: "c" }, "lib/c.json": text });
    const map = { "https://x.example/": at("none"), "https://x.example/v1": at("lib") };
    expect(loadSchemas([at("a.json")], { map }).bundle.definitions).toMatchObject({ B: { $ref: "C" }, C: TEXT });
    expect(bundleOf(schema, { map }).bundle.definitions.C).toEqual(TEXT);
    expect(() => bundleOf({ $ref: "https://x.example/b.json" }, { map })).toThrow(/mapped to .*none.b.json/);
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

  test("draft-04 has its own id and bounds, and takes the const of later drafts", () => {
    const definitions = {
      a: { id: "#it", minimum: 0, exclusiveMinimum: true, maximum: 9, exclusiveMaximum: false, const: 1 },
    };
    const { bundle, warnings } = bundleOf({
      $schema: "http://json-schema.org/draft-04/schema#",
      $ref: "#it",
      definitions,
    });
    expect(bundle.definitions).toEqual({ Root: { $ref: "A" }, A: { exclusiveMinimum: 0, maximum: 9, const: 1 } });
    expect(warnings).toEqual([expect.stringContaining("from a later draft")]);
  });

  test.each([
    [
      { items: [text], additionalItems: false },
      { prefixItems: [TEXT], items: false },
    ],
    [{ maximum: 3, exclusiveMaximum: true }, { exclusiveMaximum: 3 }],
    [{ description: null, ...text }, TEXT],
    [{ examples: { a: 1 } }, {}],
    [{ pattern: "(?i)^a[b-d]$" }, { pattern: "^[aA][B-Db-d]$" }],
  ])("a habit whose meaning is clear is read, with one warning however often it occurs (%#)", (written, meant) => {
    const { bundle, warnings } = bundleOf({ anyOf: [written, written, written] });
    expect(bundle.definitions.Root).toEqual({ anyOf: [meant, meant, meant] });
    expect(warnings).toEqual([expect.stringMatching(/^#\/anyOf\/0\/.* 2 more places\.$/)]);
  });

  test("OpenRPC has the tuples of draft-07, and the keywords of later drafts", () => {
    const schemas = {
      Pair: { items: [text] },
      Short: { $ref: "#/components/schemas/Pair", maxItems: 1, unevaluatedItems: false },
    };
    const { bundle, warnings } = loadSchemas([
      folderWith({ "a.json": { openrpc: "1.3.2", components: { schemas } } })("a.json"),
    ]);
    expect(bundle.definitions).toEqual({ Pair: { prefixItems: [TEXT] }, Short: { ...schemas.Short, $ref: "Pair" } });
    expect(warnings).toEqual([]);
  });

  test("a bound past 2^53 stays exact, and a count becomes a number", () => {
    expect(rootOf({ maximum: 2n ** 63n - 1n, maxLength: 2n ** 63n })).toEqual({
      maximum: 2n ** 63n - 1n,
      maxLength: 2 ** 63,
    });
  });

  test.each([
    ["^(?i)abc$", ["aBC"], ["abd"]],
    ["^a(?i:b|é)c$", ["aBc", "aÉc"], ["Abc", "abC"]],
    [String.raw`(?i)^[^a-c]\d(?-i)x$`, ["D1x"], ["B1x", "d1X"]],
    [String.raw`(?i)^[-a]\x41(?<name>b)$`, ["-aB", "AAb"], ["0ab"]],
    [String.raw`(?s)\A(?P<n>.)\p{Alnum}[\p{Punct}]\z`, ["\na!"], ["\né!", "\na!x"]],
    ["^(?<n>a)$|^(?<n>b)[(?<n>]$", ["a", "bn"], ["b"]],
    [String.raw`^\(?i\)[(?i)]$`, ["(i)?"], ["(I)?"]],
  ])("the pattern %s means what it does in other languages", (pattern, matches, others) => {
    const regex = new RegExp(rootOf({ pattern }).pattern, "u");
    expect([...matches, ...others].filter((each) => regex.test(each))).toEqual(matches);
  });

  test("a schema that lists itself in its allOf is read without that entry", () => {
    const { bundle, warnings } = bundleOf({ allOf: [{ $ref: "#" }, text] });
    expect(bundle.definitions.Root).toEqual({ allOf: [{}, TEXT] });
    expect(warnings).toEqual([expect.stringContaining('its own "allOf"')]);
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
    [{ $schema: "https://json-schema.org/draft/2020-12/schema", items: [text] }, 'a tuple is written "prefixItems"'],
    [{ pattern: String.raw`\ha` }, "#/pattern:"],
    [{ $ref: "#/$defs/Usr", $defs: { User: {} } }, 'has no "Usr". Did you mean "User"?'],
    [{ type: ["string", null] }, 'Write "null" in quotes'],
    [{ properties: { a: { required: true } } }, 'List the key in the "required" of the object'],
    [{ enum: ["a", undefined] }, '#/enum: "enum" can hold only JSON values'],
    [{ const: circular }, '#/const: "const" can hold only JSON values'],
    [{ pattern: String.raw`(?:(?<n>a)|(?<n>b))\k<n>` }, "could mean two groups"],
    [{ $ref: "#nowhere" }, "no such anchor"],
    [{ $schema: "http://json-schema.org/draft-03/schema#" }, "#/$schema: unknown dialect"],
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
