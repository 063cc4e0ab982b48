import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith } from "../../testing/assay.js";
import { record } from "./record.js";

const definitions = {
  Password: { type: ["string"], unassertedFormat: "password" },
  Login: {
    properties: {
      password: { $ref: "Password" },
      keys: { writeOnly: true, items: { pattern: "^sk_[a-z]{8}$" } },
      pin: { anyOf: [{ writeOnly: true, minimum: 1000, maximum: 9999 }] },
    },
  },
  Any: true,
};
const operations = [{ name: "login", params: [{ name: "login", definition: "Login" }], result: "Any" }];

async function recorded(login, calls, options = {}) {
  const workspace = folderWith({
    "schemas/accounts/openrpc.json": {},
    "generated/accounts/contract.json": { operations, bundle: { definitions } },
  });
  const cwd = vi.spyOn(process, "cwd").mockReturnValue(workspace);
  onTestFinished(() => cwd.mockRestore());
  let text = "";
  const service = await record(() => ({ login }), { write: (line) => (text += line), ...options })({ clock: () => 0 });
  for (const call of calls) await service.login(call).catch(() => {});
  const events = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return { text, args: events.flatMap(({ args = [] }) => args), returns: events.filter(({ args }) => !args) };
}

test("secrets are written as stand-ins that meet their schemas, and the implementation gets the real ones", async () => {
  const given = { user: "ada", password: "Hunter-22", keys: ["sk_abcdefgh"], pin: 4711 };
  const login = vi.fn(async (each) => each.password);
  const { text, args, returns } = await recorded(login, [given]);
  expect(login).toHaveBeenCalledWith({ user: "ada", password: "Hunter-22", keys: ["sk_abcdefgh"], pin: 4711 });
  expect(text).not.toMatch(/Hunter|abcdefgh|4711/);
  expect(JSON.stringify(args[0])).toMatch(
    /^{"user":"ada","password":"[A-Z][a-z]{5}-\d\d","keys":\["sk_[a-z]{8}"\],"pin":\d{4}}$/,
  );
  expect(returns[0].reply).toBe(args[0].password);
});

test.each([
  ["an installed package", "app/node_modules/contracts", "app", "other/main.js"],
  ["the project above the current folder", "app", "app/src", "other/main.js"],
  ["the project of the running script", "app", "other", "app/src/main.js"],
])("the marks of a contract in %s count", async (_, home, cwd, script) => {
  const folder = folderWith({
    "app/package.json": { dependencies: { contracts: "1" } },
    [`${home}/schemas/accounts/openrpc.json`]: {},
    [`${home}/generated/accounts/contract.json`]: { operations, bundle: { definitions } },
  });
  const spy = vi.spyOn(process, "cwd").mockReturnValue(`${folder}/${cwd}`);
  const [own] = process.argv.splice(1, 1, `${folder}/${script}`);
  onTestFinished(() => void ((process.argv[1] = own), spy.mockRestore()));
  let text = "";
  const service = await record(() => ({ login() {} }), { write: (line) => (text += line) })({ clock: () => 0 });
  service.login({ password: "hunter2" });
  expect(text).toMatch(/"password":"(?!hunter2)[a-z]{6}\d"/);
});

test("equal secrets get equal stand-ins, after a restart too, and another key gives others", async () => {
  const calls = ["first one", "other one", "first one"].map((password) => ({ password }));
  const run = async (options) =>
    (await recorded(async () => null, calls, options)).args.map(({ password }) => password);
  const standIns = await run();
  expect([new Set(standIns).size, standIns[2]]).toEqual([2, standIns[0]]);
  expect(await run({ contract: "accounts" })).toEqual(standIns);
  expect(await run({ key: "ours" })).not.toContain(standIns[0]);
});

test("a secret is kept out of a throw's message", async () => {
  const { text } = await recorded(
    ({ password }) => Promise.reject(new Error(`no ${password}!`)),
    [{ password: "hunter2" }],
  );
  expect(text).toMatch(/"threw":"no (?!hunter2)\w{7}!"/);
});

test("a string that the implementation issued unmarked still matches when it comes back marked", async () => {
  const { args } = await recorded(async () => "issued", [{}, { password: "issued" }]);
  expect(args[1].password).toBe("issued");
});

test("an integer past 2^53 is written exactly", async () => {
  expect((await recorded(async () => 9007199254740993n, [{}])).text).toContain('"reply":9007199254740993');
});
