import type { AnyReference } from "../../model/model.js";
import type { BuiltDocument } from "../built.js";
import { isReply, isRequest } from "./message.js";
import { inferredReference } from "./reference.js";
import type { Service } from "./route.js";
import { inferService } from "./service.js";

const NOT_A_REQUEST = "expected an object with any of path, query, headers, cookies, body, mediaType and credentials";

/** The validators and the reference that `gen` and an author give any other contract. */
export function openDocument({ api, bundle, off }: BuiltDocument): {
  service: Service;
  validators: Record<string, (value: unknown) => unknown>;
  reference: { default: AnyReference };
} {
  const service = inferService(api, bundle, off);
  const validateRestRequest = (value: unknown): unknown =>
    isRequest(value) ? { value } : { issues: [{ path: [], message: NOT_A_REQUEST }] };
  return {
    service,
    validators: { isRestRequest: isRequest, isRestReply: isReply, validateRestRequest },
    reference: { default: inferredReference(service) },
  };
}
