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

export type Resource = "Owner" | "Pet" | "Vaccination" | "Appointment" | "StaffMember";
/** The resources that have an ETag, and so take If-Match and If-None-Match. */
export const TAGGED: Resource[] = ["Owner", "Appointment", "StaffMember"];
/** The resources whose create takes an Idempotency-Key. */
export const KEYED: Resource[] = ["Owner", "Appointment"];
const PROBLEM_JSON = "application/problem+json";
const MERGE_PATCH = "application/merge-patch+json";
export const PER_PAGE = 20;

const id = integer(1, 2_147_483_647, { format: "int32" });
const date: Schema = { type: "string", format: "date" };
const instant: Schema = { type: "string", format: "date-time" };
const email = text(0, 254, { format: "email" });
const phone = text(7, 16, { pattern: "^\\+[0-9]{6,15}$", examples: ["+15555550100"] });
const pin = text(4, 8, { pattern: "^[0-9]{4,8}$", writeOnly: true });
const species = choice("dog", "cat", "rabbit", "bird", "reptile", "other");
const vaccine = choice("rabies", "distemper", "parvovirus", "leptospirosis", "myxomatosis", "other");
const status = choice("booked", "arrived", "completed", "cancelled");
const role = choice("vet", "nurse", "receptionist");
const CLOSED: Schema = { additionalProperties: false };

/** Adds the members that the server assigns: the id, the parent's id if there is one, and the timestamps. */
function record(properties: Record<string, Schema>, required: string[], parent?: string): Schema {
  const assigned = { id, ...(parent && { [parent]: id }), created_at: instant, updated_at: instant };
  const readOnly = Object.entries(assigned).map(([name, schema]) => [name, { ...schema, readOnly: true }] as const);
  return object({ ...Object.fromEntries(readOnly), ...properties }, [...Object.keys(assigned), ...required], CLOSED);
}

/** The schema of a merge patch: nothing is required, and null removes an optional member that has no default. */
function patchOf({ properties = {}, required = [] }: Schema): Schema {
  const members = Object.entries(properties).map(([name, { default: fallback, ...schema }]) => {
    const member: Schema = schema.properties ? patchOf(schema) : schema;
    const removable = !required.includes(name) && fallback === undefined;
    return [name, removable ? { ...member, type: [member.type, "null"] } : member] as const;
  });
  return object(Object.fromEntries(members), [], CLOSED);
}

export const records: Record<Resource, Schema> = {
  Owner: record(
    {
      name: text(1, 100),
      email,
      phone,
      address: object({ street: text(1, 120), city: text(1, 60), postcode: text(1, 12) }, [], CLOSED),
      reminders: { ...choice("email", "sms", "none"), default: "email" },
      portal_pin: { ...pin, description: "Signs the owner in to the client portal." },
    },
    ["name", "email"],
  ),
  Pet: record(
    {
      name: text(1, 60),
      species,
      breed: text(1, 60),
      born_on: date,
      weight_kg: { type: "number", minimum: 0.01, maximum: 1500 },
      neutered: { type: "boolean", default: false },
      allergies: array(text(1, 40), { maxItems: 10, uniqueItems: true }),
    },
    ["name", "species"],
    "owner_id",
  ),
  Vaccination: record(
    {
      vaccine,
      given_on: date,
      batch: text(1, 24),
      valid_months: integer(1, 36, { default: 12 }),
      notes: text(0, 1000),
    },
    ["vaccine", "given_on"],
    "pet_id",
  ),
  Appointment: record(
    {
      pet_id: { ...id, description: "The id of an existing pet. Any other value is refused with 422." },
      staff_id: { ...id, description: "The id of an existing staff member. Any other value is refused with 422." },
      starts_at: { ...instant, description: "May be in the past, and may overlap other appointments." },
      duration_minutes: integer(5, 240, { default: 30 }),
      status,
      reason: text(1, 200),
    },
    ["pet_id", "starts_at", "status", "reason"],
  ),
  StaffMember: record(
    {
      name: text(1, 80),
      role,
      email,
      phone,
      active: { type: "boolean", default: true },
      door_pin: { ...pin, description: "Opens the dispensary." },
    },
    ["name", "role"],
  ),
};

const header = (description: string): object => ({ description, required: true, schema: { type: "string" } });
const ETAG = { ETag: header("A strong validator, which changes whenever the record does.") };
const ifMatch = inHeader("If-Match", { type: "string" }, "Write only if the record still has one of these ETags.");
const ifNoneMatch = inHeader("If-None-Match", { type: "string" }, "Answer 304 if the record has one of these ETags.");
const idempotencyKey = inHeader(
  "Idempotency-Key",
  text(1, 64, { pattern: "^[A-Za-z0-9_.:-]+$" }),
  "For 24 hours, a repeat with the same key and body creates nothing and gets the first response again. " +
    "The same key with another body is refused with 422. A refused request does not use up its key.",
);
const paging: Parameter[] = [
  inQuery("page", integer(1, 1_000_000, { default: 1 }), "A page past the last is empty."),
  inQuery("per_page", integer(1, 100, { default: PER_PAGE }), "The server may use smaller pages: see meta.per_page."),
];

const ERRORS = { 401: "Unauthorized", 422: "Invalid" };
const PATH_ERRORS = { 400: "Malformed", 404: "NotFound" };
const BODY_ERRORS = { 400: "Malformed", 415: "UnsupportedMediaType" };
const envelope = (data: Schema, meta = "RecordMeta"): Schema => object({ data, meta: ref(meta) }, ["data", "meta"]);
const problem = failing("Problem", PROBLEM_JSON);

type Collection = [
  resource: Resource,
  path: string,
  idName: string,
  filters: Record<string, Schema>,
  updates: ("put" | "patch")[],
  deleteDescription?: string,
];

function pathsOf([resource, path, idName, filters, updates, deleteDescription]: Collection): Record<string, PathItem> {
  const noun = resource.replace(/\B[A-Z]/g, " $&").toLowerCase();
  const parents = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => inPath(name!, id));
  const tagged = TAGGED.includes(resource);
  const keyed = KEYED.includes(resource);
  const etag = tagged ? ETAG : {};
  const listErrors = parents.length > 0 ? { ...ERRORS, ...PATH_ERRORS } : ERRORS;
  const writeErrors = { ...responseRefs({ ...ERRORS, ...PATH_ERRORS }), ...(tagged && responseRefs({ 412: "Stale" })) };
  const conditional = tagged ? { parameters: [ifMatch] } : {};
  const one = (description: string, headers?: object): object =>
    gives(description, envelope(ref(resource)), { headers });
  const page = envelope(array(ref(resource)), "PageMeta");
  const writes: Record<"put" | "patch", Operation> = {
    put: {
      operationId: `replace${resource}`,
      summary: `Replace the ${noun}`,
      description:
        "Optional members that are left out are removed, or return to their default. Never creates a record.",
      ...conditional,
      requestBody: takes(ref(resource)),
      // RFC 9110, 9.3.4: no validator in the response to a PUT whose content was not stored as it came.
      responses: { 200: one(`The ${noun} as saved.`), ...writeErrors, ...responseRefs(BODY_ERRORS) },
    },
    patch: {
      operationId: `update${resource}`,
      summary: `Update the ${noun}`,
      description: "A JSON merge patch (RFC 7396). It is applied atomically, to the record as it then stands.",
      ...conditional,
      requestBody: takes(ref(`${resource}Patch`), MERGE_PATCH),
      responses: { 200: one(`The ${noun} as saved.`, etag), ...writeErrors, ...responseRefs(BODY_ERRORS) },
    },
  };
  return {
    [path]: {
      parameters: parents,
      get: {
        operationId: `list${resource}s`,
        summary: `List ${noun}s`,
        description: "The order is unspecified but stable. A record must match every filter that is given.",
        parameters: [
          ...paging,
          ...Object.entries(filters).map(([name, schema]) =>
            inQuery(name, schema, `Only those with exactly this ${name}.`),
          ),
        ],
        responses: { 200: gives(`A page of ${noun}s.`, page), ...responseRefs(listErrors) },
      },
      post: {
        operationId: `create${resource}`,
        summary: `Create a new ${noun}`,
        ...(keyed && { parameters: [idempotencyKey] }),
        requestBody: takes(ref(resource)),
        responses: {
          201: one(`The new ${noun}.`, { Location: header("The path of the new record."), ...etag }),
          ...responseRefs({ ...listErrors, ...BODY_ERRORS }),
          ...(keyed && responseRefs({ 409: "KeyInUse" })),
        },
      },
    },
    [`${path}/{${idName}}`]: {
      parameters: [...parents, inPath(idName, id)],
      get: {
        operationId: `get${resource}`,
        summary: `Read the ${noun}`,
        ...(tagged && { parameters: [ifNoneMatch] }),
        responses: {
          200: one(`The ${noun}.`, etag),
          ...(tagged && { 304: { description: "The record has not changed.", headers: ETAG } }),
          ...responseRefs({ ...ERRORS, ...PATH_ERRORS }),
        },
      },
      ...Object.fromEntries(updates.map((method) => [method, writes[method]])),
      delete: {
        operationId: `delete${resource}`,
        summary: `Delete the ${noun}`,
        description: deleteDescription,
        ...conditional,
        responses: {
          204: { description: "Deleted." },
          ...writeErrors,
          ...(resource === "StaffMember" && responseRefs({ 409: "HasAppointments" })),
        },
      },
    },
  };
}

const PETS = "/owners/{owner_id}/pets";
export const collections: Collection[] = [
  ["Owner", "/owners", "owner_id", { email }, ["patch"], "Also deletes the owner's pets, and all that goes with them."],
  ["Pet", PETS, "pet_id", { species }, ["put", "patch"], "Also deletes the pet's vaccinations and appointments."],
  ["Vaccination", `${PETS}/{pet_id}/vaccinations`, "vaccination_id", { vaccine }, ["put"]],
  ["Appointment", "/appointments", "appointment_id", { pet_id: id, status }, ["patch"]],
  ["StaffMember", "/staff", "staff_id", { role }, ["put"], "Refused while an appointment names the staff member."],
];

export const document: Document = {
  openapi: "3.1.0",
  info: {
    title: "Veterinary Clinic API",
    version: "1.0.0",
    description:
      "Owners, their pets, vaccinations, appointments and staff. A token gives access to all of the clinic's records. " +
      "Read-only members of a request are ignored. A member that has its default value may be left out of a response. " +
      "A refused request changes nothing; if there are several reasons to refuse it, any of them may be reported.",
  },
  servers: [{ url: "http://localhost/v1" }],
  security: [{ bearer: [] }],
  paths: {
    "/health": {
      get: {
        operationId: "getHealth",
        summary: "Check that the service is up",
        security: [],
        responses: { 200: gives("It is up.", envelope(object({ status: choice("ok") }, ["status"]))) },
      },
    },
    ...Object.fromEntries(collections.flatMap((collection) => Object.entries(pathsOf(collection)))),
  },
  components: {
    schemas: {
      ...records,
      OwnerPatch: patchOf(records.Owner),
      PetPatch: patchOf(records.Pet),
      AppointmentPatch: patchOf(records.Appointment),
      RecordMeta: object({ self: { type: "string", format: "uri-reference" } }, ["self"]),
      PageMeta: object(
        {
          page: integer(1, 1_000_000),
          per_page: integer(1, 100, { description: "The page size in use, which is at most the size asked for." }),
          total: { type: "integer", minimum: 0, description: "The records that match the filters, over all pages." },
        },
        ["page", "per_page", "total"],
      ),
      Problem: object(
        {
          type: { type: "string", format: "uri-reference" },
          title: { type: "string" },
          status: integer(400, 599),
          detail: { type: "string" },
        },
        ["type", "title", "status", "detail"],
        { description: "Problem details (RFC 9457)." },
      ),
    },
    responses: {
      Malformed: problem("The path or the body cannot be decoded."),
      Unauthorized: problem("The token is missing or not valid.", {
        headers: { "WWW-Authenticate": header("The challenge.") },
      }),
      NotFound: problem("The record does not exist, or not under the parents in the path."),
      KeyInUse: problem("A request with this Idempotency-Key is still in progress. Try again."),
      HasAppointments: problem("An appointment names this staff member."),
      Stale: problem("If-Match does not hold the record's current ETag."),
      UnsupportedMediaType: problem("The body is not of the declared media type."),
      Invalid: problem("A parameter or the body is not valid."),
    },
    securitySchemes: { bearer: { type: "http", scheme: "bearer" } },
  },
};
