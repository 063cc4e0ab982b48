import { isSuccess, type RestReply } from "../../contract/openapi/message.js";
import type { Route } from "../../contract/openapi/route.js";
import { AssayError } from "../../io/error.js";

const REFUSALS_IN_A_ROW = 5;
const LEAST_REPLIES = 10;

/** Whether requests with the run's own credentials get through. A refusal is permitted, so no rule notices if none does. */
export interface Access {
  /** Throws once operations that used to succeed keep answering 401. */
  note(route: Route, reply: RestReply): void;
  /** The likely mistake, if several operations were tried and all gave one status, which was no success. */
  mistake(): string | undefined;
}

export function createAccess(): Access {
  const [tried, succeeded, statuses] = [new Set<Route>(), new Set<Route>(), new Set<number>()];
  let [replies, refused, location] = [0, [] as Route[], undefined as string | undefined];
  return {
    note(route, reply) {
      [replies, location] = [replies + 1, reply.headers.location];
      tried.add(route);
      statuses.add(reply.status);
      if (isSuccess(reply)) succeeded.add(route);
      // A public operation says nothing of the credentials.
      if (isSuccess(reply) && (route.isSecured || refused.includes(route))) refused = [];
      if (reply.status !== 401 || !succeeded.has(route)) return;
      // One operation may rightly answer 401 to many requests, as a login does.
      if (refused.push(route) >= REFUSALS_IN_A_ROW && new Set(refused).size > 1)
        throw new AssayError(
          `${route.name} used to succeed, and now answers 401. If the credentials expire, renew them with --token-command.`,
        );
    },
    mistake() {
      const [status = 0] = statuses;
      if (statuses.size > 1 || replies < LEAST_REPLIES || tried.size < 2) return undefined;
      const all = `Every request was answered with ${status}.`;
      if (status === 401 || status === 403) return `${all} Give valid credentials with --header or --token-command.`;
      if (status === 404) return `${all} --url must have the base path, such as /v1, and no more.`;
      const to = location === undefined ? "" : ` The last led to ${location.replace(/[?#].*/, "")}.`;
      return status >= 300 && status < 400 ? `${all} Redirects are not followed, so change --url.${to}` : undefined;
    },
  };
}
