/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(
  items: Item[],
  keyOf: (item: Item) => Key,
): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) addToGroup(groups, keyOf(item), item);
  return groups;
}

export function addToGroup<Item, Key>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  cached(groups, key, (): Item[] => []).push(item);
}

/** Of several items with one key, the first stays. */
export function distinctBy<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  const byKey = new Map<string, Item>();
  for (const item of items) cached(byKey, keyOf(item), () => item);
  return [...byKey.values()];
}

/** What `cache` holds for the key. The first time, that is what `compute` gives. */
export function cached<Key, Value>(
  cache: Map<Key, Value> | WeakMap<Key & object, Value>,
  key: Key,
  compute: () => Value,
): Value {
  const known = cache as Map<Key, Value>;
  if (!known.has(key)) known.set(key, compute());
  return known.get(key) as Value;
}

/** Does `work` at the first call, and gives its result at every call. */
export function once<Value>(work: () => Value): () => Value {
  let result: Value | undefined;
  return () => (result ??= work());
}
