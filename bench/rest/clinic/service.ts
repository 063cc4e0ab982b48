import { STATUS_CODES } from "node:http";
import { isDeepStrictEqual } from "node:util";
import { type Fields, listen, pick, type Problem, refuse, type Reply, type Request, roundTrip } from "../http.js";
import { type Running, type Service, startedAs } from "../service.js";
import { collections, document, KEYED, PER_PAGE, records, type Resource, TAGGED } from "./document.js";
import { faults, variants } from "./planted.js";

const TOKEN = "clinic-front-desk";
const BASE = "/v1";

type Action = "list" | "create" | "get" | "replace" | "update" | "delete";
/** `parent` is the path of the record above, or empty. `target` is the path of the record or the collection. */
type Call = Request & { action: Action; resource: Resource; parent: string; target: string };
type Row = { resource: Resource; parent: string; path: string; revision: number; assigned: Fields; fields: Fields };

const isObject = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const parentOf = (collection: string): string => collection.slice(0, collection.lastIndexOf("/"));
const membersNot = (flag: "readOnly" | "writeOnly", resource: Resource): string[] =>
  Object.entries(records[resource].properties!).flatMap(([name, schema]) => (schema[flag] ? [] : [name]));
const writable = (resource: Resource, body: Fields): Fields => pick(body, membersNot("readOnly", resource));
const etagOf = ({ assigned, revision }: Row): string => `"${assigned.id}-${revision}"`;
const entityTags = (header: string): string[] => header.split(",").map((tag) => tag.trim());
const withoutWeakness = (tag: string): string => tag.replace(/^W\//, "");

/** RFC 7396. */
function mergePatch(target: unknown, patch: Fields): Fields {
  const merged: Fields = isObject(target) ? { ...target } : {};
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) delete merged[name];
    else merged[name] = isObject(value) ? mergePatch(merged[name], value) : value;
  }
  return merged;
}

function toCall(request: Request): Call {
  const action = /^[a-z]+/.exec(request.operation)![0] as Action;
  const [resource, path, idName] = collections.find(([name]) => request.operation.startsWith(action + name))!;
  const collection = path.replace(/\{(\w+)\}/g, (_, name: string) => String(request.path[name]));
  const target = action === "list" || action === "create" ? collection : `${collection}/${request.path[idName]}`;
  return { ...request, action, resource, parent: parentOf(collection), target };
}

function error(status: number, detail: string, operation?: string): Reply {
  const headers = {
    "content-type": "application/problem+json",
    ...(status === 401 && { "www-authenticate": 'Bearer realm="clinic"' }),
    ...(status === 415 && operation?.startsWith("update") && { "accept-patch": "application/merge-patch+json" }),
  };
  return { status, headers, body: { type: "about:blank", title: STATUS_CODES[status], status, detail } };
}

/** The records that were there before the client came. `add` gives the new record. */
function seed(add: (resource: Resource, collection: string, fields: Fields) => Row): void {
  const staff = ["vet", "vet", "nurse", "receptionist"].map((role, index) =>
    add("StaffMember", "/staff", { name: `Staff member ${index + 1}`, role, door_pin: `7310${index}` }),
  );
  for (let n = 1; n <= 12; n++) {
    const address = { street: `${n} Example Street`, city: "Town 1" };
    const owner = add("Owner", "/owners", {
      name: `Owner ${n}`,
      email: `owner${n}@example.com`,
      address,
      portal_pin: `5820${n}`,
    });
    const pet = add("Pet", `${owner.path}/pets`, { name: `Pet ${n}`, species: n % 2 ? "dog" : "cat" });
    add("Vaccination", `${pet.path}/vaccinations`, { vaccine: "rabies", given_on: "2024-03-01", batch: `R-${n}` });
    add("Appointment", "/appointments", {
      pet_id: pet.assigned.id,
      staff_id: staff[n % 2]!.assigned.id,
      starts_at: `2025-03-${n + 10}T09:00:00Z`,
      status: n % 3 ? "booked" : "completed",
      reason: "Annual check",
    });
  }
}

function start(name?: string): Promise<Running> {
  const is = startedAs({ ...faults, ...variants }, name);
  const rows = new Map<string, Row>();
  const deleted = new Map<string, Row>();
  const lastIds = new Map<Resource, number>();
  /** An entry with no reply is a create that is still in progress. */
  const keys = new Map<string, { body: Fields; reply?: Reply }>();

  const all = (resource: Resource, from = rows): Row[] => [...from.values()].filter((row) => row.resource === resource);
  const exists = (resource: Resource, id: unknown): boolean => all(resource).some((row) => row.assigned.id === id);

  function insert(resource: Resource, collection: string, fields: Fields): Row {
    const last = lastIds.get(resource) ?? (is("sparse-ids") ? 100_000 : 0);
    const id = last + (is("sparse-ids") ? 2 + (last % 89) : 1);
    lastIds.set(resource, id);
    const parent = parentOf(collection);
    const above = rows.get(parent);
    const now = new Date().toISOString();
    const parentId = above && { [`${above.resource.toLowerCase()}_id`]: above.assigned.id };
    const assigned = { id, ...parentId, created_at: now, updated_at: now };
    const row: Row = { resource, parent, path: `${collection}/${id}`, revision: 1, assigned, fields };
    rows.set(row.path, row);
    return row;
  }

  function save(row: Row, fields: Fields): void {
    row.fields = fields;
    row.revision++;
    row.assigned.updated_at = new Date().toISOString();
  }

  function erase(row: Row): void {
    rows.delete(row.path);
    deleted.set(row.path, row);
    if (is("orphaned-pets") && row.resource === "Owner") return;
    const booked =
      row.resource === "Pet" ? all("Appointment").filter(({ fields }) => fields.pet_id === row.assigned.id) : [];
    for (const each of [...booked, ...[...rows.values()].filter(({ parent }) => parent === row.path)]) erase(each);
  }

  function present({ resource, assigned, fields }: Row): Fields {
    const shown = { ...assigned, ...pick(fields, membersNot("writeOnly", resource)) };
    if (is("defaults-filled"))
      for (const [member, schema] of Object.entries(records[resource].properties!)) shown[member] ??= schema.default;
    return shown;
  }

  const validator = (row: Row): Reply["headers"] => (TAGGED.includes(row.resource) ? { etag: etagOf(row) } : {});
  const envelope = (row: Row): { data: Fields; meta: Fields } => ({
    data: present(row),
    meta: { self: BASE + row.path },
  });

  function authenticate({ operation, resource, headers }: Call): void {
    if (is("open-delete") && operation === "deleteVaccination") return;
    const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
    if (token && is("any-token") && resource === "StaffMember") return;
    if (token !== TOKEN) refuse(401, "A valid bearer token is required.");
  }

  function overlooked({ operation, body }: Call, { at, keyword }: Problem): boolean {
    if (is("per-page-unbounded"))
      return operation === "listStaffMembers" && at === "query/per_page" && keyword === "maximum";
    if (is("long-key-accepted"))
      return operation === "createOwner" && at.startsWith("header/") && keyword === "maxLength";
    return (
      is("patch-skips-enum") &&
      operation === "updateAppointment" &&
      at === "body/status" &&
      typeof body.status === "string"
    );
  }

  function validate(call: Call): void {
    const { operation, resource, target, body } = call;
    const problems = call.problems.filter((problem) => !overlooked(call, problem));
    const detail = problems.map(({ message }) => message).join("; ");
    if (problems.some(({ keyword }) => keyword === "mediaType")) refuse(415, detail);
    if (problems.some(({ keyword }) => keyword === "syntax")) refuse(400, detail);
    if (problems.length > 0 && is("refused-patch-applied") && operation === "updatePet") {
      const row = rows.get(target);
      const valid = Object.keys(body).filter((member) => !problems.some(({ at }) => at.split("/")[1] === member));
      const patch = writable(resource, pick(body, valid));
      if (row && Object.keys(patch).length > 0) save(row, mergePatch(row.fields, patch));
    }
    if (problems.length > 0) refuse(422, detail);
    if (is("name-in-utf16") && resource === "Pet" && typeof body.name === "string" && body.name.length > 60)
      refuse(422, "body/name must NOT have more than 60 characters");
  }

  function checkExists({ action, operation, parent, target }: Call): void {
    if (is("put-revives") && operation === "replaceVaccination" && rows.has(parent) && deleted.has(target)) {
      rows.set(target, deleted.get(target)!);
      deleted.delete(target);
    }
    const needed = action === "list" || action === "create" ? parent : target;
    if (needed && !rows.has(needed)) refuse(404, "There is no such record.");
  }

  function checkReferences(resource: Resource, { pet_id, staff_id }: Fields): void {
    if (resource !== "Appointment") return;
    if (!exists("Pet", pet_id)) refuse(422, "body/pet_id must be the id of a pet");
    if (staff_id !== undefined && !exists("StaffMember", staff_id))
      refuse(422, "body/staff_id must be the id of a staff member");
  }

  /** The record that a write is aimed at, if its If-Match holds. */
  function matched({ operation, resource, target, headers }: Call): Row {
    const row = rows.get(target)!;
    const condition = headers["if-match"];
    if (condition === undefined || condition === "*" || !TAGGED.includes(resource)) return row;
    if (is("delete-ignores-if-match") && operation === "deleteAppointment") return row;
    const weakly = is("weak-if-match") && resource === "StaffMember";
    const tags = entityTags(condition).map((tag) => (weakly ? withoutWeakness(tag) : tag));
    return tags.includes(etagOf(row)) ? row : refuse(412, "The record has changed since that ETag was issued.");
  }

  function list({ resource, parent, query }: Call): Reply {
    const { page = 1, per_page: asked = PER_PAGE, ...filters } = query as Fields & { page?: number; per_page?: number };
    const size = is("small-pages") ? Math.min(asked, 10) : asked;
    if (is("last-filter-wins") && filters.status !== undefined) delete filters.pet_id;
    let scope = all(resource).filter((row) => row.parent === parent);
    if (is("siblings-vaccinations") && resource === "Vaccination")
      scope = all(resource).filter((row) => parentOf(row.parent) === parentOf(parent));
    if (is("deleted-in-filtered-list") && resource === "StaffMember" && filters.role !== undefined)
      scope.push(...all(resource, deleted));
    const found = scope.filter(({ fields }) =>
      Object.entries(filters).every(([member, value]) => fields[member] === value),
    );
    found.sort((a, b) => (Number(a.assigned.id) - Number(b.assigned.id)) * (is("newest-first") ? -1 : 1));
    const offset = (page - 1) * size - (is("pages-overlap") && resource === "Pet" && page > 1 ? 1 : 0);
    if (is("past-last-page-500") && resource === "Vaccination" && found.length > 0 && offset >= found.length)
      throw new RangeError("The offset is out of range.");
    const data = found.slice(offset, offset + size).map((row) => ({
      ...present(row),
      ...(is("pin-in-list") && pick(row.fields, ["portal_pin"])),
    }));
    const total = is("total-ignores-filter") && resource === "Pet" ? scope.length : found.length;
    return { status: 200, body: { data, meta: { page, per_page: size, total } } };
  }

  function create({ resource, target, body }: Call): Reply {
    const fields = writable(resource, body);
    checkReferences(resource, fields);
    if (is("false-becomes-default") && fields.active === false) fields.active = true;
    const row = insert(resource, target, fields);
    const reply = { status: 201, headers: { location: BASE + row.path, ...validator(row) }, body: envelope(row) };
    if (is("notes-truncated") && typeof fields.notes === "string")
      fields.notes = [...fields.notes].slice(0, 255).join("");
    return reply;
  }

  async function createOnce(call: Call): Promise<Reply> {
    const { resource, headers, body } = call;
    if (!KEYED.includes(resource) || headers["idempotency-key"] === undefined) return create(call);
    const key = `${resource} ${headers["idempotency-key"]}`;
    const earlier = keys.get(key);
    if (earlier) {
      if (!isDeepStrictEqual(earlier.body, body) && !(is("key-ignores-body") && resource === "Owner"))
        refuse(422, "This Idempotency-Key was used with another body.");
      return earlier.reply ?? refuse(409, "A request with this Idempotency-Key is in progress.");
    }
    if (is("key-race") && resource === "Owner") await roundTrip();
    if (is("key-in-use")) {
      keys.set(key, { body });
      await roundTrip();
      // Released first, so that a refusal below leaves the key free.
      keys.delete(key);
    }
    const reply = create(call);
    if (is("only-last-key") && resource === "Appointment")
      for (const each of keys.keys()) if (each.startsWith("Appointment ")) keys.delete(each);
    keys.set(key, { body, reply });
    return reply;
  }

  function read({ resource, target, headers }: Call): Reply {
    const row = rows.get(target)!;
    const known = entityTags(headers["if-none-match"] ?? "").map(withoutWeakness);
    if (TAGGED.includes(resource) && (known.includes("*") || known.includes(etagOf(row))))
      return { status: 304, headers: validator(row) };
    const body = envelope(row);
    if (is("weight-as-text") && body.data.weight_kg !== undefined) body.data.weight_kg = String(body.data.weight_kg);
    return { status: 200, headers: validator(row), body };
  }

  async function replace(call: Call): Promise<Reply> {
    const { resource, body } = call;
    const row = matched(call);
    if (is("if-match-race") && resource === "StaffMember") await roundTrip();
    if (is("created-at-writable") && resource === "Pet") Object.assign(row.assigned, pick(body, ["created_at"]));
    save(row, { ...(is("put-merges") && resource === "StaffMember" && row.fields), ...writable(resource, body) });
    return { status: 200, body: envelope(row) };
  }

  async function update(call: Call): Promise<Reply> {
    const { resource } = call;
    const row = matched(call);
    const patch = writable(resource, call.body);
    const fields = mergePatch(row.fields, patch);
    checkReferences(resource, fields);
    if (is("shallow-merge") && isObject(patch.address)) fields.address = mergePatch({}, patch.address);
    if (is("lost-patch") && resource === "Pet") await roundTrip();
    if (is("etag-misses-address") && Object.keys(patch).join() === "address") row.fields = fields;
    else save(row, fields);
    return { status: 200, headers: validator(row), body: envelope(row) };
  }

  function remove(call: Call): Reply {
    const { id } = rows.get(call.target)!.assigned;
    if (call.resource === "StaffMember" && all("Appointment").some(({ fields }) => fields.staff_id === id))
      refuse(409, "An appointment names this staff member.");
    erase(matched(call));
    return { status: 204 };
  }

  const actions = { list, create: createOnce, get: read, replace, update, delete: remove };

  function handle(request: Request): Reply | Promise<Reply> {
    if (request.operation === "getHealth")
      return { status: 200, body: { data: { status: "ok" }, meta: { self: `${BASE}/health` } } };
    const call = toCall(request);
    authenticate(call);
    for (const check of is("missing-before-invalid") ? [checkExists, validate] : [validate, checkExists]) check(call);
    return actions[call.action](call);
  }

  seed(insert);
  const snapshot = (): Fields =>
    Object.fromEntries([...rows].map(([path, { assigned, fields }]) => [path, { ...assigned, ...fields }]));
  return listen(document, { handle, error, snapshot });
}

export const clinic: Service = { document, headers: { authorization: `Bearer ${TOKEN}` }, faults, variants, start };
