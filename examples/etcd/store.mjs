import { noop } from "cockatiel";
import { Etcd3 } from "etcd3";

const connect = (port) =>
  new Etcd3({
    hosts: `http://127.0.0.1:${port}`,
    // The client's retries could make a write take effect twice.
    faultHandling: { global: noop, host: () => noop },
    defaultCallOptions: () => ({ deadline: Date.now() + 800 }),
    grpcOptions: { "grpc.max_reconnect_backoff_ms": 200, "grpc.enable_http_proxy": 0 },
  });

/** A request that timed out or lost its leader may still be committed. */
function unknown(error) {
  throw Object.assign(new Error(error.message), { name: "UnknownOutcome" });
}

export default function etcdStore() {
  const members = process.env.CLIENT_PORTS.split(" ").map(connect);
  const serializable = process.env.READS === "serializable";
  const any = () => members[Math.floor(Math.random() * members.length)];
  function cas(key, expected, value) {
    const member = any();
    const test = expected === null ? member.if(key, "Create", "==", 0) : member.if(key, "Value", "==", expected);
    // oxlint-disable-next-line unicorn/no-thenable -- It is the client's word for a transaction's first branch.
    return test.then(member.put(key).value(value)).commit();
  }
  return {
    name: "etcd",
    get: (key) =>
      any()
        .kv.range({ key: Buffer.from(key), serializable })
        .then(({ kvs }) => kvs[0]?.value.toString() ?? null, unknown),
    put: (key, value) =>
      any()
        .put(key)
        .value(value)
        .exec()
        .then(() => null, unknown),
    delete: (key) =>
      any()
        .delete()
        .key(key)
        .exec()
        .then(({ deleted }) => Number(deleted) > 0, unknown),
    cas: (key, expected, value) => cas(key, expected, value).then(({ succeeded }) => succeeded, unknown),
    [Symbol.dispose]: () => members.forEach((member) => member.close()),
  };
}
