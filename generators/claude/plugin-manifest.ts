// Claude Code loads nothing from a plugin whose plugin.json fails its schema.

import { join } from 'node:path';
import { isMap, isText } from '../shared/values.ts';
import { isServerMap } from './fields.ts';
import type { JsonFile } from './settings.ts';
import type { Behaviour } from './versions.ts';

export interface ManifestDefect {
  key?: string;
  /** A sentence without its full stop. */
  problem: string;
}

type Test = (value: unknown) => boolean;
type KeyRule = [key: string, expected: string, accepts: Test];

function path(ending: RegExp = /$/): Test {
  return (value) => isText(value) && value.startsWith('./') && ending.test(value);
}

function oneOrMore(accepts: Test): Test {
  return (value) => (Array.isArray(value) ? value.every(accepts) : accepts(value));
}

const isJsonPath = path(/\.json$/);
const isBundle: Test = (value) => isText(value) && /^(?:\.\/|https?:).*\.(?:mcpb|dxt)$/.test(value);
const isInlineOrJson: Test = (value) => isMap(value) || isJsonPath(value);
const PATHS = 'one or more paths that start with "./"';
const INLINE_OR_JSON = 'an object, or the path of a .json file that starts with "./"';

const KEY_RULES: KeyRule[] = [
  ['version', 'text', isText],
  ['agents', `${PATHS} and end in ".md", never a folder`, oneOrMore(path(/\.md$/))],
  ['commands', PATHS, (value) => isMap(value) || oneOrMore(path())(value)],
  ['skills', PATHS, oneOrMore((value) => value === '.' || path()(value))],
  ['outputStyles', PATHS, oneOrMore(path())],
  ['hooks', INLINE_OR_JSON, oneOrMore(isInlineOrJson)],
  ['lspServers', INLINE_OR_JSON, oneOrMore(isInlineOrJson)],
  [
    'mcpServers',
    'servers that each have a "command" or "url", or the path of a .json file that starts with "./"',
    oneOrMore((value) => isServerMap(value) || isJsonPath(value) || isBundle(value)),
  ],
  ['dependencies', 'a list', Array.isArray],
  ['userConfig', 'an object', isMap],
];

function isAuthor(value: unknown): boolean {
  if (!isMap(value) || !isText(value.name) || value.name === '') return false;
  return [value.email, value.url].every((part) => part === undefined || isText(part));
}

const METADATA_RULES: KeyRule[] = [
  ['displayName', 'text', isText],
  ['description', 'text', isText],
  ['author', 'an object with a "name"', isAuthor],
  ['homepage', 'a URL', (value) => isText(value) && URL.canParse(value)],
  ['repository', 'text', isText],
  ['license', 'text', isText],
  ['keywords', 'a list of text', (value) => Array.isArray(value) && value.every(isText)],
];

export function manifestFileOf(pluginRoot: string): string {
  return join(pluginRoot, '.claude-plugin', 'plugin.json');
}

/** Why Claude Code rejects a manifest, if it does. */
export function manifestDefect(
  manifest: JsonFile,
  behaviour: Behaviour,
): ManifestDefect | undefined {
  const { values, error, text = '' } = manifest;
  if (error) return { problem: `It is not valid JSON: ${error}` };
  if (text[0] === '\uFEFF' && !behaviour.dropsByteOrderMark) {
    return { problem: 'It starts with a byte-order mark' };
  }
  const { name } = values;
  if (!isText(name) || !name || behaviour.notInPluginNames.test(name)) {
    return { key: 'name', problem: '"name" must be text such as "my-plugin"' };
  }
  const rules = behaviour.skipsBadPluginMetadata ? KEY_RULES : [...KEY_RULES, ...METADATA_RULES];
  for (const [key, expected, accepts] of rules) {
    if (key in values && !accepts(values[key])) {
      return { key, problem: `"${key}" must be ${expected}` };
    }
  }
  return undefined;
}

const RESERVED_NAME =
  /^(?:claude|anthropics?)(?:-|$)|^cc-plugin-|official-(?:claude|anthropic)|(?:claude|anthropic)-official/;
const RESERVED_MARKETPLACES = [
  'agent-skills',
  'builtin',
  'inline',
  'knowledge-work-plugins',
  'life-sciences',
];

/** Whether `claude plugin validate` or `marketplace add` turns this name down. */
export function isReservedName(name: string): boolean {
  return RESERVED_NAME.test(name) || RESERVED_MARKETPLACES.includes(name);
}
