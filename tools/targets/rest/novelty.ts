import { mayHandBack } from "../../contract/openapi/create.js";
import { marksIn } from "../../contract/openapi/marks.js";
import type { RestReply, RestRequest } from "../../contract/openapi/message.js";
import { namedIn } from "../../contract/openapi/named.js";
import { documents, type Route } from "../../contract/openapi/route.js";
import { shownIn } from "../../contract/openapi/state.js";
import { jsonText } from "../../json/text.js";

/** Whether the item in a create's reply was made by it. One that was there before is not Assay's to change or delete. */
export function noveltyOf(route: Route, request: RestRequest, reply: RestReply): "new" | "old" | "unsure" {
  const [named = {}, shown = {}] = [namedIn(route, request), shownIn(route, reply)];
  // Beside a 201, a 200 hands back an item that was there.
  if (reply.status === 200 && documents(route, 201) && documents(route, 200)) return "old";
  const marked = Object.keys(named).filter((field) => marksIn(named[field]).length > 0);
  if (marked.length > 0 && /zq/i.test(jsonText(shown))) return "new";
  const showsOtherText = marked.some((field) => typeof shown[field] === "string" && /\w/.test(shown[field]));
  const mayBeOld = reply.status === 200 && !documents(route, 201) && mayHandBack(route);
  return showsOtherText || mayBeOld ? "unsure" : "new";
}
