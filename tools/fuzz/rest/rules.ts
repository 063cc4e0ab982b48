import { contentOf, flawIn } from "../../contract/openapi/flaw.js";
import { PLACES, type RestRequest } from "../../contract/openapi/message.js";
import { isWrite, type Route } from "../../contract/openapi/route.js";
import { isIdName } from "../../contract/openapi/words.js";
import { type Json, type Path, withValueAt } from "../../json/value.js";
import { partsOf } from "../../json/walk.js";
import { schemaAt } from "../../contract/openapi/bounds.js";
import type { Client } from "./client.js";
import { type Ids, without } from "./edits.js";

// Reaching a team's own rules. Requests are tried on the reference, which is free, and sent only if they get there.

export interface OwnRules {
  /** The names, texts and numbers in the reference's source. */
  literals: readonly (string | number)[];
  /** Whether the rule would apply to the request, in this state. */
  applies(rule: string, route: Route, request: RestRequest, state: unknown): boolean;
}

const ITEMS = 12;
const WRITES_AN_ITEM = 5;
const CANDIDATES = 30;
const ENOUGH = 3;

export function literalsIn(source: string): (string | number)[] {
  const code = source.replace(/^\s*(\/\/|import ).*/gm, "");
  const texts = [...code.matchAll(/(["'`])([^"'`\n]{0,40})\1|\.([a-z_]\w*)/gi)].map((it) => it[2] ?? it[3] ?? "");
  const numbers = [...code.matchAll(/(?<![\w.])-?\d[\d_]*(\.\d+)?/g)].map(([text]) => Number(text.replaceAll("_", "")));
  return [...new Set([...texts, ...numbers.flatMap((number) => [number - 1, number, number + 1])])];
}

/** A request in which the fields that the rules name have values that the rules compare with. */
async function aimed(client: Client, route: Route, ids: Ids, { literals }: OwnRules): Promise<RestRequest> {
  const { service, random } = client;
  let request = await client.request(route, ids, { fullness: random.pick([0, 0.5, 1]) });
  const parameters = client.parameters(route).filter((it) => it.in !== "path" && it !== route.ifMatch);
  const fields = contentOf(route, request) ? Object.keys(route.sent) : [];
  const places: Path[] = [
    ...parameters.map((it) => [PLACES[it.in], it.name]),
    ...fields.map((field) => ["body", ...route.sentAt, field]),
    ...partsOf(request.body, undefined, ["body"]).flatMap(({ path }) =>
      path.length > route.sentAt.length + 2 ? [path] : [],
    ),
  ];
  for (const path of places) {
    const [name, schema] = [String(path.at(-1)), schemaAt(service, route, request, path) ?? false];
    const isId = isIdName(name) || name === route.resource?.idField || service.referredBy(name, schema, route);
    if (isId || !random.chance(literals.includes(name) ? 0.8 : 0.05)) continue;
    const { enum: listed = [], minimum = 0, maximum = 0 } = service.shapes.of(schema);
    const lengths = literals.flatMap((it) => (typeof it === "number" && it > 9 && it < 300 ? [it] : []));
    const texts = lengths.map((length) => client.mark(route).padEnd(length, "x"));
    const scalars = [...literals, ...listed, ...texts, true, false, null, minimum, maximum] as Json[];
    const values = [...scalars, [], ...scalars.map((it) => [it])].filter((it) => service.shapes.accepts(schema, it));
    const changed = withValueAt(request, path, random.pick(values)) as RestRequest;
    if (values.length > 0 && !flawIn(service, route, changed)) request = changed;
  }
  return request;
}

/** Makes items and writes to them at random, and after each write looks for a request to which the rule applies. */
export async function tryOwnRule(client: Client, route: Route, rule: string, rules: OwnRules): Promise<void> {
  const { random, service } = client;
  const along = route.variables
    .map(({ resource }) => resource)
    .filter((it) => !(route.upserts && it === route.resource));
  const own = route.role === "create" ? route.resource : undefined;
  const writes = [...service.routes.values()].filter(
    (it) =>
      client.isPicked(it) &&
      isWrite(it) &&
      it.role !== "delete" &&
      (it === route || along.includes(it.variables.at(-1)?.resource ?? (undefined as never))),
  );
  let hits = 0;
  for (let left = ITEMS; left > 0 && hits < ENOUGH; left--) {
    const ids: Ids = {};
    for (const creator of along.flatMap((it) => client.creators(it).slice(0, 1)))
      await client.attempt(creator, await aimed(client, creator, ids, rules), ids);
    for (let step = 0; step <= WRITES_AN_ITEM; step++) {
      let found: RestRequest | undefined;
      for (
        let tries = route.content || route.operation.parameters.length > along.length ? CANDIDATES : 1;
        tries > 0 && !found;
        tries--
      ) {
        const request = await aimed(client, route, ids, rules);
        if (rules.applies(rule, route, request, client.state)) found = request;
      }
      if (found) {
        hits++;
        await client.attempt(route, found, ids);
        await client.readBack(route.resource, ids);
        break;
      }
      const write = random.pick(writes) as Route | undefined;
      const target = own && write?.resource === own ? without(ids, own) : ids;
      if (write) await client.attempt(write, await aimed(client, write, target, rules), target);
    }
  }
}
