import type { Resource, Route } from "../../contract/openapi/route.js";
import type { Composer } from "./composer.js";

const ENDS = /^DELETE|cancel|reject|void|archiv|abort|discard/i;
const [ROUNDS, MOST_STEPS] = [5, 6];

/**
 * Series of writes that may bring an item into a state where `route` succeeds, as shipping follows paying. The first is
 * in the document's own order, which is often that of an item's life, once the item has its parts.
 */
export function seriesTowards(composer: Composer, route: Route, subject: Resource): Route[][] {
  const children = composer.service.resources.filter((it) => it !== subject && it !== route.resource);
  const parts = children
    .flatMap((it) => (it.isSingleton ? composer.routes(it, "replace", "patch") : composer.creators(it)))
    .filter(({ variables, upserts }) => variables.at(upserts ? -2 : -1)?.resource === subject);
  const others = [...parts, ...composer.routes(subject, "action", "patch")].filter((it) => it !== route);
  const usual = others.filter(({ role, resource, operation: { method, path } }) => {
    return (role !== "patch" || resource !== subject) && !ENDS.test(`${method} ${path}`);
  });
  const rounds = composer.creators(subject).length > 0 ? Math.min(ROUNDS, others.length ** 2) : 0;
  return Array.from({ length: rounds }, (_, round) =>
    (round === 0 && usual.length > 0 ? usual : composer.random.shuffled(others)).slice(0, MOST_STEPS),
  );
}
