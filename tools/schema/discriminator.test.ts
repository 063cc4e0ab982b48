import { describe, expect, test } from "vitest";
import { compileSchema } from "../codegen/validators/compile.js";

const to = (name) => ({ $ref: `#/components/schemas/${name}` });
const needs = (key) => ({ type: "object", required: [key] });
const child = (parent, key) => ({ allOf: [to(parent), needs(key)] });
const pet = (more, kind = {}) => ({ ...needs("kind"), properties: { kind: { type: "string", ...kind } }, ...more });
const by = (mapping?, more?) => ({ discriminator: { propertyName: "kind", mapping, ...more } });

/** Which of the values the schema accepts. `"cat lives"` stands for `{kind: "cat", lives: 1}`. */
function accepted(schemas, name, values, openapi = "3.1.0") {
  const references = { "urn:api": { openapi, components: { schemas } } };
  const { is } = compileSchema({ $ref: `urn:api#/components/schemas/${name}` }, { references: { ...references } });
  return values.filter((text) => {
    const [kind, ...keys] = text.split(" ");
    return is({ ...(kind !== "-" && { kind }), ...Object.fromEntries(keys.map((key) => [key, 1])) });
  });
}

describe("a union", () => {
  const oneOf = [to("Cat"), to("Dog")];
  const kinds = { Cat: needs("lives"), Dog: needs("bark") };

  test("takes the branch that the tag names, by its mapping or else by its name", () => {
    const schemas = { ...kinds, Pet: { oneOf, ...by({ cat: "Cat", puss: to("Cat").$ref }) } };
    const good = ["cat lives", "puss lives bark", "Dog bark"];
    expect(accepted(schemas, "Pet", [...good, "Cat lives", "cat bark", "- lives"])).toEqual(good);
    expect(accepted(schemas, "Cat", ["any lives"])).toEqual(["any lives"]);
  });

  test("keeps the tags that its branches give themselves", () => {
    const schemas = { Cat: pet({}, { const: "felis" }), Dog: pet({}, { enum: ["canis"] }), Pet: { oneOf, ...by() } };
    expect(accepted(schemas, "Pet", ["felis", "canis", "Cat"])).toEqual(["felis", "canis"]);
  });

  test("gives any other tag to its default", () => {
    const schemas = { ...kinds, Pet: { oneOf, ...by({ cat: "Cat" }, { defaultMapping: "Dog" }) } };
    const good = ["cat lives bark", "x bark", "- bark"];
    expect(accepted(schemas, "Pet", [...good, "cat bark"], "3.2.0")).toEqual(good);
  });

  test("may be the parent of its branches", () => {
    const schemas = {
      Pet: pet({ oneOf, ...by({ cat: "Cat", dog: "Dog" }) }),
      Cat: child("Pet", "lives"),
      Dog: child("Pet", "bark"),
    };
    const values = ["cat lives", "dog bark lives", "cat bark", "fish"];
    expect(accepted(schemas, "Pet", values)).toEqual(["cat lives", "dog bark lives"]);
    expect(accepted(schemas, "Cat", values)).toEqual(["cat lives"]);
  });
});

describe("a parent with no union", () => {
  const kinds = { Cat: child("Pet", "lives"), Reptile: child("Pet", "scales"), Snake: child("Reptile", "fangs") };

  test("is any of its descendants, or itself", () => {
    const schemas = { Pet: pet({ discriminator: "kind" }), ...kinds };
    const good = ["Pet", "Cat lives", "Reptile scales", "Snake scales fangs"];
    const values = [...good, "Cat", "Snake scales", "Snake fangs", "Fish"];
    expect(accepted(schemas, "Pet", values, "3.0.3")).toEqual(good);
    expect(accepted(schemas, "Reptile", values, "3.0.3")).toEqual(good.slice(2));
  });

  test("leaves an unmapped extension of a mapped child that child's tag", () => {
    const schemas = { Pet: pet(by({ cat: "Cat" })), Cat: kinds.Cat, NewCat: child("Cat", "owner") };
    expect(accepted(schemas, "NewCat", ["cat lives owner", "NewCat lives owner"])).toEqual(["cat lives owner"]);
  });

  test("keeps the tags of its enum that no child has", () => {
    const schemas = { Pet: pet(by(), { enum: ["cat", "fish"] }), Cat: kinds.Cat };
    expect(accepted(schemas, "Pet", ["cat lives", "fish", "cat", "Cat lives"])).toEqual(["cat lives", "fish"]);
  });

  test("may have a child that discriminates again", () => {
    const schemas = { Pet: pet(by({ snake: "Snake" })), ...kinds, Reptile: { ...kinds.Reptile, ...by() } };
    const good = ["Cat lives", "Reptile scales", "snake scales fangs"];
    expect(accepted(schemas, "Pet", [...good, "snake scales", "Snake scales fangs"])).toEqual(good);
  });

  test("and no child is as it is written", () => {
    expect(accepted({ Pet: pet(by()) }, "Pet", ["any", "-"])).toEqual(["any"]);
  });
});
