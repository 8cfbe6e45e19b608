export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Key, Item>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

/** For a field that is left out when it is empty. */
export const ifAny = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

export function without<Item>(items: Item[] = [], others: Iterable<Item> = []): Item[] {
  const gone = new Set(others);
  return items.filter((item) => !gone.has(item));
}
