interface Store<K, V> {
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** What the store holds for the key, made on first use. Undefined is not kept. */
export function remembered<K, V>(store: Store<K, V>, key: K, make: (key: K) => V): V {
  let value = store.get(key);
  if (value === undefined) store.set(key, (value = make(key)));
  return value;
}

/** A function of one argument that runs once for each. Objects are told apart by identity, and none is kept alive. */
export function memoised<K, V>(make: (key: K) => V): (key: K) => V {
  const objects = new WeakMap<K & object, V>();
  let primitives: Map<K, V> | undefined;
  return (key) =>
    typeof key === "object" && key !== null
      ? remembered(objects, key, make)
      : remembered((primitives ??= new Map()), key, make);
}
