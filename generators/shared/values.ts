// Tests for values that were parsed from YAML or JSON.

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
