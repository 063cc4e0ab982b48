// A client of the Petstore, and a server that judges its requests, both from the generated code.
import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import { isGetPetByIdPathParams, parsePet, valuesOfPetStatus, type paths, type Pet } from "./api/index.js";

const pets = new Map<number | undefined, Pet>();
async function serve(request: Request): Promise<Response> {
  if (request.method === "POST") {
    const pet = parsePet(await request.json());
    pets.set(pet.id, pet);
    return Response.json(pet);
  }
  const path = { petId: Number(request.url.split("/").at(-1)) };
  return isGetPetByIdPathParams(path) ? Response.json(pets.get(path.petId)) : new Response(null, { status: 400 });
}
const client = createClient<paths>({ baseUrl: "http://localhost", fetch: serve });

export async function mistakes(): Promise<void> {
  // @ts-expect-error There is no such route.
  await client.GET("/pets");
  // @ts-expect-error The id is a number.
  await client.GET("/pet/{petId}", { params: { path: { petId: "1" } } });
  // @ts-expect-error A pet needs a name.
  await client.POST("/pet", { body: { photoUrls: [] } });
  // @ts-expect-error There is no such status.
  const { data } = await client.GET("/pet/findByStatus", { params: { query: { status: "lost" } } });
  // @ts-expect-error There is no such property.
  void (await client.GET("/pet/{petId}", { params: { path: { petId: 1 } } })).data?.nmae;
  void data;
}

async function main(): Promise<void> {
  await client.POST("/pet", { body: { id: 1, name: "Rex", photoUrls: [], status: valuesOfPetStatus[2] } });
  const { data } = await client.GET("/pet/{petId}", { params: { path: { petId: 1 } } });
  assert.ok(data);
  const name: string = data.name;
  console.log(`${name} is ${data.status}`);
}
void main();
