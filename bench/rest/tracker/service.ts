import { createHash, randomUUID } from "node:crypto";
import { STATUS_CODES } from "node:http";
import { isDeepStrictEqual } from "node:util";
import {
  type Fields,
  listen,
  pick,
  type Problem,
  refuse,
  type Reply,
  type Request,
  roundTrip,
  throttle,
} from "../http.js";
import { type Running, type Service, startedAs } from "../service.js";
import { document } from "./document.js";
import { faults, variants } from "./planted.js";

/** All resources are documents in one map, by path. `fixed` holds what a client cannot write. */
type Item = { path: string; position: number; version: number; fixed: Fields; fields: Fields; updatedAt: string };

const headers = { "x-api-key": "trk-91c4e07ab6d2f358" };
const DEFAULTS: Record<string, Fields> = {
  tasks: { status: "todo" },
  comments: { pinned: false },
  webhooks: { active: true },
};

const parentOf = (path: string): string => path.slice(0, path.lastIndexOf("/"));
const kindOf = (collection: string): string => collection.split("/").pop()!;
const digest = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("base64url").slice(0, 12);
const cursorAt = (position: number): string => `${position}.${digest(position)}`;

function mergePatch(target: unknown, patch: Fields): Fields {
  const merged: Fields = { ...(target as Fields | undefined) };
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) delete merged[name];
    else
      merged[name] =
        typeof value === "object" && !Array.isArray(value) ? mergePatch(merged[name], value as Fields) : value;
  }
  return merged;
}

function start(name?: string): Promise<Running> {
  const is = startedAs({ ...faults, ...variants }, name);
  const items = new Map<string, Item>();
  const deleted = new Map<string, Item>();
  const answered = new Map<string, { body: Fields; reply: Reply }>();
  const limitRate = throttle(400);
  let lastPosition = 0;

  const find = (path: string): Item => items.get(path) ?? refuse(404, "There is no such resource.");
  const within = (collection: string): Item[] =>
    [...items.values()].filter(({ path }) => path.length === collection.length + 37 && path.startsWith(collection));
  const show = ({ fixed, fields: { secret: _, ...fields }, updatedAt }: Item): Fields => ({
    ...fixed,
    ...fields,
    updatedAt,
  });
  const etagOf = (item: Item): string => `"${is("content-etags") ? digest(show(item)) : `v${item.version}`}"`;
  const reply = (item: Item): Reply => ({ status: 200, body: show(item), headers: { etag: etagOf(item) } });

  function add(collection: string, body: Fields): Item {
    const [id, createdAt, kind] = [randomUUID(), new Date().toISOString(), kindOf(collection)];
    const parentId = kindOf(parentOf(collection));
    const fixed = {
      id,
      ...(kind === "tasks" && { projectId: parentId }),
      ...(kind === "comments" && { taskId: parentId }),
      createdAt,
    };
    const item = {
      path: `${collection}/${id}`,
      position: ++lastPosition,
      version: 1,
      fixed,
      fields: { ...DEFAULTS[kind], ...body },
      updatedAt: createdAt,
    };
    items.set(item.path, item);
    return item;
  }

  function update(old: Item, fields: Fields, version = old.version + 1): Item {
    if (is("content-etags") && isDeepStrictEqual(old.fields, fields)) return old;
    const item = { ...old, fields, version, updatedAt: new Date().toISOString() };
    items.set(item.path, item);
    return item;
  }

  function checkValues(body: Fields, self?: Item): void {
    if (typeof body.projectId === "string" && !items.has(`/projects/${body.projectId.toLowerCase()}`))
      refuse(422, "There is no such project.");
    if (is("zero-estimate-refused") && body.estimate === 0) refuse(422, "The estimate is missing.");
    if (
      body.name !== undefined &&
      within("/projects").some((other) => other !== self && other.fields.name === body.name)
    )
      refuse(409, "Another project has this name.");
  }

  function checkIfMatch(item: Item, { headers: { "if-match": wanted = "*" } }: Request): void {
    if (wanted !== "*" && !wanted.split(/\s*,\s*/).includes(etagOf(item))) refuse(412, "The resource has changed.");
  }

  function list(collection: string, kind: string, { query }: Request): Reply {
    const {
      cursor,
      pageSize = 25,
      status,
      active,
    } = query as { cursor?: string; pageSize?: number; status?: unknown[]; active?: boolean };
    const after = Number.parseInt(cursor ?? "");
    if (cursor !== undefined && cursor !== cursorAt(after)) refuse(422, "The cursor is unknown.");
    let rows = within(collection);
    if (is("comments-of-all-tasks") && kind === "comments")
      rows = within(parentOf(parentOf(collection)))
        .flatMap(({ path }) => within(`${path}/comments`))
        .sort((a, b) => a.position - b.position);
    if (status) rows = rows.filter(({ fields }) => status.includes(fields.status));
    if (active !== undefined && !(cursor && is("filter-dropped-after-cursor")))
      rows = rows.filter(({ fields }) => fields.active === active);
    if (is("newest-first")) rows.reverse();
    const overlap = is("cursor-inclusive") && kind === "projects" ? 1 : 0;
    if (cursor)
      rows = rows.filter(({ position }) => (is("newest-first") ? position < after : position > after - overlap));
    const more = rows.length > pageSize || (is("empty-last-page") && rows.length === pageSize);
    const last = rows[is("cursor-skips-one") && kind === "tasks" ? pageSize : pageSize - 1];
    const end = is("last-cursor-omitted") && kind === "comments" ? undefined : null;
    return {
      status: 200,
      body: { items: rows.slice(0, pageSize).map(show), nextCursor: more ? cursorAt(last!.position) : end },
    };
  }

  async function create(
    collection: string,
    kind: string,
    { body, headers: { "idempotency-key": key } }: Request,
  ): Promise<Reply> {
    const first = key === undefined ? undefined : answered.get(`${collection} ${key}`);
    if (first) {
      if (!isDeepStrictEqual(first.body, body) && !is("key-ignores-body"))
        refuse(422, "The key was used with another body.");
      if (is("replay-creates-again") && kind === "comments") add(collection, body);
      return first.reply;
    }
    checkValues(body);
    if (is("key-race") && kind === "tasks" && key) await roundTrip();
    const item = add(
      collection,
      is("estimate-rounded") && body.estimate ? { ...body, estimate: Math.round(Number(body.estimate)) } : body,
    );
    const location = `/v2${is("location-wrong") && kind === "comments" ? item.path.slice(item.path.indexOf("/tasks")) : item.path}`;
    const created = {
      status: 201,
      body: show(item),
      headers: { etag: etagOf(item), ...(!(is("location-missing") && kind === "webhooks") && { location }) },
    };
    if (key) answered.set(`${collection} ${key}`, { body, reply: created });
    return created;
  }

  async function patch(path: string, kind: string, request: Request): Promise<Reply> {
    let old = find(path);
    const body =
      kind === "tasks" ? pick(request.body, ["title", "status", "notes", "estimate", "dueDate"]) : request.body;
    if (is("stale-patch-applied") && kind === "tasks")
      items.set(path, { ...old, fields: mergePatch(old.fields, body) });
    checkIfMatch(old, request);
    checkValues(body, old);
    if (is("null-date-crashes") && body.dueDate === null) throw new TypeError("Cannot read properties of null");
    if (is("null-ignored") && body.description === null) delete body.description;
    if (is("patch-revives-race") && kind === "webhooks") {
      await roundTrip();
      old = items.get(path) ?? old;
    }
    if ((is("if-match-race") && kind === "tasks") || (is("rename-race") && kind === "projects")) {
      await roundTrip();
      old = find(path);
      if (kind === "projects") checkIfMatch(old, request);
    }
    const item = update(
      old,
      mergePatch(is("shallow-merge") && body.settings ? { ...old.fields, settings: {} } : old.fields, body),
    );
    return { ...reply(item), ...(is("secret-echoed") && { body: { ...show(item), ...item.fields } }) };
  }

  function replace(path: string, kind: string, request: Request): Reply {
    const old = find(path);
    if (is("if-match-required") && request.headers["if-match"] === undefined) refuse(428, "Send If-Match.");
    checkIfMatch(old, request);
    checkValues(request.body);
    return reply(
      update(
        old,
        { ...(is("put-merges") ? old.fields : DEFAULTS[kind]), ...request.body },
        is("put-keeps-etag") ? old.version : undefined,
      ),
    );
  }

  function remove(path: string, kind: string, request: Request): Reply {
    const item = find(path);
    if (!(is("delete-ignores-if-match") && kind === "tasks")) checkIfMatch(item, request);
    items.delete(path);
    if (is("deleted-still-readable") && kind === "comments") deleted.set(path, item);
    if (!(is("tasks-outlive-project") && kind === "projects"))
      for (const other of items.keys()) if (other.startsWith(path)) items.delete(other);
    return { status: 204 };
  }

  const get = (path: string): Reply => reply(deleted.get(path) ?? find(path));
  const verbs: Record<string, (path: string, kind: string, request: Request) => Reply | Promise<Reply>> = {
    list,
    create,
    get,
    patch,
    replace,
    delete: remove,
  };

  function handle(request: Request): Reply | Promise<Reply> {
    const { operation, url, problems } = request;
    const [kind, verb] = operation.split(".") as [string, string];
    if (
      request.headers["x-api-key"] !== headers["x-api-key"] &&
      !(is("patch-is-public") && operation === "comments.patch")
    )
      refuse(401, "The API key is missing or wrong.");
    if (is("throttled")) limitRate();
    if (kind === "workspace") return { status: 200, body: { name: "Main", projectCount: within("/projects").length } };
    const path = url.pathname.slice("/v2".length).toLowerCase();
    const owner = verb === "list" || verb === "create" ? parentOf(path) : undefined;
    if (is("not-found-first") && owner !== "") find(owner ?? path);
    const unchecked = ({ at, keyword }: Problem): boolean =>
      (is("unknown-field-accepted") && operation === "tasks.patch" && keyword === "additionalProperties") ||
      (is("status-filter-unchecked") && at.startsWith("query/status")) ||
      (is("long-key-accepted") && at === "header/Idempotency-Key" && keyword === "maxLength");
    const problem = problems.find((each) => !unchecked(each));
    if (problem) refuse({ syntax: 400, mediaType: 415 }[problem.keyword] ?? 422, problem.message);
    if (owner) find(owner);
    return verbs[verb]!(path, kind, request);
  }

  const error = (status: number, detail: string): Reply => ({
    status,
    body: { type: "about:blank", title: STATUS_CODES[status], status, detail },
    headers: {
      "content-type": is("conflict-as-plain-json") && status === 409 ? "application/json" : "application/problem+json",
      ...(status === 401 && { "www-authenticate": "ApiKey" }),
    },
  });

  for (const project of ["Roadmap", "Support", "a"]) {
    const { path } = add("/projects", { name: project, settings: { wipLimit: 5 } });
    for (const status of ["todo", "doing", "done"])
      add(`${add(`${path}/tasks`, { title: `Something ${status}`, status }).path}/comments`, { body: "Noted." });
  }
  add("/webhooks", { label: "Chat", events: ["task.created"], secret: "chat-signing-secret" });
  return listen(document, { handle, error, snapshot: () => Object.fromEntries(items) });
}

export const tracker: Service = { document, headers, faults, variants, start };
