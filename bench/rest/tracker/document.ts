// OpenAPI 3.1: UUIDs, closed schemas for input, cursors, problem+json with 422, Location, merge patches, ETags and idempotency keys.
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
  RETRY_AFTER,
  type Schema,
  takes,
  text,
} from "../openapi.js";

const uuid = { type: "string", format: "uuid" };
const time = { type: "string", format: "date-time" };
const closed = { additionalProperties: false };
const status = choice("todo", "doing", "done");
const orNull = (schema: Schema): Schema => ({ ...schema, type: [schema.type, "null"] });
const record = (fields: Record<string, Schema>, required: string[]): Schema =>
  object(
    { id: uuid, ...fields, createdAt: time, updatedAt: time },
    ["id", ...required, "createdAt", "updatedAt"],
    closed,
  );

const settings = { color: { type: "string", pattern: "^#[0-9a-f]{6}$" }, wipLimit: integer(1, 99) };
const project = {
  name: text(1, 60, { description: "Unique in the workspace.", examples: ["Roadmap"] }),
  description: text(0, 400),
  settings: object(settings, [], closed),
};
const task = {
  title: text(1, 200),
  status,
  notes: text(0, 2000),
  estimate: { type: "number", minimum: 0, maximum: 1000, description: "Hours." },
  dueDate: { type: "string", format: "date" },
};
const comment = { body: text(1, 1000), pinned: { type: "boolean" } };
const webhook = {
  label: text(1, 40),
  projectId: { ...uuid, description: "Report on this project only. It must exist." },
  events: array(choice("task.created", "task.updated", "task.deleted"), { minItems: 1, uniqueItems: true }),
  active: { type: "boolean" },
};
const secret = text(16, 64, { writeOnly: true });

const problem = failing("Problem", "application/problem+json");
const common = responseRefs({
  400: "Malformed",
  401: "Unauthorized",
  404: "NotFound",
  422: "Invalid",
  429: "RateLimited",
});
const withBody = { ...common, ...responseRefs({ 415: "UnsupportedMediaType" }) };
const stale = responseRefs({ 412: "PreconditionFailed" });
const nameTaken = { 409: problem("Another project has this name.") };
const ETag = { required: true, schema: { type: "string" } };
const Location = {
  required: true,
  description: "Where the new resource is.",
  schema: { type: "string", format: "uri-reference" },
};
const ifMatch = inHeader(
  "If-Match",
  { type: "string" },
  "The ETag last seen. The request fails if the resource has changed since.",
);
const idempotencyKey = inHeader(
  "Idempotency-Key",
  text(1, 64, { pattern: "^[A-Za-z0-9_-]+$" }),
  "Repeating a request with the same key and path returns the first response and creates nothing. The same key with another body is refused with 422.",
);
const current = (name: string) => ({ 200: gives(`The ${name.toLowerCase()}.`, ref(name), { headers: { ETag } }) });

const list = (name: string, ...filters: Parameter[]): Operation => ({
  operationId: `${name.toLowerCase()}s.list`,
  summary: `List ${name.toLowerCase()}s`,
  parameters: [
    inQuery("cursor", { type: "string" }, "The nextCursor of the page before."),
    inQuery("pageSize", integer(1, 100, { default: 25 })),
    ...filters,
  ],
  responses: {
    ...common,
    200: gives(
      "A page.",
      object(
        { items: array(ref(name)), nextCursor: { type: ["string", "null"], description: "Null on the last page." } },
        ["items", "nextCursor"],
      ),
    ),
  },
});
const create = (name: string, more?: object): Operation => ({
  operationId: `${name.toLowerCase()}s.create`,
  summary: `Create a ${name.toLowerCase()}`,
  parameters: [idempotencyKey],
  requestBody: takes(ref(`${name}Input`)),
  responses: { ...withBody, 201: gives("Created.", ref(name), { headers: { Location, ETag } }), ...more },
});
const item = (name: string, more?: object): Record<"get" | "patch" | "delete", Operation> => {
  const noun = name.toLowerCase();
  return {
    get: { operationId: `${noun}s.get`, summary: `Get a ${noun}`, responses: { ...common, ...current(name) } },
    patch: {
      operationId: `${noun}s.patch`,
      summary: `Update a ${noun} by JSON Merge Patch`,
      parameters: [ifMatch],
      requestBody: takes(ref(`${name}Patch`), "application/merge-patch+json"),
      responses: { ...withBody, ...stale, ...current(name), ...more },
    },
    delete: {
      operationId: `${noun}s.delete`,
      summary: `Delete a ${noun}, with all that belongs to it`,
      parameters: [ifMatch],
      responses: { ...common, ...stale, 204: { description: "Deleted." } },
    },
  };
};
const ids = (...names: string[]): Parameter[] => names.map((name) => inPath(name, uuid));

export const document: Document = {
  openapi: "3.1.0",
  info: { title: "Task tracker", version: "2.0.0", description: "Errors follow RFC 9457, and patches RFC 7396." },
  servers: [{ url: "https://tracker.example/v2" }],
  security: [{ apiKey: [] }],
  paths: {
    "/workspace": {
      get: {
        operationId: "workspace.get",
        summary: "Get the workspace that the key belongs to",
        responses: {
          ...responseRefs({ 401: "Unauthorized", 429: "RateLimited" }),
          200: gives("The workspace.", ref("Workspace")),
        },
      },
    },
    "/projects": { get: list("Project"), post: create("Project", nameTaken) },
    "/projects/{projectId}": { parameters: ids("projectId"), ...item("Project", nameTaken) },
    "/projects/{projectId}/tasks": {
      parameters: ids("projectId"),
      get: list("Task", inQuery("status", array(status), "Only tasks with one of these statuses.")),
      post: create("Task"),
    },
    "/projects/{projectId}/tasks/{taskId}": {
      parameters: ids("projectId", "taskId"),
      ...item("Task"),
      put: {
        operationId: "tasks.replace",
        summary: "Replace a task",
        description: "A field that is left out is removed, or returns to its default.",
        parameters: [ifMatch],
        requestBody: takes(ref("TaskInput")),
        responses: { ...withBody, ...stale, ...current("Task"), 428: problem("This workspace requires If-Match.") },
      },
    },
    "/projects/{projectId}/tasks/{taskId}/comments": {
      parameters: ids("projectId", "taskId"),
      get: list("Comment"),
      post: create("Comment"),
    },
    "/projects/{projectId}/tasks/{taskId}/comments/{commentId}": {
      parameters: ids("projectId", "taskId", "commentId"),
      ...item("Comment"),
    },
    "/webhooks": { get: list("Webhook", inQuery("active", { type: "boolean" })), post: create("Webhook") },
    "/webhooks/{webhookId}": { parameters: ids("webhookId"), ...item("Webhook") },
  },
  components: {
    securitySchemes: { apiKey: { type: "apiKey", in: "header", name: "X-API-Key" } },
    responses: {
      Malformed: problem("The request cannot be parsed."),
      Unauthorized: problem("The API key is missing or wrong."),
      NotFound: problem("The resource, or one that it belongs to, does not exist."),
      PreconditionFailed: problem("If-Match does not match."),
      UnsupportedMediaType: problem("The body has the wrong media type."),
      Invalid: problem(
        "A value is invalid, a cursor or project is unknown, or an idempotency key was reused with another body.",
      ),
      RateLimited: problem("Too many requests.", RETRY_AFTER),
    },
    schemas: {
      Workspace: object({ name: { type: "string" }, projectCount: { type: "integer" } }, ["name", "projectCount"]),
      Project: record(project, ["name"]),
      ProjectInput: object(project, ["name"], closed),
      ProjectPatch: object(
        {
          name: project.name,
          description: orNull(project.description),
          settings: orNull(object({ color: orNull(settings.color), wipLimit: orNull(settings.wipLimit) }, [], closed)),
        },
        [],
        closed,
      ),
      Task: record({ projectId: uuid, ...task }, ["projectId", "title", "status"]),
      TaskInput: object({ ...task, status: { ...status, default: "todo" } }, ["title"], closed),
      TaskPatch: object(
        { ...task, notes: orNull(task.notes), estimate: orNull(task.estimate), dueDate: orNull(task.dueDate) },
        [],
        closed,
      ),
      Comment: record({ taskId: uuid, ...comment }, ["taskId", "body", "pinned"]),
      CommentInput: object({ ...comment, pinned: { type: "boolean", default: false } }, ["body"], closed),
      CommentPatch: object(comment, [], closed),
      Webhook: record(
        { ...webhook, projectId: { ...uuid, description: "The project, which may since have been deleted." } },
        ["label", "events", "active"],
      ),
      WebhookInput: object(
        { ...webhook, active: { type: "boolean", default: true }, secret },
        ["label", "events", "secret"],
        closed,
      ),
      WebhookPatch: object({ ...webhook, projectId: orNull(webhook.projectId), secret }, [], closed),
      Problem: object(
        {
          type: { type: "string", format: "uri-reference" },
          title: { type: "string" },
          status: { type: "integer" },
          detail: { type: "string" },
        },
        ["title", "status"],
      ),
    },
  },
};
