import { childOf } from "../json/value.js";
import { childSite, childSites, type Site } from "../schema/site.js";

/** The objects whose keys are the author's own names, and not OpenAPI's fields. */
const MAP = /^(paths|webhooks|callbacks|pathItems|parameters|requestBodies|responses|headers|content|encoding)$/;
const NO_SCHEMAS_OF_THEIR_OWN = /^(schemas|examples?|links|servers|securitySchemes|x-.*)$/;
const UNSPOKEN = /^(paths|components|content)$/;

const isOpenApi = (top: Site): boolean => childOf(top.value, "openapi") !== undefined;

export function hasRoutes(top: Site): boolean {
  return isOpenApi(top) && ["paths", "webhooks"].some((key) => childSites(childSite(top, key)).length > 0);
}

/** The schemas that an OpenAPI document writes in place, each named by its route: `/pets post requestBody text/xml`. */
export function inlineSites(top: Site): [name: string, site: Site][] {
  function under(site: Site, route: string[], isMap: boolean): [string, Site][] {
    return childSites(site).flatMap(([key, child]): [string, Site][] => {
      // Parameters go by name, in whatever order they are listed.
      const [kind, name] = ["in", "name"].map((field) => childOf(child.value, field));
      if (isMap) return under(child, [...route, Array.isArray(site.value) ? `${kind} ${name}` : key], false);
      if (key === "schema") return [[route.join(" "), child]];
      if (NO_SCHEMAS_OF_THEIR_OWN.test(key)) return [];
      return under(child, UNSPOKEN.test(key) ? route : [...route, key], MAP.test(key));
    });
  }
  const holders = isOpenApi(top) ? ["paths", "webhooks", "components"] : [];
  return holders.flatMap((key) => under(childSite(top, key), UNSPOKEN.test(key) ? [] : [key], MAP.test(key)));
}
