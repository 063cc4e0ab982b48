import Valkey from "iovalkey";

// A command that is sent again after a lost reply could take effect twice.
const once = { autoResendUnfulfilledCommands: false, maxRetriesPerRequest: 0, commandTimeout: 1000 };
const connect = (port) =>
  new Valkey({ host: "127.0.0.1", port, retryStrategy: () => 50, ...once }).on("error", () => {});

const CAS = `if redis.call("GET", KEYS[1]) ~= (ARGV[2] or false) then return 0 end
  redis.call("SET", KEYS[1], ARGV[1])
  return 1`;

/** With no reply, a command may or may not have run. */
function unknown(error) {
  throw error.name === "ReplyError" ? error : Object.assign(new Error(error.message), { name: "UnknownOutcome" });
}

export default function valkeyStore() {
  const { VALKEY_PORT, VALKEY_READ_PORT } = process.env;
  const primary = connect(VALKEY_PORT);
  const reader = VALKEY_READ_PORT ? connect(VALKEY_READ_PORT) : primary;
  primary.defineCommand("cas", { numberOfKeys: 1, lua: CAS });
  return {
    name: "Valkey",
    get: (key) => reader.get(key).catch(unknown),
    put: (key, value) => primary.set(key, value).then(() => null, unknown),
    putFor: (key, value, ms) => primary.set(key, value, "PX", ms).then(() => null, unknown),
    append: (key, value) => primary.append(key, value).then(() => null, unknown),
    delete: (key) => primary.del(key).then(Boolean, unknown),
    cas: (key, expected, value) => primary.cas(key, value, expected ?? []).then(Boolean, unknown),
    [Symbol.dispose]: () => [primary, reader].forEach((client) => client.disconnect()),
  };
}
