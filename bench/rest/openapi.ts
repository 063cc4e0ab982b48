// Shorthand for writing OpenAPI documents.
export type Schema = { [keyword: string]: unknown; properties?: Record<string, Schema>; required?: string[] };
export type Parameter = { name: string; in: string; schema: Schema; required?: boolean; [more: string]: unknown };
export type Operation = {
  operationId: string;
  summary: string;
  description?: string;
  security?: object[];
  parameters?: Parameter[];
  requestBody?: { required: true; content: Record<string, { schema: Schema }> };
  responses: Record<string, object>;
};
export const METHODS = ["get", "post", "put", "patch", "delete"] as const;
export type PathItem = { parameters?: Parameter[] } & { [method in (typeof METHODS)[number]]?: Operation };
export type Document = {
  openapi: string;
  info: { title: string; version: string; description: string };
  servers: [{ url: string }];
  security: object[];
  paths: Record<string, PathItem>;
  components: { schemas: Record<string, Schema>; responses: Record<string, object>; securitySchemes: object };
};

export const ref = (name: string): Schema => ({ $ref: `#/components/schemas/${name}` });
export const text = (minLength: number, maxLength: number, more?: Schema): Schema => ({
  type: "string",
  ...(minLength > 0 && { minLength }),
  maxLength,
  ...more,
});
export const integer = (minimum: number, maximum: number, more?: Schema): Schema => ({
  type: "integer",
  minimum,
  maximum,
  ...more,
});
export const choice = (...values: string[]): Schema => ({ type: "string", enum: values });
export const array = (items: Schema, more?: Schema): Schema => ({ type: "array", items, ...more });
export const object = (properties: Record<string, Schema>, required: string[] = [], more?: Schema): Schema => ({
  type: "object",
  ...(required.length > 0 && { required }),
  properties,
  ...more,
});

export const inPath = (name: string, schema: Schema): Parameter => ({ name, in: "path", required: true, schema });
export const inQuery = (name: string, schema: Schema, description?: string): Parameter => ({
  name,
  in: "query",
  description,
  schema,
});
export const inHeader = (name: string, schema: Schema, description: string): Parameter => ({
  name,
  in: "header",
  description,
  schema,
});

export const takes = (schema: Schema, type = "application/json"): Operation["requestBody"] => ({
  required: true,
  content: { [type]: { schema } },
});
export const gives = (description: string, schema: Schema, more?: object, type = "application/json"): object => ({
  description,
  content: { [type]: { schema } },
  ...more,
});
/** Gives the responses of a service whose errors all have one schema. */
export const failing =
  (name: string, type?: string) =>
  (description: string, more?: object): object =>
    gives(description, ref(name), more, type);
export const responseRefs = (names: Record<number, string>): Record<string, object> =>
  Object.fromEntries(
    Object.entries(names).map(([status, name]) => [status, { $ref: `#/components/responses/${name}` }]),
  );
export const RETRY_AFTER = {
  headers: { "Retry-After": { description: "Seconds to wait.", schema: { type: "integer" } } },
};
