import { createHash } from "node:crypto";
import { STATUS_CODES } from "node:http";
import { isDeepStrictEqual } from "node:util";
import {
  type Fields,
  type Handlers,
  listen,
  pick,
  type Problem,
  refuse,
  type Reply,
  type Request,
  roundTrip,
} from "../http.js";
import { type Running, type Service, startedAs } from "../service.js";
import { document, FIELDS, type Kind, PREFIXES } from "./document.js";
import { faults, variants } from "./planted.js";

type Row = Fields & { id: string; object: Kind };
type PatchStep = { op: "replace" | "test"; path: string; value: unknown };

const headers = { authorization: "Bearer at.5Qm8vKx2Rw7Ld4Hn9Zc3" };
const PARENTS: Partial<Record<Kind, Kind>> = { bank_account: "customer", line: "invoice" };

const hash = (value: unknown): string => createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 14);
const defaultsOf = (kind: Kind): Fields =>
  Object.fromEntries(Object.entries(FIELDS[kind]).map(([field, schema]) => [field, schema.default ?? null]));
const fieldsOf = (kind: Kind, body: Fields, base = defaultsOf(kind)): Fields => ({
  ...base,
  ...pick(body, Object.keys(FIELDS[kind])),
});
const success = (result: unknown, status = 200): Reply => ({ status, body: { success: true, result } });

function pathOf(row: Row): string {
  const parent = PARENTS[row.object];
  return `${parent ? `/${parent}s/${row[`${parent}_id`]}` : ""}/${row.object}s/${row.id}`;
}

function start(name?: string): Promise<Running> {
  const is = startedAs({ ...faults, ...variants }, name);
  const rows = new Map<unknown, Row>();
  const cache = new Map<unknown, Reply>();
  /** Deleted objects keep their entry, so that paging can go on after one. */
  const positions = new Map<unknown, number>();
  const revisions = new Map<unknown, number>();
  const answered = new Map<string, { body: Fields; reply?: Reply }>();

  const where = (kind: Kind, values: Fields = {}): Row[] =>
    [...rows.values()].filter(
      (row) => row.object === kind && Object.entries(values).every(([field, value]) => row[field] === value),
    );
  const touch = (id: unknown): void => void revisions.set(id, (revisions.get(id) ?? 0) + 1);

  function find(kind: Kind, path: Fields): Row {
    const parent = PARENTS[kind];
    const id = path[`${kind}_id`];
    const row = rows.get(id);
    if (!row && is("gone") && positions.has(id)) refuse(410, `The ${kind} has been deleted.`);
    if (row?.object !== kind || (parent && row[`${parent}_id`] !== find(parent, path).id))
      refuse(404, `No such ${kind}.`);
    return row;
  }

  function changed(row: Row): void {
    touch(row.id);
    if (row.object === "line" && !is("etag-ignores-lines")) touch(row.invoice_id);
  }

  function save(row: Row): Row {
    rows.set(row.id, row);
    changed(row);
    return row;
  }

  function insert(kind: Kind, body: Fields, outputs?: Fields): Row {
    const id = `${PREFIXES[kind]}_${hash(positions.size)}`;
    positions.set(id, positions.size);
    return save({ id, object: kind, created: Math.floor(Date.now() / 1000), ...fieldsOf(kind, body), ...outputs });
  }

  function remove(row: Row, children: Row[] = []): Reply {
    for (const { id } of [row, ...children]) rows.delete(id);
    changed(row);
    return success({ id: row.id, deleted: true });
  }

  function show({ account_number, ...row }: Row): Fields {
    if (row.object === "bank_account") return { ...row, last4: String(account_number).slice(-4) };
    if (row.object !== "invoice") return row;
    const lines = where("line", { invoice_id: row.id });
    return { ...row, total: lines.reduce((sum, line) => sum + Number(line.quantity) * Number(line.unit_amount), 0) };
  }

  const etagOf = (row: Row): string => `"${hash(is("content-etags") ? show(row) : [row.id, revisions.get(row.id)])}"`;
  const reply = (row: Row, status = 200): Reply => ({
    ...success(show(row), status),
    headers: PARENTS[row.object] ? {} : { etag: etagOf(row) },
  });

  function current(kind: Kind, { path, headers: { "if-match": wanted = "*" } }: Request): Row {
    const row = find(kind, path);
    if (wanted !== "*" && !wanted.split(/\s*,\s*/).includes(etagOf(row))) refuse(412, `The ${kind} has changed.`);
    return row;
  }

  const draft = (invoice: Row): Row =>
    invoice.status === "draft" ? invoice : refuse(409, "The invoice has been sent.");

  function checkReference(kind: Kind, body: Fields): void {
    const id = body[`${kind}_id`];
    if (id && !rows.has(id)) refuse(400, `No such ${kind}.`);
  }

  function checkLine(body: Fields): void {
    if (is("zero-amount-refused") && !body.unit_amount) refuse(400, "unit_amount is required.");
    checkReference("product", body);
  }

  function checkProduct({ sku, name }: Fields, id?: string): void {
    if (is("name-counted-in-bytes") && Buffer.byteLength(String(name)) > 64) refuse(400, "The name is too long.");
    if (where("product", { sku }).every((other) => other.id === id)) return;
    if (is("taken-sku-crashes") && id) throw new Error("duplicate key value violates unique constraint");
    refuse(409, "Another product has this SKU.");
  }

  function patched(old: Row, body: Fields): Row {
    const row = is("patch-not-atomic") && old.object === "invoice" ? old : { ...old };
    for (const { op, path, value } of body as unknown as PatchStep[]) {
      const field = path.slice(1);
      if (op === "test" && !isDeepStrictEqual(row[field], value)) refuse(409, `The test of ${path} failed.`);
      if (op === "replace" && !(is("null-ignored") && old.object === "customer" && value === null)) row[field] = value;
    }
    return row;
  }

  function page(all: Row[], query: Fields): { result: Fields[]; has_more: boolean } {
    const { limit = 10, starting_after: after } = query as { limit?: number; starting_after?: string };
    if (after && !positions.has(after)) refuse(400, "starting_after names no object.");
    const rank = (id: string): number => positions.get(id)! * (is("oldest-first") ? 1 : -1);
    const included = ({ id, object }: Row): boolean => is("cursor-included") && object === "product" && id === after;
    const left = all
      .filter((row) => !after || rank(row.id) > rank(after) || included(row))
      .sort((a, b) => rank(a.id) - rank(b.id));
    return { result: left.slice(0, limit).map(show), has_more: left.length > limit };
  }

  const listed = ({ result, has_more }: { result: Fields[] | null; has_more: boolean }): Reply => ({
    status: 200,
    body: { success: true, result, result_info: { has_more } },
  });

  async function createOnce({ operation, path, headers, body }: Request, create: () => Row): Promise<Reply> {
    if (!headers["idempotency-key"]) return reply(create(), 201);
    const key = JSON.stringify([operation, path, headers["idempotency-key"]]);
    const first = answered.get(key);
    if (first) {
      if (!isDeepStrictEqual(first.body, body) && !(is("key-ignores-body") && operation === "create-customer"))
        refuse(409, "The key was used with another body.");
      if (is("replay-inserts-again") && operation === "create-bank-account") create();
      return first.reply ?? refuse(409, "The key's first request is still running.");
    }
    if (is("key-race") && operation === "create-invoice") await roundTrip();
    const created = reply(create(), 201);
    if (is("key-in-use")) {
      answered.set(key, { body });
      await roundTrip();
    }
    answered.set(key, { body, reply: created });
    return created;
  }

  for (let n = 1; n <= 14; n++)
    insert("product", { sku: `PLAN-${n}`, name: `Plan ${n}`, unit_amount: n * 500, currency: "eur", active: n > 3 });
  for (let n = 1; n <= 12; n++) {
    const contact = { email: `accounts@group${n % 5}.example`, phone: `+4420794600${10 + n}` };
    const { id: customer_id } = insert("customer", { name: `Company ${n}`, ...contact });
    const account = { holder_name: `Company ${n}`, routing_number: "110000000", account_number: `70041985${10 + n}` };
    if (n % 4 === 0) insert("bank_account", account, { customer_id });
    const status = n % 3 ? "sent" : "draft";
    const { id: invoice_id } = insert("invoice", { customer_id, currency: n % 4 ? "eur" : "gbp" }, { status });
    insert("line", { description: "Subscription", quantity: n, unit_amount: 1500 }, { invoice_id });
  }

  const handlers: Handlers = {
    "list-customers"({ query }) {
      const filters = is("email-filter-ignored-later") && query.starting_after ? {} : pick(query, ["email"]);
      const found = page(where("customer", filters), query);
      if (is("null-left-out")) for (const customer of found.result) customer.phone ??= undefined;
      return listed(found);
    },
    "create-customer": (request) =>
      createOnce(request, () => {
        const { address } = request.body;
        const kept = is("line2-dropped") && address ? pick(address as Fields, ["line1", "city", "country"]) : address;
        return insert("customer", { ...request.body, address: kept });
      }),
    "retrieve-customer": ({ path }) => reply(find("customer", path)),
    async "edit-customer"(request) {
      const customer = patched(current("customer", request), request.body);
      if (is("edit-race")) {
        await roundTrip();
        current("customer", request);
      }
      return reply(save(customer));
    },
    "delete-customer"(request) {
      const customer = is("delete-ignores-if-match") ? find("customer", request.path) : current("customer", request);
      if (where("invoice", { customer_id: customer.id }).length > 0) refuse(409, "The customer has invoices.");
      return remove(customer, where("bank_account", { customer_id: customer.id }));
    },

    "list-bank-accounts"({ path, query }) {
      const { id: customer_id } = find("customer", path);
      return listed(page(where("bank_account", is("accounts-listed-together") ? {} : { customer_id }), query));
    },
    "create-bank-account"(request) {
      const { id: customer_id } = find("customer", request.path);
      return createOnce(request, () => insert("bank_account", request.body, { customer_id }));
    },
    "retrieve-bank-account"({ path }) {
      const account = find("bank_account", path);
      return is("account-number-shown") ? success({ ...account, ...show(account) }) : reply(account);
    },
    "delete-bank-account"({ path }) {
      const anywhere = is("delete-under-any-customer") && find("customer", path) && rows.get(path.bank_account_id);
      return remove(anywhere || find("bank_account", path));
    },

    "list-products": ({ query }) => listed(page(where("product", pick(query, ["active"])), query)),
    "create-product"({ body }) {
      checkProduct(body);
      return reply(insert("product", body), 201);
    },
    "retrieve-product"({ path }) {
      const found = cache.get(path.product_id) ?? reply(find("product", path));
      if (is("deleted-still-cached")) cache.set(path.product_id, found);
      return found;
    },
    "overwrite-product"(request) {
      const old = current("product", request);
      if (request.headers["if-match"] === undefined) refuse(428, "If-Match is required.");
      checkProduct(request.body, old.id);
      cache.delete(old.id);
      return reply(save({ ...old, ...fieldsOf("product", request.body, is("put-merges") ? old : undefined) }));
    },
    "delete-product"({ path }) {
      const product = find("product", path);
      if (where("line", { product_id: product.id }).length > 0) refuse(409, "An invoice line names the product.");
      return remove(product);
    },

    "list-invoices"({ query }) {
      const matching = where("invoice", pick(query, ["customer_id", "currency"]));
      if (!is("filtered-after-limit")) return listed(page(matching, query));
      const whole = page(where("invoice"), query);
      const result = whole.result.filter(({ id }) => matching.some((invoice) => invoice.id === id));
      return listed({ result, has_more: whole.has_more && result.length === whole.result.length });
    },
    "create-invoice"(request) {
      const { body, headers } = request;
      if (!headers["idempotency-key"] && !is("key-not-required")) refuse(400, "Idempotency-Key is required.");
      return createOnce(request, () => {
        checkReference("customer", body);
        const terms = is("payment-terms") && { due_date: new Date(Date.now() + 30 * 864e5).toISOString().slice(0, 10) };
        const status = is("status-settable") && body.status === "sent" ? "sent" : "draft";
        return insert("invoice", { ...terms, ...body }, { status });
      });
    },
    "retrieve-invoice": ({ path }) => reply(find("invoice", path)),
    "edit-invoice"(request) {
      const invoice = save(patched(draft(current("invoice", request)), request.body));
      return is("etag-missing-on-edit") ? success(show(invoice)) : reply(invoice);
    },
    "delete-invoice": ({ path }) => remove(find("invoice", path), where("line", path)),
    "send-invoice": ({ path }) => reply(save({ ...draft(find("invoice", path)), status: "sent" })),

    "list-lines"({ path, query }) {
      const lines = where("line", { invoice_id: find("invoice", path).id });
      return listed({ ...page(lines, query), ...(is("empty-list-is-null") && lines.length === 0 && { result: null }) });
    },
    "create-line"({ path, body }) {
      const wasDeleted = positions.has(path.invoice_id) && !rows.has(path.invoice_id);
      if (!(is("line-on-deleted-invoice") && wasDeleted)) draft(find("invoice", path));
      if (is("fraction-accepted") && body.quantity) body.quantity = Math.floor(Number(body.quantity));
      checkLine(body);
      return reply(insert("line", body, path), 201);
    },
    "retrieve-line": ({ path }) => reply(find("line", path)),
    "overwrite-line"({ path, body }) {
      const line = { ...find("line", path), ...fieldsOf("line", body) };
      const { id: invoice_id } = draft(find("invoice", path));
      checkLine(body);
      if (is("put-changes-siblings"))
        for (const other of where("line", { invoice_id })) save({ ...other, quantity: line.quantity });
      return reply(save(line));
    },
    "delete-line"({ path }) {
      const line = find("line", path);
      draft(find("invoice", path));
      return remove(line);
    },
  };

  function handle(request: Request): Reply | Promise<Reply> {
    const { operation, path, body, problems } = request;
    const { authorization = "" } = request.headers;
    const exempt =
      (is("any-token-will-do") && operation.includes("product") && authorization.startsWith("Bearer ")) ||
      (is("send-is-public") && operation === "send-invoice");
    if (authorization !== headers.authorization && !exempt) refuse(401, "The access token is missing or invalid.");
    if (is("lookup-first"))
      for (const kind of Object.keys(PREFIXES) as Kind[]) if (`${kind}_id` in path) find(kind, path);
    const unchecked = ({ at, keyword }: Problem): boolean =>
      is("fraction-accepted") &&
      `${operation} ${at} ${keyword}` === "create-line body/quantity type" &&
      typeof body.quantity === "number";
    const problem = problems.find((each) => !unchecked(each));
    if (problem) refuse(problem.keyword === "mediaType" ? 415 : 400, problem.message);
    return handlers[operation]!(request);
  }

  const error = (status: number, detail: string): Reply => ({
    status,
    body: { success: false, errors: [{ code: STATUS_CODES[status]!.toLowerCase().replaceAll(" ", "_"), detail }] },
    headers: status === 401 ? { "www-authenticate": 'Bearer realm="billing"' } : {},
  });

  const snapshot = (): Fields => Object.fromEntries([...rows.values()].map((row) => [pathOf(row), row]));
  return listen(document, { handle, error, snapshot });
}

export const billing: Service = { document, headers, faults, variants, start };
