interface Store<K, V> {
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** What the store holds for the key, made on first use. */
export function remembered<K, V>(store: Store<K, V>, key: K, make: (key: K) => V): V {
  let value = store.get(key);
  if (value === undefined) store.set(key, (value = make(key)));
  return value;
}

/** A function of one object that runs once for each, and keeps none of them alive. */
export function memoised<K extends object, V>(make: (key: K) => V): (key: K) => V {
  const store = new WeakMap<K, V>();
  return (key) => remembered(store, key, make);
}

const expressions = new Map<string, RegExp>();

export function regExpOf(pattern: string): RegExp {
  return remembered(expressions, pattern, () => new RegExp(pattern, "u"));
}
