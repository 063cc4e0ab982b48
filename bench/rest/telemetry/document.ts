// Swagger 2.0, as a gRPC gateway serves it: int64 ids as text, resource names, page tokens, update masks, 200 for every
// success, a default response, and two keys that are needed together.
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
  METHODS,
  object,
  type Operation,
  type Parameter,
  ref,
  type Schema,
  takes,
  text,
} from "../openapi.js";

const int64 = { type: "string", format: "int64", pattern: "^[0-9]{1,19}$" };
const time = { type: "string", format: "date-time", readOnly: true };
const double = (minimum: number, maximum: number): Schema => ({ type: "number", format: "double", minimum, maximum });
const flag = { type: "boolean" };
const state = choice("PROVISIONING", "ACTIVE", "SUSPENDED");
const quantity = choice("TEMPERATURE", "HUMIDITY", "PRESSURE", "VOLTAGE");

export interface ResourceType {
  schema: string;
  /** The field and path parameter that hold the id. A singleton has none. */
  id?: string;
  fields: Record<string, Schema>;
  required: string[];
  defaults: Record<string, unknown>;
}

export const TYPES = {
  fleets: {
    schema: "Fleet",
    id: "fleetId",
    fields: {
      displayName: text(1, 63, { example: "Cold chain north" }),
      description: text(0, 512),
      timeZone: text(1, 40, { description: "Shown beside readings. If it is not set, the service may choose one." }),
    },
    required: ["displayName"],
    defaults: {},
  },
  devices: {
    schema: "Device",
    id: "deviceId",
    fields: {
      serialNumber: { type: "string", pattern: "^[A-Z0-9]{6,16}$", description: "Unique within the fleet." },
      displayName: text(0, 63),
      state,
      location: ref("LatLng"),
      labels: { type: "object", maxProperties: 8, additionalProperties: text(0, 63) },
    },
    required: ["serialNumber"],
    defaults: { state: "PROVISIONING" },
  },
  sensors: {
    schema: "Sensor",
    id: "sensorId",
    fields: { quantity, unit: text(1, 12), samplePeriodSeconds: integer(1, 86_400, { format: "int32" }) },
    required: ["quantity"],
    defaults: { samplePeriodSeconds: 60 },
  },
  alertPolicies: {
    schema: "AlertPolicy",
    id: "alertPolicyId",
    fields: {
      displayName: text(1, 63),
      quantity,
      threshold: double(-100_000, 100_000),
      enabled: flag,
      recipients: array(text(0, 254, { format: "email" }), { maxItems: 4 }),
    },
    required: ["displayName", "quantity", "threshold"],
    defaults: { enabled: true },
  },
  settings: {
    schema: "FleetSettings",
    fields: { retentionDays: integer(1, 3650, { format: "int32" }), autoUpdate: flag },
    required: ["retentionDays", "autoUpdate"],
    defaults: {},
  },
} satisfies Record<string, ResourceType>;
export type Collection = keyof typeof TYPES;

function resource({ id, fields, required, defaults }: ResourceType, outputs?: Record<string, Schema>): Schema {
  const inputs = Object.entries(fields).map(([field, schema]) => [
    field,
    field in defaults ? { ...schema, default: defaults[field] } : schema,
  ]);
  return object(
    {
      name: { type: "string", readOnly: true, description: "Output only. The resource's path, without /v1/." },
      ...(id && { [id]: { ...int64, readOnly: true } }),
      ...Object.fromEntries(inputs),
      ...outputs,
      createTime: time,
      updateTime: time,
    },
    required,
  );
}

const failure = failing("ErrorResponse");
const etag = { headers: { ETag: { description: "Changes whenever the resource does.", schema: { type: "string" } } } };
const ok = (name: string, more?: object) => ({ 200: gives("A successful response.", ref(name), more) });
const ifMatch = inHeader("If-Match", { type: "string" }, "Fail with 412 unless the resource has this ETag.");
const stale = { 412: failure("ABORTED: the ETag is not the current one.") };
const serialTaken = { 409: failure("ALREADY_EXISTS: the fleet has a device with this serial number.") };
const ids = (...names: string[]): Parameter[] => names.map((name) => inPath(name, int64));

const rpc = (
  method: string,
  summary: string,
  responses: Operation["responses"],
  parameters?: Parameter[],
  body?: string,
): Operation => ({
  operationId: `Telemetry_${method}`,
  summary,
  parameters,
  ...(body && { requestBody: takes(ref(body)) }),
  responses: {
    400: failure("INVALID_ARGUMENT: a value or a page token is invalid."),
    401: failure("UNAUTHENTICATED: a key is missing or wrong."),
    404: failure("NOT_FOUND: the resource or its parent does not exist."),
    ...responses,
    default: failure("An unexpected error response."),
  },
});

function list(method: string, collection: Collection, ...filters: Parameter[]): Operation {
  const page = object({
    [collection]: array(ref(TYPES[collection].schema)),
    nextPageToken: { type: "string", description: "Empty if there are no more pages. No other sign marks the end." },
  });
  return rpc(method, `Lists ${collection}, in no particular order.`, { 200: gives("A successful response.", page) }, [
    inQuery("pageSize", integer(1, 200, { format: "int32", default: 20 }), "The service may return fewer."),
    inQuery("pageToken", { type: "string" }, "The nextPageToken of the call before. Repeat that call's filters."),
    ...filters,
  ]);
}

function updateMask(collection: Collection): Parameter {
  const field = `(${Object.keys(TYPES[collection].fields).join("|")})`;
  return inQuery(
    "updateMask",
    { type: "string", pattern: `^${field}(,${field})*$` },
    "The fields to replace, each as a whole; by default, those in the body. Others in the body are ignored. " +
      "A field in the mask but not in the body is reset, which fails with 400 if the resource requires it.",
  );
}

/** The API in the form that the router reads. */
export const routes: Document = {
  openapi: "3.0.0",
  info: {
    title: "Device telemetry API",
    version: "v1",
    description: "Output-only and unknown fields in a request are ignored.",
  },
  servers: [{ url: "https://telemetry.example/v1" }],
  security: [{ ClientId: [], ClientSecret: [] }],
  paths: {
    "/fleets": {
      get: list("ListFleets", "fleets"),
      post: rpc("CreateFleet", "Creates a fleet.", ok("Fleet"), undefined, "Fleet"),
    },
    "/fleets/{fleetId}": {
      parameters: ids("fleetId"),
      get: rpc("GetFleet", "Gets a fleet.", ok("Fleet")),
      patch: rpc("UpdateFleet", "Updates a fleet.", ok("Fleet"), [updateMask("fleets")], "FleetUpdate"),
      delete: rpc(
        "DeleteFleet",
        "Deletes a fleet and its settings.",
        { ...ok("Empty"), 409: failure("The fleet has devices, and force is not set.") },
        [inQuery("force", { ...flag, default: false }, "Delete the fleet's devices too.")],
      ),
    },
    "/fleets/{fleetId}/settings": {
      parameters: ids("fleetId"),
      get: rpc(
        "GetSettings",
        "Gets a fleet's settings, which exist as long as it does.",
        { ...ok("FleetSettings", etag), 304: { description: "The settings still have this ETag." } },
        [inHeader("If-None-Match", { type: "string" }, "The ETag of a cached copy.")],
      ),
      put: rpc(
        "ReplaceSettings",
        "Replaces a fleet's settings.",
        { ...ok("FleetSettings", etag), ...stale },
        [ifMatch],
        "FleetSettings",
      ),
    },
    "/fleets/{fleetId}/devices": {
      parameters: ids("fleetId"),
      get: list("ListDevices", "devices", inQuery("state", state, "Only devices in this state.")),
      post: rpc("CreateDevice", "Registers a device.", { ...ok("Device", etag), ...serialTaken }, undefined, "Device"),
    },
    "/fleets/{fleetId}/devices/{deviceId}": {
      parameters: ids("fleetId", "deviceId"),
      get: rpc("GetDevice", "Gets a device.", ok("Device", etag)),
      patch: rpc(
        "UpdateDevice",
        "Updates a device.",
        { ...ok("Device", etag), ...serialTaken, ...stale },
        [updateMask("devices"), ifMatch],
        "DeviceUpdate",
      ),
      delete: rpc("DeleteDevice", "Deletes a device and its sensors.", { ...ok("Empty"), ...stale }, [ifMatch]),
    },
    "/fleets/{fleetId}/devices/{deviceId}:reboot": {
      parameters: ids("fleetId", "deviceId"),
      post: rpc("RebootDevice", "Reboots a device, and sets its lastRebootTime.", ok("Device", etag)),
    },
    "/fleets/{fleetId}/devices/{deviceId}/sensors": {
      parameters: ids("fleetId", "deviceId"),
      get: list("ListSensors", "sensors"),
      post: rpc(
        "CreateSensor",
        "Adds a sensor to a device.",
        { ...ok("Sensor"), 403: failure("PERMISSION_DENIED: the plan allows this device no more sensors.") },
        [
          inHeader(
            "Idempotency-Key",
            { type: "string", format: "uuid" },
            "For a day, a repeat for the same device gets the first response and adds nothing. With another body it fails with 400.",
          ),
        ],
        "Sensor",
      ),
    },
    "/fleets/{fleetId}/devices/{deviceId}/sensors/{sensorId}": {
      parameters: ids("fleetId", "deviceId", "sensorId"),
      get: rpc("GetSensor", "Gets a sensor.", ok("Sensor")),
      put: rpc("ReplaceSensor", "Replaces a sensor. Fields left out are reset.", ok("Sensor"), undefined, "Sensor"),
      delete: rpc("DeleteSensor", "Deletes a sensor.", ok("Empty")),
    },
    "/alertPolicies": {
      get: list("ListAlertPolicies", "alertPolicies", inQuery("quantity", quantity), inQuery("enabled", flag)),
      post: rpc("CreateAlertPolicy", "Creates an alert policy.", ok("AlertPolicy"), undefined, "AlertPolicy"),
    },
    "/alertPolicies/{alertPolicyId}": {
      parameters: ids("alertPolicyId"),
      get: rpc("GetAlertPolicy", "Gets an alert policy.", ok("AlertPolicy")),
      patch: rpc(
        "UpdateAlertPolicy",
        "Updates an alert policy.",
        ok("AlertPolicy"),
        [updateMask("alertPolicies")],
        "AlertPolicyUpdate",
      ),
      delete: rpc("DeleteAlertPolicy", "Deletes an alert policy.", ok("Empty")),
    },
  },
  components: {
    securitySchemes: {
      ClientId: { type: "apiKey", in: "header", name: "X-Client-Id" },
      ClientSecret: { type: "apiKey", in: "header", name: "X-Client-Secret" },
    },
    responses: {},
    schemas: {
      Fleet: resource(TYPES.fleets),
      FleetUpdate: object(TYPES.fleets.fields),
      FleetSettings: resource(TYPES.settings),
      Device: resource(TYPES.devices, { lastRebootTime: time }),
      DeviceUpdate: object(TYPES.devices.fields),
      LatLng: object({ latitude: double(-90, 90), longitude: double(-180, 180) }, ["latitude", "longitude"], {
        additionalProperties: false,
      }),
      Sensor: resource(TYPES.sensors),
      AlertPolicy: resource(TYPES.alertPolicies),
      AlertPolicyUpdate: object(TYPES.alertPolicies.fields),
      Empty: object({}),
      ErrorResponse: object(
        {
          error: object({ code: { type: "integer" }, status: { type: "string" }, message: { type: "string" } }, [
            "code",
            "status",
            "message",
          ]),
        },
        ["error"],
      ),
    },
  },
};

type Content = Record<string, { schema: Schema }>;
type Response = { description: string; content?: Content; headers?: Record<string, { schema: Schema }> };

const mapValues = <From>(from: Record<string, From>, change: (value: From) => unknown): object =>
  Object.fromEntries(Object.entries(from).map(([key, value]) => [key, change(value)]));
const flatten = ({ schema, ...rest }: { schema: Schema }): object => ({ ...schema, ...rest });
const schemaOf = (content?: Content): Schema | undefined => content?.["application/json"]?.schema;

const swaggerOperation = ({ parameters = [], requestBody, responses, ...rest }: Operation): object => ({
  ...rest,
  parameters: [
    ...parameters.map(flatten),
    ...(requestBody ? [{ name: "body", in: "body", required: true, schema: schemaOf(requestBody.content) }] : []),
  ],
  responses: mapValues(responses as Record<string, Response>, ({ description, content, headers }) => ({
    description,
    schema: schemaOf(content),
    headers: headers && mapValues(headers, flatten),
  })),
});

const swagger = {
  swagger: "2.0",
  info: routes.info,
  host: "telemetry.example",
  basePath: "/v1",
  schemes: ["https"],
  consumes: ["application/json"],
  produces: ["application/json"],
  securityDefinitions: routes.components.securitySchemes,
  security: routes.security,
  paths: mapValues(routes.paths, (item) => ({
    parameters: item.parameters?.map(flatten),
    ...Object.fromEntries(METHODS.map((method) => [method, item[method] && swaggerOperation(item[method])])),
  })),
  definitions: routes.components.schemas,
};

/** What the service publishes. It is Swagger despite its type, which is safe while the benchmark only writes it out. */
export const document: Document = JSON.parse(
  JSON.stringify(swagger).replaceAll("#/components/schemas/", "#/definitions/"),
);
