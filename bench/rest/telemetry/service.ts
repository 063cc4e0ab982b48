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
import { type Collection, document, type ResourceType, routes, TYPES } from "./document.js";
import { faults, variants } from "./planted.js";

type Row = Fields & { name: string };

const headers = { "x-client-id": "ops-console-4417", "x-client-secret": "tq9Zr2Lw6Xc1Vb8Nm3Kd" };
const STATUSES: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  405: "UNIMPLEMENTED",
  409: "ALREADY_EXISTS",
  412: "ABORTED",
};

const join = (...parts: unknown[]): string => parts.filter(Boolean).join("/");
const nameOf = (path: Fields): string =>
  join(
    ...Object.entries<ResourceType>(TYPES).map(([collection, { id }]) => id && path[id] && join(collection, path[id])),
  );
const fieldsOf = (collection: Collection, body: Fields): Fields => pick(body, Object.keys(TYPES[collection].fields));
const without = (row: Row, fields: string[]): Row =>
  Object.fromEntries(Object.entries(row).filter(([field]) => !fields.includes(field))) as Row;
const under = (rows: Map<string, Row>, list: string): Row[] =>
  [...rows.values()].filter(({ name }) => name.slice(0, name.lastIndexOf("/")) === list);
const ok = (body: Fields): Reply => ({ status: 200, body });
const cut = (text: string, length: number): string => Array.from(text).slice(0, length).join("");

function start(chosen?: string): Promise<Running> {
  const is = startedAs({ ...faults, ...variants }, chosen);
  const [rows, deleted] = [new Map<string, Row>(), new Map<string, Row>()];
  const revisions = new Map<string, number>();
  const answered = new Map<string, Map<string, { body: Fields; reply: Reply }>>();
  let lastId = 7_205_759_403_792_793_600n;

  const find = (name: string): Row => rows.get(name) ?? refuse(404, "The resource does not exist.");
  const defaultsOf = (collection: Collection): Fields => ({
    ...TYPES[collection].defaults,
    ...(is("fills-in-time-zone") && collection === "fleets" && { timeZone: "UTC" }),
  });

  function save(row: Row): Row {
    const updateTime = new Date().toISOString();
    const saved = { ...row, createTime: row.createTime ?? updateTime, updateTime };
    rows.set(row.name, saved);
    revisions.set(row.name, (revisions.get(row.name) ?? 0) + 1);
    return saved;
  }

  function insert(parent: string, collection: Exclude<Collection, "settings">, body: Fields, given?: unknown): Row {
    const id = given ?? String((lastId += 4_194_311n));
    const name = join(parent, collection, id);
    if (collection === "fleets") save({ name: join(name, "settings"), retentionDays: 30, autoUpdate: true });
    return save({ name, [TYPES[collection].id]: id, ...defaultsOf(collection), ...fieldsOf(collection, body) });
  }

  function remove({ name }: Row): Reply {
    for (const [each, row] of rows)
      if (each === name || each.startsWith(`${name}/`)) {
        rows.delete(each);
        deleted.set(each, row);
      }
    return ok({});
  }

  /** The row with the masked fields taken from the body. Nothing is saved. */
  function masked(collection: Collection, old: Row, body: Fields, updateMask?: unknown): Row {
    const mask = updateMask ? String(updateMask).split(",") : Object.keys(fieldsOf(collection, body));
    const row: Row = { ...without(old, mask), ...pick({ ...defaultsOf(collection), ...body }, mask) };
    for (const field of TYPES[collection].required) if (!(field in row)) refuse(400, `${field} cannot be reset.`);
    return row;
  }

  const etagOf = ({ name, updateTime, deviceId }: Row): string =>
    is("etag-in-seconds") && deviceId
      ? `"${Math.floor(Date.parse(String(updateTime)) / 1000)}"`
      : `"r${revisions.get(name)}"`;
  const tagged = (row: Row): Reply => ({ ...ok(row), headers: { etag: etagOf(row) } });
  const matches = (header: string, row: Row): boolean =>
    header === "*" || header.split(/\s*,\s*/).includes(etagOf(row));

  function current(name: string, { "if-match": wanted = "*" }: Request["headers"]): Row {
    const row = find(name);
    return matches(wanted, row) ? row : refuse(412, "The ETag is not the current one.");
  }

  function checkSerial({ fleetId }: Fields, { serialNumber, name }: Fields): void {
    const others = under(rows, join("fleets", fleetId, "devices")).filter((other) => other.name !== name);
    if (others.some((other) => other.serialNumber === serialNumber)) refuse(409, "The serial number is in use.");
  }

  function list(collection: Collection, { path, query }: Request, more: Row[] = []): { status: 200; body: Fields } {
    const parent = nameOf(path);
    if (parent) find(parent);
    const prefix = `${join(parent, collection)}|`;
    const token = query.pageToken ? Buffer.from(String(query.pageToken), "base64url").toString() : prefix;
    if (!token.startsWith(prefix) || !/^\d*$/.test(token.slice(prefix.length))) {
      if (is("bad-token-crashes") && collection === "alertPolicies") throw new Error("illegal base64 data");
      refuse(400, "The page token is invalid.");
    }
    const after = token.slice(prefix.length);
    const keyOf = ({ name }: Row): string => {
      const id = name.split("/").pop()!;
      return is("scattered-order") ? id.split("").reverse().join("") : id;
    };
    const unfiltered = is("token-forgets-filter") && collection === "alertPolicies" && after;
    const filters = unfiltered ? [] : Object.entries(fieldsOf(collection, query));
    const left = [...under(rows, join(parent, collection)), ...more]
      .filter((row) => keyOf(row) > after && filters.every(([field, value]) => row[field] === value))
      .sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))
      .slice(is("token-skips-one") && collection === "fleets" && after ? 1 : 0);
    const size = Math.min(Number(query.pageSize ?? 20), is("short-pages") ? 7 : Infinity);
    const page = left.slice(0, size);
    const spare = is("empty-last-page") ? 0 : is("last-item-lost") && collection === "sensors" ? 2 : 1;
    const next = left.length >= size + spare ? prefix + keyOf(page.at(-1)!) : "";
    return { status: 200, body: { [collection]: page, nextPageToken: Buffer.from(next).toString("base64url") } };
  }

  for (const [index, displayName] of ["Cold chain", "Greenhouses", "Pump stations"].entries()) {
    const fleet = insert("", "fleets", { displayName, timeZone: "Europe/Oslo" });
    for (let n = 0; n < 2 + index * 10; n++) {
      const state = n % 4 ? "ACTIVE" : "SUSPENDED";
      const device = insert(fleet.name, "devices", { serialNumber: `GW${1000 + n}`, state, labels: { rack: `r${n}` } });
      if (n < 2) for (const quantity of ["TEMPERATURE", "VOLTAGE"]) insert(device.name, "sensors", { quantity });
    }
  }
  for (let n = 1; n <= 23; n++)
    insert("", "alertPolicies", {
      displayName: `Level ${n}`,
      quantity: n % 2 ? "TEMPERATURE" : "PRESSURE",
      threshold: n * 2.5,
      enabled: n % 5 > 0,
    });

  const handlers: Handlers = {
    ListFleets: (request) => list("fleets", request),
    CreateFleet({ body }) {
      if (is("description-escaped") && typeof body.description === "string")
        body.description = cut(
          body.description.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`),
          512,
        );
      const settable = is("id-settable") && !rows.has(join("fleets", body.fleetId));
      return ok(insert("", "fleets", body, settable ? body.fleetId : undefined));
    },
    GetFleet: ({ path }) => ok(find(nameOf(path))),
    UpdateFleet: ({ path, query, body }) =>
      ok(save(masked("fleets", find(nameOf(path)), body, is("mask-ignored") ? undefined : query.updateMask))),
    DeleteFleet({ path, query }) {
      const fleet = find(nameOf(path));
      if (!query.force && under(rows, join(fleet.name, "devices")).length > 0) refuse(409, "The fleet has devices.");
      return remove(fleet);
    },

    GetSettings({ path, headers: { "if-none-match": cached } }) {
      const name = join(nameOf(path), "settings");
      const settings = (is("settings-outlive-fleet") && deleted.get(name)) || find(name);
      const onceHad = Number(/^"r(\d+)"$/.exec(cached ?? "")?.[1]) <= revisions.get(name)!;
      if (cached && (matches(cached.replaceAll("W/", ""), settings) || (is("never-modified") && onceHad)))
        return { status: 304, headers: { etag: etagOf(settings) } };
      return tagged(settings);
    },
    async ReplaceSettings({ path, body, headers }) {
      const old = current(join(nameOf(path), "settings"), headers);
      if (is("settings-race")) await roundTrip();
      const fields = fieldsOf("settings", body);
      if (is("default-settings-shared"))
        for (const [name, row] of rows)
          if (name.endsWith("/settings") && revisions.get(name) === 1) rows.set(name, { ...row, ...fields });
      return tagged(save({ ...find(old.name), ...fields }));
    },

    ListDevices(request) {
      const indexed = is("deleted-in-filtered-list") && request.query.state;
      return list("devices", request, indexed ? under(deleted, join(nameOf(request.path), "devices")) : []);
    },
    CreateDevice({ path, body }) {
      const fleet = find(nameOf(path));
      if (is("longitude-as-latitude") && Math.abs(Number((body.location as Fields | undefined)?.longitude)) > 90)
        refuse(400, "The location is out of range.");
      checkSerial(path, fieldsOf("devices", body));
      return tagged(insert(fleet.name, "devices", body));
    },
    GetDevice: ({ path }) => tagged(find(nameOf(path))),
    async UpdateDevice({ path, query, body, headers }) {
      if (is("labels-unchecked-on-patch") && body.labels)
        body.labels = Object.fromEntries(Object.entries(body.labels).map(([key, value]) => [key, cut(value, 63)]));
      const updated = (): Row => {
        const old = current(nameOf(path), headers);
        const kept = is("patch-clears-location") ? without(old, ["location"]) : old;
        return masked("devices", kept, body, query.updateMask);
      };
      checkSerial(path, updated());
      if (is("serial-race")) await roundTrip();
      return tagged(save(updated()));
    },
    DeleteDevice: ({ path, headers }) => remove(current(nameOf(path), headers)),
    RebootDevice: ({ path }) => tagged(save({ ...find(nameOf(path)), lastRebootTime: new Date().toISOString() })),

    ListSensors(request) {
      const { body } = list("sensors", request);
      if (is("int64-as-number"))
        body.sensors = (body.sensors as Row[]).map((sensor) => ({ ...sensor, sensorId: Number(sensor.sensorId) }));
      return ok(body);
    },
    CreateSensor({ path, body, headers: { "idempotency-key": key } }) {
      const { name } = find(nameOf(path));
      const first = answered.get(name)?.get(String(key));
      if (first)
        return isDeepStrictEqual(first.body, body) ? first.reply : refuse(400, "The key was used with another body.");
      if (is("four-sensors") && under(rows, join(name, "sensors")).length >= 4)
        refuse(403, "The plan allows no more sensors.");
      const reply = ok(insert(name, "sensors", body));
      if (key) {
        if (is("only-last-key-kept") || !answered.has(name)) answered.set(name, new Map());
        answered.get(name)!.set(String(key), { body, reply });
      }
      return reply;
    },
    GetSensor({ path }) {
      const suffix = nameOf(pick(path, ["deviceId", "sensorId"]));
      const anywhere = is("sensor-under-any-fleet") && [...rows.values()].find(({ name }) => name.endsWith(suffix));
      const sensor = anywhere || find(nameOf(path));
      return ok(is("read-sets-update-time") ? save(sensor) : sensor);
    },
    ReplaceSensor: ({ path, body }) =>
      ok(save(masked("sensors", find(nameOf(path)), body, Object.keys(TYPES.sensors.fields).join()))),
    DeleteSensor: ({ path }) => remove(find(nameOf(path))),

    ListAlertPolicies: (request) => list("alertPolicies", request),
    CreateAlertPolicy({ body }) {
      if (is("name-must-be-ascii") && /\P{ASCII}/u.test(String(body.displayName)))
        refuse(400, "The display name has invalid characters.");
      const policy = insert("", "alertPolicies", body);
      if (is("threshold-as-float32"))
        rows.set(policy.name, { ...policy, threshold: Math.fround(Number(policy.threshold)) });
      return ok(policy);
    },
    GetAlertPolicy: ({ path }) => ok(find(nameOf(path))),
    async UpdateAlertPolicy({ path, query, body }) {
      const name = nameOf(path);
      if (is("deleted-policy-updatable") && deleted.has(name))
        return ok(masked("alertPolicies", deleted.get(name)!, body, query.updateMask));
      const old = find(name);
      if (is("zero-values-skipped"))
        for (const field of ["enabled", "threshold"]) if (field in body) body[field] ||= old[field];
      if (is("update-undoes-delete")) await roundTrip();
      return ok(save(masked("alertPolicies", rows.get(name) ?? old, body, query.updateMask)));
    },
    DeleteAlertPolicy: ({ path }) => remove(find(nameOf(path))),
  };

  function handle(request: Request): Reply | Promise<Reply> {
    const method = request.operation.replace("Telemetry_", "");
    const needed = Object.entries(headers).filter(
      ([header]) =>
        !(is("settings-put-is-public") && method === "ReplaceSettings") &&
        !(is("secret-unchecked") && method.includes("AlertPolic") && header === "x-client-secret"),
    );
    if (needed.some(([header, value]) => request.headers[header] !== value)) refuse(401, "A key is missing or wrong.");
    if (is("parent-checked-first") && nameOf(request.path)) find(nameOf(request.path));
    const unchecked = ({ at, keyword }: Problem): boolean =>
      (is("state-filter-unchecked") && at === "query/state") ||
      (is("labels-unchecked-on-patch") &&
        method === "UpdateDevice" &&
        at.startsWith("body/labels/") &&
        keyword === "maxLength");
    const problem = request.problems.find((each) => !unchecked(each));
    if (problem) refuse(400, problem.message);
    return handlers[method]!(request);
  }

  function error(status: number, message: string, operation?: string): Reply {
    if (is("stale-gives-text") && status === 412 && operation?.endsWith("Device"))
      return { status, body: "Precondition Failed\n", headers: { "content-type": "text/plain; charset=utf-8" } };
    const code = status === 409 && operation?.endsWith("DeleteFleet") ? "FAILED_PRECONDITION" : STATUSES[status];
    return {
      status,
      body: { error: { code: status, status: code ?? "INTERNAL", message } },
      headers: status === 401 ? { "www-authenticate": 'ApiKey realm="telemetry"' } : {},
    };
  }

  const snapshot = (): Fields => Object.fromEntries([...rows].map(([name, row]) => [`/${name}`, row]));
  return listen(routes, { handle, error, snapshot });
}

export const telemetry: Service = { document, headers, faults, variants, start };
