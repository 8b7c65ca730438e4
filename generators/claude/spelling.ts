import { distance } from 'fastest-levenshtein';
import { FIELD_NAMES, FIELDS, isKnownModel, isValid, RAISED_MODES } from './fields.ts';
import type { Fields } from './frontmatter.ts';
import {
  currentName,
  EVERY_TOOL,
  effectiveTools,
  kindOf,
  RETIRED_TOOLS,
  TOOL_ALIASES,
} from './tools.ts';

/** A word without its letter case and separators, so that `max_turns` equals `maxTurns`. */
const squeezed = (word: string): string => word.toLowerCase().replace(/[-_ ]/g, '');

const SYNONYMS = {
  tools: [
    'allowedTools',
    'allowTools',
    'allowedTool',
    'toolsAllowed',
    'permittedTools',
    'availableTools',
  ],
  disallowedTools: [
    'disallowTools',
    'deniedTools',
    'denyTools',
    'disabledTools',
    'blockedTools',
    'forbiddenTools',
  ],
  color: ['colour'],
  description: ['desc'],
};
const FIELD_SPELLINGS = new Map([
  ...FIELD_NAMES.map((field) => [squeezed(field), field] as const),
  ...Object.entries(SYNONYMS).flatMap(([field, words]) =>
    words.map((word) => [squeezed(word), field] as const),
  ),
]);
/** Words in their own right, which other tools use as keys. */
const NOT_TYPOS = [
  'mode',
  'modes',
  'modal',
  'game',
  'same',
  'books',
  'looks',
  'pools',
  'skill-level',
];

const TOOL_SPELLINGS = new Map(
  [...EVERY_TOOL, ...TOOL_ALIASES.keys(), ...RETIRED_TOOLS.keys()].map((tool) => [
    squeezed(tool),
    tool,
  ]),
);

/** The field that an unknown key is a misspelling of. */
export function intendedField(key: string): string | undefined {
  if (FIELDS.has(key) || NOT_TYPOS.includes(key.toLowerCase())) return undefined;
  const word = squeezed(key);
  const exact = FIELD_SPELLINGS.get(word);
  if (exact) return exact;
  for (const [spelling, field] of FIELD_SPELLINGS) {
    if (isTypo(word, spelling)) return field;
  }
  return undefined;
}

/** The key, such as `allowed-tools`, that stands where `field` was meant. */
export function misspeltKey(fields: Fields, field: string): string | undefined {
  return Object.keys(fields).find((key) => intendedField(key) === field);
}

/** One letter added, dropped or changed, or two neighbours swapped. */
function isTypo(word: string, spelling: string): boolean {
  if (word.length < 4 || Math.abs(word.length - spelling.length) > 1) return false;
  if (distance(word, spelling) === 1) return true;
  const at = [...word].findIndex((letter, index) => letter !== spelling[index]);
  const swapped = word.slice(0, at) + word[at + 1] + word[at] + word.slice(at + 2);
  return swapped === spelling;
}

/** The field that a misspelt key can be renamed to: it is free, and the value suits it. */
export function safeRename(key: string, fields: Fields): string | undefined {
  const field = intendedField(key);
  const value = fields[key];
  if (!field || field in fields || !isValid(field, value)) return undefined;
  const hasRival = Object.keys(fields).some(
    (other) => other !== key && intendedField(other) === field,
  );
  return hasRival || !isPlainlyMeant(field, value) ? undefined : field;
}

function isPlainlyMeant(field: string, value: unknown): boolean {
  switch (field) {
    // A misspelling is also a way to turn off a field that grants something.
    case 'memory':
    case 'mcpServers':
      return false;
    case 'permissionMode':
      return !RAISED_MODES.includes(String(value));
    case 'model':
      return isKnownModel(String(value));
    case 'tools': {
      const tools = String(value).replace(/\w+/g, (word) => intendedTool(word) ?? word);
      return !effectiveTools({ tools }).refused;
    }
    default:
      return true;
  }
}

/** The tool that a name stands for when its letter case is wrong or the tool has a successor. */
export function intendedTool(name: string): string | undefined {
  const cased = TOOL_SPELLINGS.get(squeezed(name));
  if (!cased) return undefined;
  const tool = currentName(RETIRED_TOOLS.get(cased) ?? cased);
  return tool === currentName(name) || kindOf(tool) === 'retired' ? undefined : tool;
}
