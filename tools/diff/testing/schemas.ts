export const STRING = { type: "string" };
export const INTEGER = { type: "integer" };
export const CLOSED = { additionalProperties: false };

export const ref = (name: string) => ({ $ref: `#/$defs/${name}` });

export const object = (properties: object, required: string[] = [], rest: object = {}) => ({
  type: "object",
  properties,
  required,
  ...rest,
});

export const tagged = (type: string, properties: object = {}, required: string[] = []) =>
  object({ type: { const: type }, ...properties }, ["type", ...required]);

export const tree = (name: string, value: object) => ({
  ...ref(name),
  $defs: { [name]: object({ value, children: { type: "array", items: ref(name) } }, ["value"]) },
});
