// OpenAPI 3.0: names that the client chooses, bare arrays with a Link header, links, forms, a PUT that creates, and conditional GET.
import {
  array,
  choice,
  type Document,
  failing,
  gives,
  inHeader,
  inPath,
  inQuery,
  integer,
  object,
  type Operation,
  ref,
  responseRefs,
  RETRY_AFTER,
  takes,
  text,
} from "../openapi.js";

const FORM = "application/x-www-form-urlencoded";
const created_at = { type: "string", format: "date-time", readOnly: true };
const visibility = choice("public", "private");
const variableName = text(1, 40, { pattern: "^[A-Z][A-Z0-9_]*$", example: "API_URL" });
const site = {
  title: text(1, 80),
  visibility,
  team: text(0, 32, { nullable: true, description: "The slug of the team that owns the site." }),
};
const team = { name: text(1, 50), seats: integer(1, 500), deploy_token: text(12, 80, { writeOnly: true }) };

const errors = failing("Errors");
const paging = [
  inQuery("page", integer(1, 100_000, { default: 1 })),
  inQuery("per_page", integer(1, 100, { default: 10 })),
];
const listed = (name: string) => ({
  200: gives("A page of results.", array(ref(name)), {
    headers: {
      Link: { description: 'Has rel="next" whenever there are more results.', schema: { type: "string" } },
      "X-Total-Count": {
        required: true,
        description: "The number of results on all pages.",
        schema: { type: "integer" },
      },
    },
  }),
});
const ok = (name: string, more?: object) => ({ 200: gives("Success.", ref(name), more) });
const made = (name: string, parameters: Record<string, string>, ...targets: string[]) => ({
  201: gives("Created.", ref(name), {
    links: Object.fromEntries(targets.map((operationId) => [operationId, { operationId, parameters }])),
  }),
});
const gone = { 204: { description: "Deleted." } };
const exists = responseRefs({ 409: "slug_taken" });
const inSite = { site: "$request.path.site" };

function operation(
  operationId: string,
  summary: string,
  responses: Operation["responses"],
  more: Partial<Operation> = {},
): Operation {
  const failures = responseRefs({ 400: "bad_request", 401: "unauthorized", 404: "not_found", 429: "rate_limited" });
  const badBody = more.requestBody && responseRefs({ 415: "wrong_media_type", 422: "validation_failed" });
  return { operationId, summary, ...more, responses: { ...failures, ...badBody, ...responses } };
}
const [siteSlug, teamSlug, pageSlug] = [
  inPath("site", ref("slug")),
  inPath("team", ref("slug")),
  inPath("page_slug", ref("slug")),
];

export const document: Document = {
  openapi: "3.0.1",
  info: {
    title: "Static hosting",
    version: "2024-03-01",
    description:
      "A slug is chosen at creation and never changes. Read-only and unknown attributes in a request are ignored.",
  },
  servers: [{ url: "https://api.hosting.example" }],
  security: [{ basic: [] }],
  paths: {
    "/status": {
      get: {
        operationId: "get_status",
        summary: "Check the service",
        security: [],
        responses: { 200: gives("It is up.", object({ time: { type: "string", format: "date-time" } }, ["time"])) },
      },
    },
    "/teams": {
      get: operation("list_teams", "List teams", listed("Team"), { parameters: paging }),
      post: operation(
        "create_team",
        "Create a team",
        { ...made("Team", { team: "$response.body#/slug" }, "get_team", "edit_team", "delete_team"), ...exists },
        { requestBody: takes(ref("Team"), FORM) },
      ),
    },
    "/teams/{team}": {
      parameters: [teamSlug],
      get: operation("get_team", "Get a team", ok("Team")),
      patch: operation("edit_team", "Edit a team", ok("Team"), { requestBody: takes(object(team), FORM) }),
      delete: operation("delete_team", "Delete a team", { ...gone, 409: errors("The team owns a site.") }),
    },
    "/sites": {
      get: operation("list_sites", "List sites", listed("Site"), {
        parameters: [...paging, inQuery("visibility", visibility)],
      }),
      post: operation(
        "create_site",
        "Create a site",
        {
          ...made(
            "Site",
            { site: "$response.body#/slug" },
            "get_site",
            "edit_site",
            "delete_site",
            "list_pages",
            "create_page",
          ),
          ...exists,
        },
        { requestBody: takes(ref("Site")) },
      ),
    },
    "/sites/{site}": {
      parameters: [siteSlug],
      get: operation("get_site", "Get a site", ok("Site")),
      patch: operation("edit_site", "Edit a site", ok("Site"), { requestBody: takes(object(site)) }),
      delete: operation("delete_site", "Delete a site with its pages, variables and deployments", gone),
    },
    "/sites/{site}/pages": {
      parameters: [siteSlug],
      get: operation("list_pages", "List pages", listed("Page"), {
        parameters: [...paging, inQuery("layout", ref("layout"))],
      }),
      post: operation(
        "create_page",
        "Create a page",
        {
          ...made("Page", { ...inSite, page_slug: "$response.body#/slug" }, "get_page", "replace_page", "delete_page"),
          ...exists,
        },
        { requestBody: takes(ref("Page")) },
      ),
    },
    "/sites/{site}/pages/{page_slug}": {
      parameters: [siteSlug, pageSlug],
      get: operation(
        "get_page",
        "Get a page",
        {
          ...ok("Page", { headers: { ETag: { schema: { type: "string" } } } }),
          304: { description: "The page has not changed." },
        },
        { parameters: [inHeader("If-None-Match", { type: "string" }, "The ETag of a cached copy.")] },
      ),
      put: operation("replace_page", "Replace a page", ok("Page"), {
        description: "The slug in the body must be the one in the path.",
        requestBody: takes(ref("Page")),
      }),
      delete: operation("delete_page", "Delete a page", gone),
    },
    "/sites/{site}/pages/{page_slug}/publish": {
      parameters: [siteSlug, pageSlug],
      post: operation("publish_page", "Publish a page", ok("Page")),
    },
    "/sites/{site}/variables": {
      parameters: [siteSlug],
      get: operation("list_variables", "List build variables", listed("Variable"), { parameters: paging }),
    },
    "/sites/{site}/variables/{name}": {
      parameters: [siteSlug, inPath("name", variableName)],
      get: operation("get_variable", "Get a build variable", ok("Variable")),
      put: operation(
        "set_variable",
        "Create or replace a build variable",
        { 200: gives("Replaced.", ref("Variable")), 201: gives("Created.", ref("Variable")) },
        { requestBody: takes(object({ value: text(0, 300) }, ["value"])) },
      ),
      delete: operation("delete_variable", "Delete a build variable", gone),
    },
    "/sites/{site}/deployments": {
      parameters: [siteSlug],
      get: operation("list_deployments", "List deployments", listed("Deployment"), { parameters: paging }),
      post: operation(
        "create_deployment",
        "Deploy a site",
        {
          ...made("Deployment", { ...inSite, number: "$response.body#/number" }, "get_deployment"),
          402: errors("The site's plan allows no more deployments."),
        },
        {
          parameters: [
            inHeader(
              "Idempotency-Key",
              text(8, 100, { pattern: "^[!-~]+$" }),
              "If the site has a deployment with this key, that one is returned. With another message, the answer is 422.",
            ),
          ],
          requestBody: takes(ref("Deployment")),
        },
      ),
    },
    "/sites/{site}/deployments/{number}": {
      parameters: [siteSlug, inPath("number", integer(1, 1_000_000))],
      get: operation("get_deployment", "Get a deployment", ok("Deployment")),
    },
  },
  components: {
    securitySchemes: { basic: { type: "http", scheme: "basic" } },
    responses: {
      bad_request: errors("A parameter is invalid, or the body cannot be parsed."),
      unauthorized: errors("Bad credentials."),
      not_found: errors("Not found."),
      slug_taken: errors("The slug is in use."),
      wrong_media_type: errors("Unsupported media type."),
      validation_failed: errors(
        "An attribute is invalid, names no team, or disagrees with the path or the idempotency key.",
      ),
      rate_limited: errors("Rate limit exceeded.", RETRY_AFTER),
    },
    schemas: {
      slug: text(2, 32, { pattern: "^[a-z][a-z0-9-]*$", example: "docs" }),
      layout: choice("article", "landing", "blank"),
      Team: object({ slug: ref("slug"), ...team, seats: { ...team.seats, default: 5 }, created_at }, [
        "slug",
        "name",
        "created_at",
      ]),
      Site: object(
        {
          slug: ref("slug"),
          ...site,
          visibility: { ...visibility, default: "private" },
          page_count: { type: "integer", readOnly: true },
          created_at,
        },
        ["slug", "title", "page_count", "created_at"],
      ),
      Page: object(
        {
          slug: ref("slug"),
          title: text(1, 100),
          content: text(0, 5000),
          layout: ref("layout"),
          position: integer(-100, 100, { default: 0 }),
          published: { type: "boolean", readOnly: true },
          created_at,
        },
        ["slug", "title", "layout", "published", "created_at"],
      ),
      Variable: object({ name: variableName, value: text(0, 300) }, ["name", "value"]),
      Deployment: object({ number: { type: "integer", readOnly: true }, message: text(1, 140), created_at }, [
        "number",
        "message",
        "created_at",
      ]),
      Errors: object({ errors: array({ type: "string" }, { minItems: 1 }) }, ["errors"]),
    },
  },
};
