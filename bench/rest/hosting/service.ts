import { createHash } from "node:crypto";
import {
  type Fields,
  type Handlers,
  listen,
  pick,
  type Problem,
  refuse,
  type Reply,
  type Request,
  roundTrip,
  throttle,
} from "../http.js";
import { type Running, type Service, startedAs } from "../service.js";
import { document } from "./document.js";
import { faults, variants } from "./planted.js";

/** A site holds all that belongs to it. */
type Site = {
  attributes: Fields;
  pages: Map<unknown, Fields>;
  variables: Map<unknown, Fields>;
  deployments: Map<unknown, Fields>;
  keys: Map<unknown, Fields>;
};

const headers = { authorization: `Basic ${btoa("deployer:hst-52be80d1c7")}` };
const TEAM = ["name", "seats", "deploy_token"];
const SITE = ["title", "visibility", "team"];

const born = (): Fields => ({ created_at: new Date().toISOString() });
const find = <Value>(among: Map<unknown, Value>, name: unknown): Value => among.get(name) ?? refuse(404, "Not found.");
const emptySite = (attributes: Fields): Site => ({
  attributes,
  pages: new Map(),
  variables: new Map(),
  deployments: new Map(),
  keys: new Map(),
});
const siteView = ({ attributes, pages }: Site): Fields => ({ ...attributes, page_count: pages.size });

function put(into: Map<unknown, Fields>, name: unknown, value: Fields): Fields {
  into.set(name, value);
  return value;
}

function drop(from: Map<unknown, unknown>, name: unknown): Reply {
  return from.delete(name) ? { status: 204 } : refuse(404, "Not found.");
}

function start(name?: string): Promise<Running> {
  const is = startedAs({ ...faults, ...variants }, name);
  const teams = new Map<unknown, Fields>();
  const sites = new Map<unknown, Site>();
  const orphanedPages = new Map<unknown, Site["pages"]>();
  const limitRate = throttle(400);
  for (const slug of ["docs", "ops"])
    teams.set(slug, { slug, name: `The ${slug} team`, seats: 5, deploy_token: `token-of-the-${slug}`, ...born() });
  for (const slug of [
    "docs",
    "blog",
    "www",
    "aa",
    "test",
    "shop",
    "status",
    "careers",
    "help",
    "press",
    "legal",
    "beta",
  ]) {
    const site = emptySite({
      slug,
      title: slug.toUpperCase(),
      visibility: slug.length > 4 ? "private" : "public",
      team: "ops",
      ...born(),
    });
    for (const page of ["index", "docs"])
      site.pages.set(page, { slug: page, title: page, layout: "article", position: 0, published: true, ...born() });
    site.variables.set("API_URL", { name: "API_URL", value: `https://${slug}.hosting.example` });
    site.deployments.set(1, { number: 1, message: "First deployment", ...born() });
    sites.set(slug, site);
  }

  const show = ({ deploy_token: _, ...item }: Fields): Fields =>
    is("extra-fields") ? { ...item, id: `n_${item.slug ?? item.name ?? item.number}`, _meta: { region: "eu" } } : item;
  const reply = (item: Fields, status = 200): Reply => ({ status, body: show(item) });
  const siteAt = (path: Fields): Site => find(sites, path.site);

  function list(items: Iterable<Fields>, { operation, query, url }: Request): Reply {
    const { page: asked = 1, per_page: perPage = 10, ...filters } = query;
    if (is("largest-page-refused") && perPage === 100) refuse(400, "per_page must be below 100.");
    const page = Math.max(1, Number(asked));
    const size = is("per-page-ignored") && operation === "list_teams" ? 10 : Number(perPage);
    const matching = [...items].filter((item) =>
      Object.entries(filters).every(([field, value]) => item[field] === value),
    );
    if (is("by-name"))
      matching.sort((a, b) => (String(a.slug ?? a.name ?? a.number) < String(b.slug ?? b.name ?? b.number) ? -1 : 1));
    const first = (page - 1) * size + (is("page-skips-one") && operation === "list_sites" && page > 1 ? 1 : 0);
    const last = Math.max(
      1,
      (is("next-link-missing") && operation === "list_pages" ? Math.floor : Math.ceil)(matching.length / size),
    );
    const links = Object.entries({
      ...(is("relative-links") && { first: 1, last }),
      ...(page < last && { next: page + 1 }),
    }).map(([relation, number]) => {
      const target = new URL(url);
      target.searchParams.set("page", String(number));
      if (is("link-drops-filter")) target.searchParams.delete("visibility");
      return `<${is("relative-links") ? target.pathname + target.search : target.href}>; rel="${relation}"`;
    });
    const counted = !(is("count-missing") && operation === "list_deployments");
    const body =
      is("empty-list-is-null") && operation === "list_variables" && matching.length === 0
        ? null
        : matching.slice(first, first + size).map(show);
    return {
      status: 200,
      body,
      headers: {
        ...(links.length > 0 && { link: links.join(", ") }),
        ...(counted && { "x-total-count": String(matching.length) }),
      },
    };
  }

  function teamFrom(body: Fields): Fields {
    if (is("non-ascii-refused") && /\P{ASCII}/u.test(String(body.name)))
      refuse(422, "The name has invalid characters.");
    return pick(
      is("plus-not-decoded") && body.name ? { ...body, name: String(body.name).replaceAll(" ", "+") } : body,
      TEAM,
    );
  }

  function siteFrom(body: Fields): Fields {
    if (typeof body.team === "string" && !teams.has(body.team)) refuse(422, "There is no such team.");
    return pick(
      is("title-escaped") && body.title
        ? { ...body, title: String(body.title).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`) }
        : body,
      SITE,
    );
  }

  const pageFrom = (body: Fields, kept: Fields): Fields => ({
    ...pick(body, ["slug", "title", "content", "layout"]),
    position: Number(body.position ?? 0) || 0,
    ...kept,
    ...(is("published-settable") && pick(body, ["published"])),
  });

  const handlers: Handlers = {
    list_teams: (request) => list(teams.values(), request),
    create_team({ body }) {
      if (teams.has(body.slug)) refuse(is("duplicate-crashes") ? 500 : 409, "The slug is in use.");
      const team = put(teams, body.slug, { slug: body.slug, seats: 5, ...teamFrom(body), ...born() });
      return is("token-echoed") ? { status: 201, body: team } : reply(team, 201);
    },
    get_team: ({ path }) => reply(find(teams, path.team)),
    async edit_team({ path, body }) {
      const team = find(teams, path.team);
      if (is("edit-race")) await roundTrip().then(() => find(teams, path.team));
      return reply(put(teams, path.team, { ...team, ...teamFrom(body) }));
    },
    delete_team: ({ path }) =>
      [...sites.values()].some(({ attributes }) => attributes.team === path.team)
        ? refuse(409, "The team owns a site.")
        : drop(teams, path.team),

    list_sites: (request) => list([...sites.values()].map(siteView), request),
    async create_site({ body }) {
      const site = emptySite({ slug: body.slug, visibility: "private", team: null, ...siteFrom(body), ...born() });
      if (sites.has(body.slug)) refuse(409, "The slug is in use.");
      if (is("slug-race")) await roundTrip();
      site.pages = orphanedPages.get(body.slug) ?? site.pages;
      sites.set(body.slug, site);
      return reply(siteView(site), 201);
    },
    get_site: ({ path }) => reply(siteView(siteAt(path))),
    edit_site({ path, body }) {
      const site = siteAt(path);
      if (is("refused-edit-applied")) Object.assign(site.attributes, pick(body, ["title", "visibility"]));
      Object.assign(site.attributes, siteFrom(body));
      return reply(siteView(site));
    },
    delete_site({ path }) {
      if (is("pages-inherited")) orphanedPages.set(path.site, siteAt(path).pages);
      return drop(sites, path.site);
    },

    list_pages: (request) => list(siteAt(request.path).pages.values(), request),
    create_page({ path, body }) {
      const { pages } = siteAt(path);
      if (pages.has(body.slug) && !is("duplicate-overwrites")) refuse(409, "The slug is in use.");
      return reply(put(pages, body.slug, pageFrom(body, { published: false, ...born() })), 201);
    },
    get_page({ path, headers: { "if-none-match": cached = "" } }) {
      const page = find(siteAt(path).pages, path.page_slug);
      const tag = `"${createHash("md5")
        .update(JSON.stringify(is("etag-of-content-only") ? [page.content] : page))
        .digest("hex")}"`;
      const fresh = cached === "*" || cached.split(/\s*,\s*/).some((each) => each.replace(/^W\//, "") === tag);
      return { ...(fresh ? { status: 304 } : reply(page)), headers: { etag: is("weak-etags") ? `W/${tag}` : tag } };
    },
    replace_page({ path, body }) {
      const { pages } = siteAt(path);
      const old = find(pages, path.page_slug);
      if (body.slug !== old.slug) refuse(422, "The slug cannot change.");
      return reply(put(pages, old.slug, pageFrom(body, pick(old, ["published", "created_at"]))));
    },
    publish_page: ({ path }) => reply(Object.assign(find(siteAt(path).pages, path.page_slug), { published: true })),
    delete_page({ path }) {
      const dropped = drop(siteAt(path).pages, path.page_slug);
      if (is("delete-by-slug-alone")) for (const { pages } of sites.values()) pages.delete(path.page_slug);
      return dropped;
    },

    list_variables: (request) => list(siteAt(request.path).variables.values(), request),
    get_variable({ path }) {
      const searched = [siteAt(path), ...(is("variables-shared") ? sites.values() : [])];
      return reply(
        searched.map(({ variables }) => variables.get(path.name)).find(Boolean) ?? refuse(404, "Not found."),
      );
    },
    async set_variable({ path, body }) {
      const { variables } = siteAt(path);
      const old = variables.get(path.name);
      if (is("upsert-race")) await roundTrip();
      const variable = { name: path.name, value: body.value };
      if (!(is("empty-value-not-saved") && old && body.value === "")) variables.set(path.name, variable);
      return reply(variable, old ? 200 : 201);
    },
    delete_variable: ({ path }) => drop(siteAt(path).variables, path.name),

    list_deployments: (request) => list(siteAt(request.path).deployments.values(), request),
    create_deployment({ path, body: { message }, headers: { "idempotency-key": key } }) {
      const { deployments, keys } = siteAt(path);
      const first = keys.get(key);
      if (first)
        return first.message === message ? reply(first, 201) : refuse(422, "The key was used with another message.");
      if (is("free-plan") && deployments.size >= 2) refuse(402, "The plan allows no more deployments.");
      const number = deployments.size + 1;
      const deployment = put(deployments, number, { number, message, ...born() });
      if (is("only-last-key-kept")) keys.clear();
      if (key) keys.set(key, deployment);
      return reply(deployment, 201);
    },
    get_deployment({ path }) {
      const deployment = find(siteAt(path).deployments, path.number);
      return reply(
        is("sql-timestamp")
          ? { ...deployment, created_at: String(deployment.created_at).slice(0, 19).replace("T", " ") }
          : deployment,
      );
    },
  };

  function handle(request: Request): Reply | Promise<Reply> {
    const { operation, path, body, problems } = request;
    if (operation === "get_status") return { status: 200, body: { time: new Date().toISOString() } };
    if (
      request.headers.authorization !== headers.authorization &&
      !(is("variables-are-public") && operation === "get_variable")
    )
      refuse(401, "Bad credentials.");
    if (is("throttled")) limitRate();
    if (is("not-found-first") && "team" in path) find(teams, path.team);
    if (is("not-found-first") && "site" in path) siteAt(path);
    const unchecked = ({ at, keyword }: Problem): boolean =>
      (is("pattern-unanchored") &&
        operation === "create_page" &&
        at === "body/slug" &&
        keyword === "pattern" &&
        /^[a-z]/.test(String(body.slug))) ||
      (is("path-unchecked") && at === "path/name" && keyword === "pattern") ||
      (is("page-zero-accepted") && operation === "list_sites" && at === "query/page" && keyword === "minimum") ||
      (is("number-from-text") && at === "body/position" && typeof body.position === "string");
    const problem = problems.find((each) => !unchecked(each));
    if (problem)
      refuse(
        { syntax: 400, mediaType: 415 }[problem.keyword] ?? (problem.at.startsWith("body") ? 422 : 400),
        problem.message,
      );
    return handlers[operation]!(request);
  }

  const error = (status: number, message: string): Reply => ({
    status,
    body: { errors: [message] },
    headers: status === 401 ? { "www-authenticate": 'Basic realm="hosting"' } : {},
  });

  function snapshot(): Fields {
    const items: Fields = {};
    for (const [slug, team] of teams) items[`/teams/${slug}`] = team;
    for (const [slug, { attributes, keys: _, ...children }] of sites) {
      items[`/sites/${slug}`] = attributes;
      for (const [kind, some] of Object.entries(children))
        for (const [child, item] of some) items[`/sites/${slug}/${kind}/${child}`] = item;
    }
    return items;
  }
  return listen(document, { handle, error, snapshot });
}

export const hosting: Service = { document, headers, faults, variants, start };
