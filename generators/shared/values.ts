// Small functions on parsed values, collections and words, which every layer needs.

import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';

export type Values = Record<string, unknown>;

export function isMap(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isText(value: unknown): value is string {
  return typeof value === 'string';
}

/** Undefined unless the text is a JSON object. */
export function parseJsonMap(text: string): Values | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isMap(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Whether two values are the same once stored, which drops the keys that are undefined. */
export function isSameJson(left: unknown, right: unknown): boolean {
  const [first, second] = [left, right].map((value) => JSON.parse(JSON.stringify([value])));
  return isDeepStrictEqual(first, second);
}

/** The text of a new JSON file. */
export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function valueAt(data: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (isMap(value) ? value[key] : undefined), data);
}

export function mapAt(data: unknown, ...keys: string[]): Values {
  const value = valueAt(data, ...keys);
  return isMap(value) ? value : {};
}

/** The string there, or the strings of the list there. */
export function stringsAt(data: unknown, ...keys: string[]): string[] {
  return [valueAt(data, ...keys)].flat(2).filter((item) => typeof item === 'string');
}

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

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

/** Lower-case ASCII letters and digits, with a hyphen between words. It may be empty. */
export function slug(text: string): string {
  const plain = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();
  return plain.match(/[a-z0-9]+/g)?.join('-') ?? '';
}

export function firstSentence(text: string): string {
  return text.trim().split(/(?<=\.)\s|\n/)[0] ?? '';
}

export function onOneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function splitAtSpaces(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}
