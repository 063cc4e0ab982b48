import { createHash, randomUUID } from "node:crypto";
import { type Fields, listen, pick, type Problem, refuse, type Reply, type Request, roundTrip } from "../http.js";
import { type Running, type Service, startedAs } from "../service.js";
import { type Action, document, idParameter, isNested, operationId, type Resource, resources } from "./document.js";
import { faults, variants } from "./planted.js";

const KEY = "school-staff-key";
const READ_ONLY = ["id", "courseId", "createdAt", "updatedAt"];
const CODES: Record<number, string> = {
  400: "invalid_request",
  401: "unauthorized",
  404: "not_found",
  405: "method_not_allowed",
  409: "conflict",
  412: "precondition_failed",
  415: "unsupported_media_type",
  422: "unprocessable",
};

/** `serial` is the order of creation, which cursors refer to. A deleted row is kept, and marked. */
type Row = { serial: number; deleted: boolean; fields: Fields };
/** The rows of one collection, by id. */
type Table = Map<string, Row>;
/** `collection` is the path of the collection that the request is about, with its course's id filled in. */
type Call = Request & { resource: Resource; collection: string };

const ROUTES = new Map(
  resources.flatMap((resource) =>
    resource.actions.map((action) => [operationId(resource, action), { resource, action }]),
  ),
);

const digest = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
const omit = (from: Fields, ...names: string[]): Fields =>
  Object.fromEntries(Object.entries(from).filter(([name]) => !names.includes(name)));
const tagsIn = (header: string): string[] => header.match(/(W\/)?"[^"]*"/g) ?? [];
const written = ({ resource, body }: Call): Fields => pick(body, Object.keys(resource.fields));

const toCursor = (collection: string, serial: number): string =>
  Buffer.from(`${digest(collection)}:${serial}`).toString("base64url");

function fromCursor(collection: string, cursor: string): number | undefined {
  const serial = Number(Buffer.from(cursor, "base64url").toString().split(":")[1]);
  return Number.isSafeInteger(serial) && toCursor(collection, serial) === cursor ? serial : undefined;
}

function error(status: number, message: string): Reply {
  const body = { error: { code: CODES[status] ?? "internal_error", message } };
  return { status, body, headers: status === 401 ? { "www-authenticate": 'ApiKey realm="school"' } : {} };
}

async function start(chosen?: string): Promise<Running> {
  const is = startedAs({ ...faults, ...variants }, chosen);
  const tables = new Map<string, Table>();
  const replays = new Map<string, Map<string, { fingerprint: string; reply: Reply }>>();
  let serial = 0;

  const rowsOf = (collection: string): Row[] => [...(tables.get(collection)?.values() ?? [])];
  function live(collection: string, id: unknown): Row | undefined {
    const row = tables.get(collection)?.get(String(id));
    return row?.deleted ? undefined : row;
  }

  /** A field that lists filter by always gets its default, so that the filter has a value to compare. */
  function withDefaults({ fields, filters }: Resource, values: Fields): Fields {
    const defaults = Object.fromEntries(Object.entries(fields).map(([name, schema]) => [name, schema.default]));
    return { ...pick(defaults, is("defaults-filled") ? Object.keys(fields) : filters), ...values };
  }

  function insert(resource: Resource, values: Fields, courseId?: unknown): Row {
    const collection = resource.path.replace("{courseId}", String(courseId));
    const id = randomUUID();
    const now = new Date().toISOString();
    const assigned = { id, ...(isNested(resource) && { courseId }), createdAt: now, updatedAt: now };
    const row: Row = { serial: ++serial, deleted: false, fields: { ...assigned, ...withDefaults(resource, values) } };
    tables.set(collection, (tables.get(collection) ?? new Map<string, Row>()).set(id, row));
    return row;
  }

  /** `updatedAt` always advances, so that two writes in one millisecond still give two ETags. */
  function save(row: Row, fields: Fields): void {
    const time = Math.max(Date.now(), Date.parse(String(row.fields.updatedAt)) + 1);
    row.fields = { ...fields, updatedAt: new Date(time).toISOString() };
  }

  function etagOf({ name }: Resource, { fields }: Row): string {
    return `"${digest(is("etag-omits-content") && name === "Lesson" ? omit(fields, "content", "updatedAt") : fields)}"`;
  }

  function show(resource: Resource, row: Row): Reply {
    const headers: Reply["headers"] = resource.etags ? { etag: etagOf(resource, row) } : {};
    return { status: 200, body: omit(row.fields, "password"), headers };
  }

  function authenticate({ operation, headers }: Call): void {
    if (is("open-delete") && operation === "deleteAnnouncement") return;
    if (is("any-key") && operation === "getStudent" && headers["x-api-key"]) return;
    if (headers["x-api-key"] !== KEY) refuse(401, "Send a valid key in X-API-Key.");
  }

  function validate({ operation, resource, problems, body }: Call): void {
    const overlooked = ({ at, keyword }: Problem): boolean =>
      (is("patch-range-unchecked") && operation === "updateCourse" && /^(minimum|maximum)$/.test(keyword)) ||
      (is("filter-unchecked") && operation === "listEnrolments" && at === "query/status");
    const problem = problems.find((each) => !overlooked(each));
    if (problem) refuse(problem.keyword === "mediaType" ? 415 : 400, problem.message);
    if (is("title-in-bytes") && resource.name === "Lesson" && Buffer.byteLength(String(body.title ?? "")) > 80)
      refuse(400, "body/title must NOT have more than 80 characters");
    if (
      is("read-only-refused") &&
      READ_ONLY.some((name) => name in body && (name !== "courseId" || isNested(resource)))
    )
      refuse(400, "A read-only field cannot be set.");
  }

  function requireCourse({ resource, path }: Call): void {
    if (isNested(resource) && !live("/courses", path.courseId)) refuse(404, "There is no such course.");
  }

  function find({ operation, resource, collection, path }: Call): Row {
    const id = String(path[idParameter(resource)]);
    let row = live(collection, id);
    if (is("lesson-under-any-course") && operation === "getLesson" && live("/courses", path.courseId))
      row ??= [...tables.keys()].map((each) => (each.endsWith("/lessons") ? live(each, id) : undefined)).find(Boolean);
    if (is("put-revives") && operation === "replaceLesson" && live("/courses", path.courseId))
      row ??= tables.get(collection)?.get(id);
    return row ?? refuse(404, `There is no such ${resource.name.toLowerCase()}.`);
  }

  /** If-Match compares strongly. */
  function checkIfMatch({ resource, headers }: Call, row: Row): void {
    const header = headers["if-match"];
    if (resource.etags && header !== undefined && header !== "*" && !tagsIn(header).includes(etagOf(resource, row)))
      refuse(412, "The item has changed.");
  }

  /** If-None-Match compares weakly. */
  function isKnown({ resource, headers }: Call, row: Row): boolean {
    const header = headers["if-none-match"];
    if (!resource.etags || header === undefined) return false;
    return header === "*" || tagsIn(header).some((tag) => tag.replace(/^W\//, "") === etagOf(resource, row));
  }

  function findToWrite(call: Call): Row {
    const row = find(call);
    if (!(is("delete-ignores-if-match") && call.operation === "deleteCourse")) checkIfMatch(call, row);
    if (isKnown(call, row)) refuse(412, "The item matches If-None-Match.");
    return row;
  }

  function isTaken({ resource: { unique }, collection }: Call, values: Fields, self?: Row): boolean {
    if (unique === undefined || values[unique] === undefined) return false;
    return rowsOf(collection).some((row) => row !== self && !row.deleted && row.fields[unique] === values[unique]);
  }

  function list(call: Call): Reply {
    requireCourse(call);
    const { resource, collection, query } = call;
    const { name } = resource;
    const after = typeof query.cursor === "string" ? fromCursor(collection, query.cursor) : undefined;
    if (query.cursor !== undefined && after === undefined) {
      if (is("cursor-crash") && name === "Student") throw new SyntaxError("The cursor cannot be decoded.");
      refuse(400, "The cursor is not from this list.");
    }
    const unfiltered = is("cursor-drops-filter") && name === "Course" && after !== undefined;
    const filters = Object.entries(unfiltered ? {} : pick(query, resource.filters));
    const direction = is("newest-first") ? -1 : 1;
    const leastGap = is("cursor-repeats") && name === "Lesson" ? 0 : 1;
    const rows = rowsOf(collection)
      .filter(({ deleted }) => !deleted || (is("deleted-listed") && name === "Enrolment"))
      .filter(({ fields }) => filters.every(([field, value]) => fields[field] === value))
      .filter((row) => after === undefined || (row.serial - after) * direction >= leastGap)
      .toSorted((one, other) => (one.serial - other.serial) * direction);
    const size = Math.min(Number(query.limit ?? 20), is("short-pages") ? 3 : Infinity);
    const more = is("empty-last-page") ? rows.length >= size : rows.length > size;
    const last = rows[is("cursor-skips") && name === "Announcement" ? size : size - 1];
    const items = rows.slice(0, size).map(({ fields }) => (is("password-listed") ? fields : omit(fields, "password")));
    const isNull = is("null-items") && name === "Announcement" && items.length === 0;
    const nextCursor = more && last ? toCursor(collection, last.serial) : null;
    return { status: 200, body: { items: isNull ? null : items, nextCursor } };
  }

  function add(call: Call): Reply {
    const { resource, collection, path } = call;
    const { name } = resource;
    const values = written(call);
    if (name === "Enrolment" && !live("/students", values.studentId)) refuse(422, "There is no such student.");
    if (isTaken(call, values)) refuse(409, `This ${resource.unique} is already in use.`);
    if (is("message-truncated") && name === "Announcement")
      values.message = Array.from(String(values.message)).slice(0, 255).join("");
    const row = insert(resource, values, path.courseId);
    const answered = row.fields;
    if (is("tags-unsaved") && values.tags) row.fields = { ...row.fields, tags: [] };
    const headers = { ...show(resource, row).headers };
    if (!(is("location-missing") && name === "Enrolment")) headers.location = `/v1${collection}/${String(answered.id)}`;
    return { status: 201, body: omit(answered, "password"), headers };
  }

  async function create(call: Call): Promise<Reply> {
    requireCourse(call);
    const { resource, collection } = call;
    const key = call.headers["idempotency-key"];
    const ignored = !resource.idempotencyKeys || (is("key-ignored") && resource.name === "Announcement");
    if (typeof key !== "string" || ignored) return add(call);
    if (!replays.has(collection)) replays.set(collection, new Map());
    const seen = replays.get(collection)!;
    const fingerprint = digest(written(call));
    const first = seen.get(key);
    if (first)
      return first.fingerprint === fingerprint ? first.reply : refuse(422, "This key was used with other fields.");
    if (is("key-race") && resource.name === "Announcement") await roundTrip();
    const reply = add(call);
    if (is("last-key-only") && resource.name === "Course") seen.clear();
    seen.set(key, { fingerprint, reply });
    return reply;
  }

  function get(call: Call): Reply {
    const row = find(call);
    checkIfMatch(call, row);
    const reply = show(call.resource, row);
    return isKnown(call, row) ? { status: 304, headers: reply.headers } : reply;
  }

  function replace(call: Call): Reply {
    const { resource } = call;
    const row = findToWrite(call);
    const kept = is("put-merges") && resource.name === "Announcement" ? row.fields : pick(row.fields, READ_ONLY);
    save(row, withDefaults(resource, { ...kept, ...written(call) }));
    if (is("put-revives")) row.deleted = false;
    return { status: 200, body: show(resource, row).body };
  }

  async function update(call: Call): Promise<Reply> {
    const { resource, body } = call;
    const { name, fixed } = resource;
    const row = findToWrite(call);
    const asRead = row.fields;
    const values = fixed ? omit(written(call), fixed) : written(call);
    const losesUpdates = is("lost-update") && name === "Student";
    if (losesUpdates || (is("if-match-race") && name === "Course")) await roundTrip();
    if (isTaken(call, values, row)) {
      if (is("conflict-half-written")) save(row, { ...row.fields, ...omit(values, "email") });
      refuse(409, `This ${resource.unique} is already in use.`);
    }
    if (is("patch-resets-preview") && name === "Lesson") values.freePreview ??= false;
    if (is("zero-ignored") && values.progressPercent === 0) delete values.progressPercent;
    if (is("created-at-writable") && name === "Course") Object.assign(values, pick(body, ["createdAt"]));
    save(row, { ...(losesUpdates ? asRead : row.fields), ...values });
    return show(resource, row);
  }

  function dependantsOf({ name }: Resource, { fields: { id } }: Row): Row[] {
    if (name === "Student") return [...tables.keys()].flatMap(rowsOf).filter(({ fields }) => fields.studentId === id);
    if (name !== "Course") return [];
    return resources
      .filter((child) => isNested(child) && !(is("orphaned-announcements") && child.name === "Announcement"))
      .flatMap(({ path }) => rowsOf(path.replace("{courseId}", String(id))));
  }

  function remove(call: Call): Reply {
    const row = findToWrite(call);
    for (const each of [row, ...dependantsOf(call.resource, row)]) each.deleted = true;
    return { status: 204 };
  }

  const handlers: Record<Action, (call: Call) => Reply | Promise<Reply>> = {
    list,
    create,
    get,
    replace,
    update,
    delete: remove,
  };

  function handle(request: Request): Reply | Promise<Reply> {
    const { resource, action } = ROUTES.get(request.operation)!;
    const collection = resource.path.replace("{courseId}", () => String(request.path.courseId));
    const call: Call = { ...request, resource, collection };
    authenticate(call);
    if (is("not-found-first")) (action === "list" || action === "create" ? requireCourse : find)(call);
    validate(call);
    return handlers[action](call);
  }

  function snapshot(): Fields {
    return Object.fromEntries(
      [...tables].flatMap(([collection, table]) =>
        [...table].filter(([, row]) => !row.deleted).map(([id, row]) => [`${collection}/${id}`, row.fields]),
      ),
    );
  }

  seed(
    (name, values, courseId) =>
      insert(
        resources.find((each) => each.name === name)!,
        values,
        courseId,
      ).fields.id,
  );
  return listen(document, { handle, error, snapshot });
}

/** Other people's records. `add` stores one and gives its id. */
function seed(add: (name: Resource["name"], values: Fields, courseId?: unknown) => unknown): void {
  const students = [1, 2, 3, 4, 5].map((n) =>
    add("Student", { displayName: `Student ${n}`, email: `student${n}@school.example` }),
  );
  for (const [index, level] of ["beginner", "intermediate", "advanced", "beginner"].entries()) {
    const id = add("Course", { title: `Course ${index + 1}`, level, credits: 5, tags: ["core"] });
    for (const [n, format] of ["video", "reading", "quiz"].entries())
      add("Lesson", { title: `Lesson ${n + 1}`, format }, id);
    add("Announcement", { subject: "Welcome", message: "The first lesson is open.", pinned: true }, id);
    for (const studentId of students.slice(index, index + 2)) add("Enrolment", { studentId, progressPercent: 25 }, id);
  }
}

export const courses: Service = { document, headers: { "X-API-Key": KEY }, faults, variants, start };
