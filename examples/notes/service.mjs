// A small REST service for openapi.yaml. `node service.mjs` has a bug, and `node service.mjs --fixed` has none.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

export const TOKEN = "let-me-in-please";

/** `bug` names one of the faults below, or none. */
export function createNotes(bug) {
  const notes = new Map([[1, { id: 1, title: "Someone else's note", done: false, version: 1 }]]);
  const idsByKey = new Map();
  let lastId = 1;
  const show = (status, { version, ...note }) => [status, note, { etag: `"${version}"` }];

  function isValid(body, isNew) {
    if (body?.constructor !== Object || !["undefined", "boolean"].includes(typeof body.done)) return false;
    if (body.title === undefined) return !isNew;
    const longest = { "refuses-longest": 39, "accepts-too-long": 41 }[bug] ?? 40;
    return typeof body.title === "string" && body.title !== "" && [...body.title].length <= longest;
  }

  function list(query) {
    const [limit, offset, done] = [
      Number(query.get("limit") ?? 10),
      Number(query.get("offset") ?? 0),
      query.get("done"),
    ];
    const isInRange = Number.isInteger(limit) && limit >= 1 && limit <= 50 && Number.isInteger(offset) && offset >= 0;
    if (!isInRange || ![null, "true", "false"].includes(done)) return [400];
    const all = [...notes.values()].filter(
      (note) => done === null || String(note.done) === done || bug === "ignores-filter",
    );
    const from = bug === "skips-an-item" && offset > 0 ? offset + 1 : offset;
    return [200, { items: all.slice(from, from + limit).map((note) => show(200, note)[1]) }];
  }

  function create(body, key) {
    if (!isValid(body, true)) return [400];
    if (notes.has(idsByKey.get(key)) && bug !== "ignores-key") return show(201, notes.get(idsByKey.get(key)));
    const note = { id: ++lastId, title: body.title, done: body.done ?? false, version: 1 };
    notes.set(note.id, note);
    if (key) idsByKey.set(key, note.id);
    return show(201, note);
  }

  async function update(note, body, ifMatch) {
    if (!isValid(body, false)) return [400];
    if (ifMatch && ifMatch !== `"${note.version}"` && bug !== "ignores-if-match") return [412];
    if (bug === "loses-update") await sleep(10);
    const done = bug === "keeps-done" ? body.done || note.done : (body.done ?? note.done);
    notes.set(note.id, { ...note, title: body.title ?? note.title, done, version: note.version + 1 });
    return show(200, notes.get(note.id));
  }

  async function answer(request) {
    const { method, headers } = request;
    const { pathname, searchParams } = new URL(request.url, "http://localhost");
    const body = await json(request).catch(() => undefined);
    if (pathname === "/reset") return (notes.clear(), [204]);
    if (headers.authorization !== `Bearer ${TOKEN}` && !(bug === "public-list" && pathname === "/notes")) return [401];
    if (pathname === "/notes") return method === "GET" ? list(searchParams) : create(body, headers["idempotency-key"]);
    const note = notes.get(Number(pathname.slice("/notes/".length)));
    if (!note) return [404];
    if (method === "PATCH") return update(note, body, headers["if-match"]);
    if (method !== "DELETE") return show(200, note);
    if (bug !== "keeps-deleted") notes.delete(note.id);
    return [204];
  }

  const server = createServer(async (request, response) => {
    const [status, body, headers] = await answer(request);
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  });
  return { server, notes };
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const { server } = createNotes(process.argv.includes("--fixed") ? undefined : "keeps-done");
  server.listen(Number(process.env.PORT ?? 8080), "127.0.0.1", () =>
    console.log(`http://127.0.0.1:${server.address().port}`),
  );
}
