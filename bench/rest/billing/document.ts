// OpenAPI 3.1: prefixed ids, a result envelope on every body, paging after an id, 4XX ranges, OAuth 2, JSON Patch,
// allOf, null for what is not set, and required preconditions and idempotency keys.
import {
  array,
  choice,
  type Document,
  failing,
  gives,
  inHeader,
  inPath,
  inQuery,
  integer,
  object,
  type Operation,
  type Parameter,
  ref,
  responseRefs,
  type Schema,
  takes,
  text,
} from "../openapi.js";

export const PREFIXES = { customer: "cus", bank_account: "ba", product: "prod", invoice: "in", line: "il" };
export type Kind = keyof typeof PREFIXES;

const idOf = (kind: Kind): Schema => ({ type: "string", pattern: `^${PREFIXES[kind]}_[0-9a-z]{14}$` });
const orNull = (schema: Schema): Schema => ({ ...schema, type: [schema.type, "null"], default: null });
const amount = integer(0, 99_999_999, { description: "In the currency's smallest unit." });
const currency = choice("eur", "gbp", "usd");
const email = text(0, 254, { format: "email" });
const status = choice("draft", "sent");
const address = object(
  { line1: text(1, 100), line2: text(1, 100), city: text(1, 60), country: { type: "string", pattern: "^[A-Z]{2}$" } },
  ["line1", "city", "country"],
  { additionalProperties: false },
);

/** What a client may write. A field without a default is required. */
export const FIELDS: Record<Kind, Record<string, Schema>> = {
  customer: {
    name: text(1, 150, { examples: ["Harbour Supplies Ltd"] }),
    email,
    phone: orNull({ type: "string", pattern: "^\\+[1-9][0-9]{6,14}$" }),
    address: orNull(address),
    tax_exempt: { type: "boolean", default: false },
  },
  bank_account: {
    holder_name: text(1, 70),
    routing_number: { type: "string", pattern: "^[0-9]{9}$" },
    account_number: { type: "string", pattern: "^[0-9]{10,17}$", writeOnly: true },
    account_type: { ...choice("checking", "savings"), default: "checking" },
  },
  product: {
    sku: text(3, 32, { pattern: "^[A-Za-z0-9-]+$", description: "No two products have the same." }),
    name: text(1, 64),
    description: orNull(text(0, 500)),
    unit_amount: amount,
    currency,
    active: { type: "boolean", default: true },
  },
  invoice: {
    customer_id: { ...idOf("customer"), description: "An existing customer. It cannot be changed." },
    currency,
    memo: orNull(text(0, 300)),
    due_date: {
      type: ["string", "null"],
      format: "date",
      description: "If left out, it is null or follows the account's payment terms.",
    },
  },
  line: {
    description: text(1, 200),
    quantity: integer(1, 10_000, { default: 1 }),
    unit_amount: amount,
    product_id: orNull({ ...idOf("product"), description: "An existing product." }),
  },
};

const namesOf = (kind: Kind, test: (schema: Schema) => boolean): string[] =>
  Object.keys(FIELDS[kind]).filter((field) => test(FIELDS[kind][field]!));
const params = (kind: Kind): Schema =>
  object(
    FIELDS[kind],
    namesOf(kind, (schema) => !("default" in schema) && !Array.isArray(schema.type)),
  );

function stored(kind: Kind, outputs: Record<string, Schema> = {}): Schema {
  const own = Object.entries({ id: idOf(kind), object: { type: "string", const: kind }, ...outputs });
  const properties = Object.fromEntries(own.map(([field, schema]) => [field, { ...schema, readOnly: true }]));
  const required = [...Object.keys(properties), ...namesOf(kind, ({ writeOnly }) => !writeOnly)];
  return { allOf: [ref("timestamped"), object({ ...properties, ...FIELDS[kind] }, required)] };
}

function patchOf(kind: Kind, fields = Object.keys(FIELDS[kind])): Schema {
  const oneOf = fields.map((field) => {
    const { default: _, ...value } = FIELDS[kind][field]!;
    const path = { type: "string", const: `/${field}` };
    return object({ op: choice("replace", "test"), path, value }, ["op", "path", "value"]);
  });
  return array({ oneOf }, { minItems: 1, maxItems: 20, description: "A JSON Patch (RFC 6902), applied all or none." });
}

const envelope = (more: Record<string, Schema>, success = true): Schema =>
  object({ success: { type: "boolean", const: success }, ...more }, ["success", ...Object.keys(more)]);
const failure = failing("failure");
const etag = { headers: { ETag: { required: true, schema: { type: "string" } } } };
const one = (kind: Kind, more?: object): object => gives("Success.", envelope({ result: ref(kind) }), more);
const erased = {
  200: gives(
    "Deleted.",
    envelope({ result: object({ id: { type: "string" }, deleted: { const: true } }, ["id", "deleted"]) }),
  ),
};
const ifMatch = inHeader("If-Match", { type: "string" }, "An ETag that the object must still have.");
const stale = responseRefs({ 412: "stale" });
const idempotencyKey = inHeader(
  "Idempotency-Key",
  text(1, 40, { pattern: "^[A-Za-z0-9._:-]+$" }),
  "For 24 hours, a request with the same key and path gets the first success again, and creates nothing.",
);
const keyConflict = responseRefs({ 409: "key_conflict" });
const alreadySent = { 409: failure("The invoice has been sent.") };
const skuTaken = { 409: failure("Another product has this SKU.") };
const ids = (...kinds: Kind[]): Parameter[] => kinds.map((kind) => inPath(`${kind}_id`, idOf(kind)));
const body = (kind: Kind) => ({ requestBody: takes(ref(`${kind}_params`)) });
const patch = (kind: Kind) => ({
  parameters: [ifMatch],
  requestBody: takes(ref(`${kind}_patch`), "application/json-patch+json"),
});

const endpoint = (summary: string, responses: Operation["responses"], more?: Partial<Operation>): Operation => ({
  operationId: summary.toLowerCase().replaceAll(" ", "-"),
  summary,
  ...more,
  responses: {
    ...responses,
    ...responseRefs({ 401: "unauthorized" }),
    "4XX": { $ref: "#/components/responses/refused" },
  },
});

const list = (summary: string, kind: Kind, ...filters: Parameter[]): Operation =>
  endpoint(
    summary,
    { 200: gives("A page.", envelope({ result: array(ref(kind)), result_info: ref("result_info") })) },
    {
      parameters: [
        inQuery("limit", integer(1, 100, { default: 10 })),
        inQuery("starting_after", idOf(kind), "The id of the last object on the page before."),
        ...filters,
      ],
    },
  );

export const document: Document = {
  openapi: "3.1.1",
  info: {
    title: "Billing",
    version: "2025-06-30",
    description:
      "Read-only and unknown members of a request are ignored. PUT returns what it leaves out to its default. " +
      "A list's order is stable, and otherwise unspecified.",
  },
  servers: [{ url: "https://billing.example/client/v4" }],
  security: [{ oauth: ["billing"] }],
  paths: {
    "/customers": {
      get: list("List customers", "customer", inQuery("email", email, "An exact match.")),
      post: endpoint(
        "Create customer",
        { 201: one("customer", etag), ...keyConflict },
        { parameters: [idempotencyKey], ...body("customer") },
      ),
    },
    "/customers/{customer_id}": {
      parameters: ids("customer"),
      get: endpoint("Retrieve customer", { 200: one("customer", etag) }),
      patch: endpoint(
        "Edit customer",
        { 200: one("customer", etag), 409: failure("A test failed."), ...stale },
        patch("customer"),
      ),
      delete: endpoint(
        "Delete customer",
        { ...erased, 409: failure("The customer has invoices."), ...stale },
        { description: "Deletes its bank accounts too.", parameters: [ifMatch] },
      ),
    },
    "/customers/{customer_id}/bank_accounts": {
      parameters: ids("customer"),
      get: list("List bank accounts", "bank_account"),
      post: endpoint(
        "Create bank account",
        { 201: one("bank_account"), ...keyConflict },
        { parameters: [idempotencyKey], ...body("bank_account") },
      ),
    },
    "/customers/{customer_id}/bank_accounts/{bank_account_id}": {
      parameters: ids("customer", "bank_account"),
      get: endpoint("Retrieve bank account", { 200: one("bank_account") }),
      delete: endpoint("Delete bank account", erased),
    },
    "/products": {
      get: list("List products", "product", inQuery("active", { type: "boolean" })),
      post: endpoint("Create product", { 201: one("product", etag), ...skuTaken }, body("product")),
    },
    "/products/{product_id}": {
      parameters: ids("product"),
      get: endpoint("Retrieve product", { 200: one("product", etag) }),
      put: endpoint(
        "Overwrite product",
        { 200: one("product", etag), ...skuTaken, ...stale, 428: failure("If-Match is missing.") },
        { parameters: [{ ...ifMatch, required: true }], ...body("product") },
      ),
      delete: endpoint("Delete product", { ...erased, 409: failure("An invoice line names the product.") }),
    },
    "/invoices": {
      get: list("List invoices", "invoice", inQuery("customer_id", idOf("customer")), inQuery("currency", currency)),
      post: endpoint(
        "Create invoice",
        { 201: one("invoice", etag), ...keyConflict },
        { parameters: [{ ...idempotencyKey, required: true }], ...body("invoice") },
      ),
    },
    "/invoices/{invoice_id}": {
      parameters: ids("invoice"),
      get: endpoint("Retrieve invoice", { 200: one("invoice", etag) }),
      patch: endpoint(
        "Edit invoice",
        { 200: one("invoice", etag), 409: failure("A test failed, or the invoice has been sent."), ...stale },
        patch("invoice"),
      ),
      delete: endpoint("Delete invoice", erased, { description: "Deletes its lines too." }),
    },
    "/invoices/{invoice_id}/send": {
      parameters: ids("invoice"),
      post: endpoint(
        "Send invoice",
        { 200: one("invoice", etag), ...alreadySent },
        { description: "Sets the status to sent. The invoice and its lines can then no longer be edited." },
      ),
    },
    "/invoices/{invoice_id}/lines": {
      parameters: ids("invoice"),
      get: list("List lines", "line"),
      post: endpoint("Create line", { 201: one("line"), ...alreadySent }, body("line")),
    },
    "/invoices/{invoice_id}/lines/{line_id}": {
      parameters: ids("invoice", "line"),
      get: endpoint("Retrieve line", { 200: one("line") }),
      put: endpoint("Overwrite line", { 200: one("line"), ...alreadySent }, body("line")),
      delete: endpoint("Delete line", { ...erased, ...alreadySent }),
    },
  },
  components: {
    securitySchemes: {
      oauth: {
        type: "oauth2",
        flows: {
          clientCredentials: {
            tokenUrl: "https://billing.example/oauth/token",
            scopes: { billing: "Read and write billing data." },
          },
        },
      },
    },
    responses: {
      refused: failure(
        "400 if a value is invalid or names no object; 404 if the path names none, or 410 if it once did; 415 for the wrong media type.",
      ),
      unauthorized: failure("The access token is missing or invalid."),
      stale: failure("The object no longer has the ETag in If-Match."),
      key_conflict: failure("The idempotency key was used with another body, or its first request is still running."),
    },
    schemas: {
      timestamped: object({ created: { type: "integer", readOnly: true, description: "Unix time." } }, ["created"]),
      customer: stored("customer"),
      customer_params: params("customer"),
      customer_patch: patchOf("customer"),
      bank_account: stored("bank_account", { customer_id: idOf("customer"), last4: text(4, 4) }),
      bank_account_params: params("bank_account"),
      product: stored("product"),
      product_params: params("product"),
      invoice: stored("invoice", {
        status: { ...status, description: "An invoice is a draft until it is sent." },
        total: { type: "integer", description: "The sum of quantity times unit_amount over the lines." },
      }),
      invoice_params: params("invoice"),
      invoice_patch: patchOf("invoice", ["currency", "memo", "due_date"]),
      line: stored("line", { invoice_id: idOf("invoice") }),
      line_params: params("line"),
      result_info: object({ has_more: { type: "boolean", description: "Whether objects follow this page." } }, [
        "has_more",
      ]),
      failure: envelope(
        {
          errors: array(object({ code: { type: "string" }, detail: { type: "string" } }, ["code", "detail"]), {
            minItems: 1,
          }),
        },
        false,
      ),
    },
  },
};
