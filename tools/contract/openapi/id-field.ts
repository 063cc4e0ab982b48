import type { Path } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import type { HttpParameter } from "../../schema/openapi/api.js";
import type { Resource } from "./route.js";
import type { Shapes } from "./shape.js";
import { isIdName, snake } from "./words.js";

const NAMES = ["slug", "username", "login", "handle", "key", "name"];

const KEYS = /^(key|ref|reference|code|number|no|slug|handle|name|sid|gid|identifier)$/;

function parameterOf(resource: Resource): HttpParameter | undefined {
  return resource.routes.flatMap(({ variables, operation }) => {
    const variable = variables.find((it) => it.resource === resource);
    return operation.parameters.filter((it) => it.in === "path" && it.name === variable?.name);
  })[0];
}

/** The fields that a variable such as `{org}` may stand for, which is an id in some services and a name in others. */
function meaningsOf(shapes: Shapes, resource: Resource, ids: string[]): string[] {
  const { routes, fields } = resource;
  const parameter = parameterOf(resource);
  const words = snake(parameter?.description ?? "").split("_");
  if (words.some(isIdName)) return ids;
  const said = NAMES.filter((name) => words.includes(name));
  const isText = shapes.of(shapes.named(parameter?.schema)).type === "string";
  if (said.length === 0 && !(isText && shapes.of(fields.id).type === "integer")) return ids;
  const sent = routes.flatMap((route) => (route.role === "create" ? Object.keys(route.sent).map(snake) : []));
  return [...[...said, ...NAMES].filter((name) => sent.includes(name)), ...said];
}

/** Where an item shows the value of another variable of its path: in a field of that name, or as that field's own name. */
export function placeOfVariable(shapes: Shapes, item: Schema | undefined, variable: string): Path | undefined {
  const field = shapes.fieldsOf(item)[variable];
  if (shapes.of(field).type === "string") return [variable];
  const name = NAMES.find((it) => shapes.fieldsOf(field)[it]);
  return name === undefined ? undefined : [variable, name];
}

/** The one of `fields` that a resource's variable stands for. A wrong guess would name someone else's item. */
export function idFieldOf(shapes: Shapes, resource: Resource, fields: Record<string, Schema>): string | undefined {
  const { variable = "id", noun } = resource;
  const name = snake(variable);
  const own = name.startsWith(`${noun}_`) ? name.slice(noun.length + 1) : name;
  const last = name.split("_").at(-1) ?? "";
  const ids = [last, "id", `${noun}_id`, "uid", "uuid"];
  const meanings = isIdName(name) ? ids : name === noun ? meaningsOf(shapes, resource, ids) : [];
  const wanted = [name, own, ...meanings, ...(own === "index" ? ["number"] : []), last];
  // `{uid_or_key}` takes either.
  const choices = name.includes("_or_") ? name.split("_or_").filter(isIdName) : [];
  const [named] = [...choices, ...wanted].flatMap((each) => Object.keys(fields).filter((key) => snake(key) === each));
  // Failing that, it is the one field such as `reference` that has the variable's own pattern.
  const { pattern } = shapes.of(shapes.named(parameterOf(resource)?.schema));
  const alike = Object.keys(fields).filter(
    (key) => pattern && KEYS.test(snake(key).replace(`${noun}_`, "")) && shapes.of(fields[key]).pattern === pattern,
  );
  return named ?? (alike.length === 1 ? alike[0] : undefined);
}
