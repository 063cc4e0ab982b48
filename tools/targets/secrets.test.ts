import { execFileSync } from "node:child_process";
import { afterEach, expect, test, vi } from "vitest";
import { publicCommand, targetFlags } from "./flags.js";
import { createMask, secretsOf } from "./secrets.js";
import { createTail } from "./target.js";
import { adapterRunning, runSteps } from "./testing/adapters.js";

afterEach(() => vi.unstubAllEnvs());

const target = {
  url: "http://ada:open%20sesame@127.0.0.1/rpc?key=query%2Fsecret&mode=test",
  headers: { authorization: "Bearer hush-0123456789", "x-key": 'a"quoted' },
};

test.each([
  ["bad Bearer hush-0123456789", "bad [hidden]"],
  ['"token hush-0123…', '"token [hidden]…'],
  ["…456789 was refused", "…[hidden] was refused"],
  ['"a\\"quoted"', '"[hidden]"'],
  ["POST /rpc?key=query%2Fsecret&mode=test", "POST /rpc?[hidden]"],
  ["no key query/secret", "no key [hidden]"],
  ["open sesame", "[hidden]"],
  [`Basic ${btoa("ada:open sesame")}`, "Basic [hidden]"],
  ["a test for ada…", "a test for ada…"],
])("an echo of %s is reported as %s", (text, shown) => {
  expect(createMask(secretsOf(target))(text)).toBe(shown);
});

test.each([
  ["DB_PASSWORD=hunter2 run", 'DB_PASSWORD="$DB_PASSWORD" run'],
  ["env PGPASSWORD='two words' run", 'env PGPASSWORD="$PGPASSWORD" run'],
  ["DB_PASSWORD=pa$5word run", 'DB_PASSWORD="$DB_PASSWORD" run'],
  ["run --api-key hunter2 --mode fast", 'run --api-key "$API_KEY" --mode fast'],
  ["run postgres://ada:p@ss@db/x", 'run postgres://ada:"$URL_PASSWORD"@db/x'],
  ["run 'redis://:hunter2@db'", `run 'redis://:'"$URL_PASSWORD"'@db'`],
  ['run "host=db password=hunter2 user=ada"', 'run "host=db password=${PASSWORD} user=ada"'],
  ['docker run -e "DB_PASSWORD=two words" image', 'docker run -e "DB_PASSWORD=${DB_PASSWORD}" image'],
  ["sh -c 'TOKEN=hunter2 run'", `sh -c 'TOKEN='"$TOKEN"' run'`],
  ['run -H "Authorization: Bearer hunter2"', 'run -H "Authorization: Bearer ${TOKEN}"'],
  [`run '{"clientSecret": "hunter2"}'`, `run '{"clientSecret": "'"$CLIENT_SECRET"'"}'`],
  ["sshpass -p hunter2 ssh -p 22 db run", 'sshpass -p "$PASSWORD" ssh -p 22 db run'],
  ["mysql -u ada -phunter2 <reset.sql && run", 'mysql -u ada -p"$PASSWORD" <reset.sql && run'],
  ["redis-cli -a hunter2 flushall; run -a all", 'redis-cli -a "$PASSWORD" flushall; run -a all'],
  ["TOKEN=first1 run --token=second", 'TOKEN="$TOKEN" run --token="$TOKEN_2"'],
])("the command %s is shown as %s", (command, shown) => {
  expect(publicCommand(command)).toBe(shown);
});

test.each([
  'DB_PASSWORD="$DB_PASSWORD" run',
  "TOKEN=$(cat token) run",
  "TOKEN_FILE=/run/token AUTH=true python3 keys.py --author ada http://127.0.0.1:80/",
])("the command %s holds no secret", (command) => {
  expect(publicCommand(command)).toBe(command);
});

test("a shell reads the replay flags back as they were given", () => {
  vi.stubEnv("API_TOKEN", "hush-0123456789");
  const flags = targetFlags({ ...target, url: "http://ada:pw@127.0.0.1/a$b?key=k", timeoutMs: 1500 });
  const env = { API_TOKEN: "hush-0123456789", URL_USER: "ada", URL_PASSWORD: "pw", URL_KEY: "k", X_KEY_HEADER: "x" };
  expect(flags).not.toMatch(/hush|quoted|ada/);
  expect(execFileSync("/bin/sh", ["-c", `printf '%s|' ${flags}`], { env, encoding: "utf8" })).toBe(
    "--url|http://ada:pw@127.0.0.1/a$b?key=k|--header|authorization: Bearer hush-0123456789|--header|x-key: x|--timeout|1500ms|",
  );
});

test("a log is masked by form, where the secret came from a file", () => {
  const tail = createTail();
  tail.add("connect(token=token)\ncannot reach postgres://ada:hunter2@db with API_KEY=abc123\n");
  expect(tail.text()).toBe("connect(token=token)\ncannot reach postgres://ada:[hidden]@db with API_KEY=[hidden]");
});

test.each([
  ["its stderr", "console.error(secrets); process.exit(1);"],
  ["a throw", "console.log(JSON.stringify({ id, error: { code: 1, message: secrets } }));"],
  ["a reply", "console.log(JSON.stringify({ id, result: { [process.env.API_TOKEN]: secrets } }));"],
  ["a stray line", "console.log(secrets);"],
  ["its own fault", "console.log(JSON.stringify({ id, error: { code: -1, message: secrets } }));"],
])("no secret of the command or the environment gets out through %s", async (_, statement) => {
  vi.stubEnv("API_TOKEN", "hush-one");
  vi.stubEnv("DATABASE_URL", "postgres://ada:hush-two@db/x");
  const secrets =
    "const { API_TOKEN, DB_PASSWORD } = process.env, secrets = [API_TOKEN, 'hush-' + 'two', DB_PASSWORD].join();";
  const cmd = `DB_PASSWORD=hush-three ${adapterRunning(secrets + statement)}`;
  const shown = await runSteps([{ parallel: [[{ call: "read" }], [{ call: "acquire", args: [1] }]] }], { cmd }).then(
    (run) => JSON.stringify(run),
    (error) => error.stack,
  );
  expect(shown).toContain("[hidden]");
  expect(shown).not.toContain("hush");
});

test("a weak password that is also a word of the contract leaves the repro whole", async () => {
  vi.stubEnv("DB_PASSWORD", "read");
  const cmd = adapterRunning("console.log(JSON.stringify({ id, result: 7 }));");
  const { result, findings } = await runSteps([{ call: "read" }], { cmd });
  expect([result.failure.rule, findings[0].repro.sequences[0].steps]).toEqual(["read.count", [{ call: "read" }]]);
});

test("one cookie of several, and the password of a Basic header, are secrets", () => {
  const headers = { Cookie: "a=b; sid=hush/one=1", Authorization: `Basic ${btoa("ada:hush-two")}` };
  expect(createMask(secretsOf({ headers }))("a b hush/one=1 hush-two")).toBe("a b [hidden] [hidden]");
});
