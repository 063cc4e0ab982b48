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
  type PathItem,
  ref,
  responseRefs,
  type Schema,
  takes,
  text,
} from "../openapi.js";

export type Action = "list" | "create" | "get" | "replace" | "update" | "delete";
export interface Resource {
  name: "Course" | "Lesson" | "Announcement" | "Student" | "Enrolment";
  /** The template of its collection's path. */
  path: string;
  description: string;
  actions: Action[];
  /** What a client may write. */
  fields: Record<string, Schema>;
  required: string[];
  filters: string[];
  /** A field that cannot change after creation. */
  fixed?: string;
  /** A field whose value no two items of one collection share. */
  unique?: string;
  etags?: true;
  idempotencyKeys?: true;
}

const uuid: Schema = { type: "string", format: "uuid" };
const timestamp: Schema = { type: "string", format: "date-time", readOnly: true };
const flag: Schema = { type: "boolean", default: false };

export const resources: Resource[] = [
  {
    name: "Course",
    path: "/courses",
    description: "Deleting a course deletes its lessons, announcements and enrolments.",
    actions: ["list", "create", "get", "update", "delete"],
    fields: {
      title: text(1, 120),
      level: choice("beginner", "intermediate", "advanced"),
      summary: text(0, 500, { default: "" }),
      credits: integer(0, 60, { default: 0 }),
      tags: array(text(1, 30), { maxItems: 8, uniqueItems: true, default: [] }),
      startsOn: { type: ["string", "null"], format: "date", default: null, description: "Null if self-paced." },
    },
    required: ["title", "level"],
    filters: ["level"],
    etags: true,
    idempotencyKeys: true,
  },
  {
    name: "Lesson",
    path: "/courses/{courseId}/lessons",
    description: "A lesson belongs to one course, and is found only under it.",
    actions: ["list", "create", "get", "replace", "update", "delete"],
    fields: {
      title: text(1, 80),
      format: choice("video", "reading", "quiz"),
      content: text(0, 4000, { default: "" }),
      durationMinutes: integer(1, 600, { default: 30 }),
      freePreview: flag,
    },
    required: ["title", "format"],
    filters: ["format"],
    etags: true,
  },
  {
    name: "Announcement",
    path: "/courses/{courseId}/announcements",
    description: "An announcement belongs to one course, and is found only under it.",
    actions: ["list", "create", "get", "replace", "delete"],
    fields: { subject: text(1, 100), message: text(1, 2000), pinned: flag, signature: text(0, 60, { default: "" }) },
    required: ["subject", "message"],
    filters: ["pinned"],
    idempotencyKeys: true,
  },
  {
    name: "Student",
    path: "/students",
    description: "No two students have the same email. Deleting a student deletes their enrolments.",
    actions: ["list", "create", "get", "update", "delete"],
    fields: {
      displayName: text(1, 60),
      email: text(3, 254, { format: "email", description: "Compared exactly, case included." }),
      password: text(8, 72, { writeOnly: true }),
      locale: { ...choice("en", "fr", "de", "ja"), default: "en" },
      bio: text(0, 300, { default: "" }),
    },
    required: ["displayName", "email"],
    filters: ["email", "locale"],
    unique: "email",
  },
  {
    name: "Enrolment",
    path: "/courses/{courseId}/enrolments",
    description: "An enrolment is found only under its course. A student has at most one in each course.",
    actions: ["list", "create", "get", "update", "delete"],
    fields: {
      studentId: { ...uuid, description: "The id of an existing student. It cannot be changed." },
      status: { ...choice("active", "paused", "completed"), default: "active" },
      progressPercent: integer(0, 100, { default: 0 }),
      note: text(0, 200, { default: "" }),
    },
    required: ["studentId"],
    filters: ["status", "studentId"],
    fixed: "studentId",
    unique: "studentId",
  },
];

export const isNested = ({ path }: Resource): boolean => path.includes("{courseId}");
export const idParameter = ({ name }: Resource): string => `${name.toLowerCase()}Id`;
export const operationId = ({ name }: Resource, action: Action): string =>
  action === "list" ? `list${name}s` : action + name;

const withoutDefault = (schema: Schema): Schema =>
  Object.fromEntries(Object.entries(schema).filter(([keyword]) => keyword !== "default"));

function schemasOf(resource: Resource): [string, Schema][] {
  const { name, description, actions, fields, required, filters, fixed } = resource;
  const assigned: Record<string, Schema> = {
    id: { ...uuid, readOnly: true },
    ...(isNested(resource) && { courseId: { ...uuid, readOnly: true } }),
    createdAt: timestamp,
    updatedAt: timestamp,
  };
  const alwaysPresent = [...new Set([...Object.keys(assigned), ...required, ...filters])];
  const changeable = Object.entries(fields).filter(([field]) => field !== fixed);
  const patch = object(Object.fromEntries(changeable.map(([field, schema]) => [field, withoutDefault(schema)])));
  const nextCursor: Schema = { type: ["string", "null"], description: "Null on the last page." };
  const schemas: [string, Schema][] = [
    [name, object({ ...assigned, ...fields }, alwaysPresent, { description })],
    [`${name}Input`, object(fields, required)],
    [`${name}Page`, object({ items: array(ref(name), { maxItems: 100 }), nextCursor }, ["items", "nextCursor"])],
  ];
  return actions.includes("update") ? [...schemas, [`${name}Patch`, patch]] : schemas;
}

const header = (description: string): object => ({ description, required: true, schema: { type: "string" } });
const ETAG = { ETag: header("A strong validator, which changes whenever the item does.") };
const IF_MATCH = inHeader("If-Match", { type: "string" }, "Refuse with 412 unless the item has one of these ETags.");
const IF_NONE_MATCH = inHeader("If-None-Match", { type: "string" }, "Answer 304 if the item has one of these ETags.");
const IDEMPOTENCY_KEY = inHeader(
  "Idempotency-Key",
  text(1, 64, { pattern: "^[A-Za-z0-9_.:-]+$" }),
  "For at least 24 hours after a success, a request to the same URL with the same key and fields gets the first " +
    "response again and creates nothing. The same key with other fields is refused with 422.",
);
const onlyIf = (condition: unknown, statuses: Record<number, string>): Record<number, string> =>
  condition ? statuses : {};
const PAGING: Parameter[] = [
  inQuery("limit", integer(1, 100, { default: 20 }), "The most items that the page may hold."),
  inQuery("cursor", text(1, 200), "The `nextCursor` of the page before, sent with the same filters. Others get 400."),
];

function pathsOf(resource: Resource): [string, PathItem][] {
  const { name, path, description, actions, fields, filters, fixed, unique, etags, idempotencyKeys } = resource;
  const noun = name.toLowerCase();
  const etag = etags ? ETAG : {};
  const conditional = etags ? [IF_MATCH] : [];
  const ofAll = { 400: "Invalid", 401: "Unauthorized" };
  const ofCollection = { ...ofAll, ...onlyIf(isNested(resource), { 404: "NotFound" }) };
  const ofItem = { ...ofAll, 404: "NotFound", ...onlyIf(etags, { 412: "PreconditionFailed" }) };
  const ofChange = {
    ...ofItem,
    415: "UnsupportedMediaType",
    ...onlyIf(unique && unique !== fixed, { 409: "Conflict" }),
  };
  const operations: Record<Action, Omit<Operation, "operationId">> = {
    list: {
      summary: `List ${noun}s`,
      parameters: [
        ...PAGING,
        ...filters.map((field) => inQuery(field, withoutDefault(fields[field]!), `Only those with this \`${field}\`.`)),
      ],
      responses: { 200: gives(`A page of ${noun}s.`, ref(`${name}Page`)), ...responseRefs(ofCollection) },
    },
    create: {
      summary: `Create one ${noun}`,
      description,
      parameters: idempotencyKeys ? [IDEMPOTENCY_KEY] : [],
      requestBody: takes(ref(`${name}Input`)),
      responses: {
        201: gives(`The new ${noun}.`, ref(name), { headers: { Location: header("Where to read it."), ...etag } }),
        ...responseRefs({
          ...ofCollection,
          415: "UnsupportedMediaType",
          ...onlyIf(unique, { 409: "Conflict" }),
          ...onlyIf(idempotencyKeys, { 422: "KeyReused" }),
          ...onlyIf(name === "Enrolment", { 422: "UnknownStudent" }),
        }),
      },
    },
    get: {
      summary: `Read one ${noun}`,
      parameters: etags ? [IF_MATCH, IF_NONE_MATCH] : [],
      responses: {
        200: gives(`The ${noun}.`, ref(name), { headers: etag }),
        ...(etags && { 304: { description: "It has not changed.", headers: etag } }),
        ...responseRefs(ofItem),
      },
    },
    // RFC 9110, 9.3.4: the response to PUT has no validator, since what is stored is not exactly what was sent.
    replace: {
      summary: `Replace one ${noun}`,
      description: "Optional fields that are left out return to their defaults. This never creates an item.",
      parameters: conditional,
      requestBody: takes(ref(`${name}Input`)),
      responses: { 200: gives(`The ${noun} as replaced.`, ref(name)), ...responseRefs(ofChange) },
    },
    update: {
      summary: `Change one ${noun}`,
      description: "Sets the fields that are sent, and leaves the others as they are.",
      parameters: conditional,
      requestBody: takes(ref(`${name}Patch`)),
      responses: { 200: gives(`The ${noun} as changed.`, ref(name), { headers: etag }), ...responseRefs(ofChange) },
    },
    delete: {
      summary: `Delete one ${noun}`,
      description,
      parameters: conditional,
      responses: { 204: { description: "It is gone for good." }, ...responseRefs(ofItem) },
    },
  };
  const offered = (methods: Record<string, Action>): PathItem =>
    Object.fromEntries(
      Object.entries(methods)
        .filter(([, action]) => actions.includes(action))
        .map(([method, action]) => [method, { operationId: operationId(resource, action), ...operations[action] }]),
    );
  const parents = isNested(resource) ? [inPath("courseId", uuid)] : [];
  const id = idParameter(resource);
  return [
    [path, { parameters: parents, ...offered({ get: "list", post: "create" }) }],
    [
      `${path}/{${id}}`,
      {
        parameters: [...parents, inPath(id, uuid)],
        ...offered({ get: "get", put: "replace", patch: "update", delete: "delete" }),
      },
    ],
  ];
}

const failure = failing("Error");

export const document: Document = {
  openapi: "3.1.0",
  info: {
    title: "Online School API",
    version: "1.0.0",
    description: [
      "Courses, their lessons and announcements, and the students enrolled in them.",
      "A staff key reads and writes the whole school's records. Send ids exactly as they were given.",
      "Text is stored as it is sent, and its length is counted in code points.",
      "An optional field that was never set has its default, and a response may leave it out.",
      "Unknown fields in a request are ignored. Read-only fields are either ignored or refused with 400.",
      "A write is atomic, is visible at once, and changes nothing if it is refused.",
      "If a request has several errors, any one of them may be reported.",
      "Lists have a stable but unspecified order, and following `nextCursor` until it is null gives each item once.",
      "A page may hold fewer items than `limit`, or none.",
    ].join(" "),
  },
  servers: [{ url: "https://school.example/v1" }],
  security: [{ apiKey: [] }],
  paths: Object.fromEntries(resources.flatMap(pathsOf)),
  components: {
    schemas: {
      ...Object.fromEntries(resources.flatMap(schemasOf)),
      Error: object({ error: object({ code: { type: "string" }, message: { type: "string" } }, ["code", "message"]) }, [
        "error",
      ]),
    },
    responses: {
      Invalid: failure("A parameter or the body is not valid."),
      Unauthorized: failure("The API key is missing or wrong.", {
        headers: { "WWW-Authenticate": header("The challenge.") },
      }),
      NotFound: failure("The item, or the course in the path, does not exist."),
      Conflict: failure("Another item already has a value that must be unique."),
      PreconditionFailed: failure("The item's ETag does not meet the request's condition."),
      UnsupportedMediaType: failure("The body is not application/json."),
      KeyReused: failure("The Idempotency-Key was used before with other fields."),
      UnknownStudent: failure("No student has this `studentId`."),
    },
    securitySchemes: { apiKey: { type: "apiKey", in: "header", name: "X-API-Key" } },
  },
};
