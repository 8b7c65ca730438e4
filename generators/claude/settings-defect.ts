import { addToGroup, isMap } from '../shared/values.ts';
import { eventDefect, GUARD_EVENTS, HOOK_EVENTS } from './hook-shape.ts';
import SHAPES from './settings-shapes.json';
import { behaviourOf, NEWEST_VERSION, testedVersionFor } from './versions.ts';

export interface SettingsDefect {
  /** The keys that lead to the bad value. */
  path: string[];
  problem: string;
}

/** A row of settings-shapes.json, which `npm run settings` derives from the Agent SDK's typings. */
interface Shape {
  types: string[];
  values?: unknown[];
  /** The faults for which the newest Claude Code skips the file. It tolerates all others. */
  fatal: string[];
  /** The same for each older version that differs. */
  older?: Record<string, string[] | undefined>;
}

/** By path, where `*` is any key of a map and `[]` any item of a list. */
function shapeAt(pattern: string): Shape | undefined {
  return Object.hasOwn(SHAPES, pattern) ? (SHAPES as Record<string, Shape>)[pattern] : undefined;
}

let keysByPrefix: Map<string, string[]> | undefined;

/** The named keys of a map, whose path ends in a dot. The table is loaded only when it is needed. */
function keysBelow(prefix: string): string[] {
  if (!keysByPrefix) {
    keysByPrefix = new Map();
    for (const path of Object.keys(SHAPES)) {
      const start = path.lastIndexOf('.') + 1;
      const key = path.slice(start);
      if (/^[$\w]+$/.test(key)) addToGroup(keysByPrefix, path.slice(0, start), key);
    }
  }
  return keysByPrefix.get(prefix) ?? [];
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  null: 'null',
};

const DEMANDS: Record<string, string> = {
  missing: 'is missing',
  empty: 'must not be empty',
  zero: 'must not be 0',
  negative: 'must not be negative',
  fraction: 'must be a whole number',
  'over-one': 'must be at most 1',
};

/** The first value for which Claude Code skips a whole settings file, hooks included. */
export function settingsDefect(
  settings: unknown,
  version: string = NEWEST_VERSION,
): SettingsDefect | undefined {
  if (!isMap(settings)) return { path: [], problem: 'settings must be a JSON object' };
  return defectBelow(settings, '', [], testedVersionFor(version)) ?? hooksDefect(settings, version);
}

function defectBelow(
  parent: unknown,
  parentPattern: string,
  parentPath: string[],
  version: string,
): SettingsDefect | undefined {
  for (const [key, pattern, value] of listChildren(parent, parentPattern)) {
    const shape = shapeAt(pattern);
    if (!shape) continue;
    const path = [...parentPath, key];
    const fatal = shape.older?.[version] ?? shape.fatal;
    const fault = listFaults(value, shape).find((each) => fatal.includes(each));
    if (fault) return { path, problem: `"${path.join('.')}" ${demandOf(fault, shape)}` };
    const inner = defectBelow(value, pattern, path, version);
    if (inner) return inner;
  }
  return undefined;
}

/** Each item or key with the pattern of its shape. A known key that is absent is undefined. */
function listChildren(parent: unknown, pattern: string): [string, string, unknown][] {
  if (Array.isArray(parent)) return parent.map((item, at) => [`${at}`, `${pattern}.[]`, item]);
  if (!isMap(parent)) return [];
  const prefix = pattern && `${pattern}.`;
  const knownKeys = keysBelow(prefix);
  const keys = new Set([...Object.keys(parent), ...knownKeys]);
  return [...keys].map((key) => [key, prefix + (knownKeys.includes(key) ? key : '*'), parent[key]]);
}

/** A value of the wrong type has the name of that type as its fault. */
function listFaults(value: unknown, { types, values }: Shape): string[] {
  if (value === undefined) return ['missing'];
  const type = typeOf(value);
  if (!types.includes(type)) return [type];
  if (typeof value === 'string' && values && !values.includes(value)) return ['unlisted'];
  if (value === '') return ['empty'];
  if (typeof value !== 'number') return [];
  const faults: string[] = [];
  if (value === 0) faults.push('zero');
  if (value < 0) faults.push('negative');
  if (value > 1) faults.push('over-one');
  if (!Number.isInteger(value)) faults.push('fraction');
  return faults;
}

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

function demandOf(fault: string, { types, values }: Shape): string {
  const expected = values
    ? `one of ${values.join(', ')}`
    : types.map((type) => TYPE_NAMES[type]).join(' or ');
  return DEMANDS[fault] ?? `must be ${expected}`;
}

/** Newer versions skip the file for a broken guard, and the oldest for any broken list of hooks. */
function hooksDefect(
  settings: Record<string, unknown>,
  version: string,
): SettingsDefect | undefined {
  const behaviour = behaviourOf(version);
  const { rejectsMalformedHooks } = behaviour;
  const stray = GUARD_EVENTS.find((event) => settings[event]);
  if (stray && rejectsMalformedHooks) {
    return { path: [stray], problem: `"${stray}" must stand under "hooks"` };
  }
  const hooks = isMap(settings.hooks) ? settings.hooks : {};
  for (const event of rejectsMalformedHooks ? GUARD_EVENTS : HOOK_EVENTS) {
    const entries = hooks[event] ?? [];
    if (!rejectsMalformedHooks && !Array.isArray(entries)) continue;
    const problem = eventDefect(event, entries, behaviour);
    if (problem) return { path: ['hooks', event], problem };
  }
  return undefined;
}
