import { everyOperation, type Api, type Content, type HttpOperation } from "../schema/openapi/api.js";
import { parametersIn, PLACES, type ParameterKeys } from "./parameters.js";
import { docComment } from "./types/comment.js";
import { memberName } from "./types/print.js";

/**
 * `paths`, `webhooks` and `operations`, laid out as openapi-fetch reads them. No definition's name begins in lower
 * case. Those of a second document end in `_2`.
 */
export function routeTypes(apis: Api[], keys: ParameterKeys): string[] {
  return apis.flatMap((api, index) => {
    const suffix = index === 0 ? "" : `_${index + 1}`;
    const routes = (name: string, operations: HttpOperation[]): string => {
      const items = new Map<string, string>();
      for (const { path, method, name } of operations) {
        const member = `    ${memberName(method.toLowerCase())}: operations${suffix}[${JSON.stringify(name)}];\n`;
        items.set(path, (items.get(path) ?? "") + member);
      }
      const members = [...items].map(([path, methods]) => `  ${JSON.stringify(path)}: {\n${methods}  };\n`);
      return `export interface ${name}${suffix} {\n${members.join("")}}\n`;
    };
    const operations = everyOperation(api).map((operation) => operationMember(operation, keys.get(operation)!));
    return [
      routes("paths", api.operations),
      ...(api.webhooks.length > 0 ? [routes("webhooks", api.webhooks)] : []),
      `export interface operations${suffix} {\n${operations.join("")}}\n`,
    ];
  });
}

function operationMember(operation: HttpOperation, keys: Map<string, string>): string {
  const { name, summary, description, deprecated, body, responses } = operation;
  const comment = [summary?.trim(), description?.trim(), deprecated && "@deprecated"].filter(Boolean).join("\n\n");
  const parameters = PLACES.map((place) => {
    const isRequired = parametersIn(operation, place).some(({ required }) => required);
    return `${place}${isRequired ? "" : "?"}: ${keys.get(place) ?? "never"}`;
  });
  const statuses = responses.map(({ status, description, content }) => {
    const headers = `headers: ${keys.get(status) ?? "{ [name: string]: unknown }"}`;
    const key = /^[1-5]\d\d$/.test(status) ? status : memberName(status);
    return `${docComment(description?.trim(), "      ")}      ${key}: { ${headers}; ${contentMember(content)} };\n`;
  });
  return `${docComment(comment, "  ")}  ${memberName(name)}: {
    parameters: { ${parameters.join("; ")} };
    requestBody${body?.required ? "" : "?"}: ${body ? `{ ${contentMember(body.content)} }` : "never"};
    responses: {\n${statuses.join("")}    };
  };\n`;
}

function contentMember(content: Content[]): string {
  const members = content.map(({ mediaType, schema }) => `${JSON.stringify(mediaType)}: ${schema ?? "unknown"}`);
  return members.length === 0 ? "content?: never" : `content: { ${members.join("; ")} }`;
}
