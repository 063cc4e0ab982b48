import { isRpcResponse, type RpcResponse } from "../../generated/assay/index.js";
import { JsonLimitError, parseJsonText } from "../json/text.js";
import { isObject } from "../json/value.js";
import { MAX_MESSAGE_VALUES } from "./target.js";

/** A response, or what is wrong with the text. Text with no `hint` was never meant as a response. */
export type Reading = { response: RpcResponse } | { fault: string; hint?: string };

const NOT_A_RESPONSE = "is not a JSON-RPC response";

function hintForText(text: string): string | undefined {
  if (/^content-length:/i.test(text)) return "Write each response as one line, with no header before it.";
  if (text.trim() === "{") return "Write each response on one line, without indentation.";
  if (!/^\s*\{\s*['"](jsonrpc|id|result|error)['"]/.test(text)) return undefined;
  if (/[:,[]\s*-?(NaN|Infinity)\b/.test(text)) return "JSON has no NaN or Infinity.";
  return "It is not valid JSON. Write each response whole, with a JSON encoder and a newline, and one at a time.";
}

function hintForValue(message: unknown): string | undefined {
  if (Array.isArray(message) && isRpcResponse(message[0])) return "Answer with one object, not with a list.";
  if (!isObject(message) || !["jsonrpc", "id", "result"].some((key) => key in message)) return undefined;
  if ("method" in message) return "It is a request or a notification. Send only responses.";
  if (message.error === null) return 'Leave "error" out of a response that has a result; null will not do.';
  if ("jsonrpc" in message && message.jsonrpc !== "2.0") return '"jsonrpc" must be "2.0".';
  if (!isRpcResponse({ id: message.id, result: null })) return 'Give it the "id" of its request.';
  if ("error" in message) return '"error" must be {"code": a whole number, "message": a string}; a throw has code 1.';
  return 'It needs a "result" or an "error". For no value, write "result": null.';
}

export function readResponse(text: string, isOpen: (id: unknown) => boolean): Reading {
  let message: unknown;
  try {
    message = parseJsonText(text, MAX_MESSAGE_VALUES);
  } catch (error) {
    if (error instanceof JsonLimitError) return { fault: `is refused (${error.message})`, hint: "" };
    return { fault: NOT_A_RESPONSE, hint: hintForText(text.slice(0, 100_000)) };
  }
  if (!isRpcResponse(message)) return { fault: NOT_A_RESPONSE, hint: hintForValue(message) };
  const { id, error } = message;
  if (isOpen(id)) return { response: message };
  const fault = "answers no open request";
  if (id === null && error) return { fault, hint: "The adapter could not read a request." };
  if (typeof id === "string" && isOpen(Number(id))) return { fault, hint: "Give the id back as a number." };
  return { fault, hint: "Answer each request once, with its id." };
}
