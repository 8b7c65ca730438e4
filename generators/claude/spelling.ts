import { distance } from 'fastest-levenshtein';
import { FIELD_NAMES, FIELDS, isKnownModel, isValid } from './fields.ts';
import type { Fields } from './frontmatter.ts';
import {
  currentName,
  EVERY_TOOL,
  effectiveTools,
  kindOf,
  RETIRED_TOOLS,
  TOOL_ALIASES,
} from './tools.ts';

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
  return (
    FIELD_SPELLINGS.get(word) ??
    [...FIELD_SPELLINGS].find(([spelling]) => isSlip(word, spelling))?.[1]
  );
}

/** One letter added, dropped or changed, or two neighbours swapped. */
function isSlip(word: string, spelling: string): boolean {
  if (word.length < 4 || Math.abs(word.length - spelling.length) > 1) return false;
  const at = [...word].findIndex((letter, index) => letter !== spelling[index]);
  return (
    distance(word, spelling) === 1 ||
    word.slice(0, at) + word[at + 1] + word[at] + word.slice(at + 2) === spelling
  );
}

/** The name that a misspelt key can safely be given: the field is free, the value suits it, and no power is added. */
export function safeRename(key: string, fields: Fields): string | undefined {
  const field = intendedField(key);
  const value = fields[key];
  if (!field || field in fields || !isValid(field, value)) return undefined;
  if (Object.keys(fields).some((other) => other !== key && intendedField(other) === field))
    return undefined;
  if (field === 'memory' || field === 'mcpServers') return undefined;
  if (
    field === 'permissionMode' &&
    !['default', 'manual', 'plan', 'dontAsk'].includes(value as string)
  )
    return undefined;
  if (field === 'model' && !isKnownModel(value as string)) return undefined;
  const tools = [value]
    .flat()
    .join(',')
    .replace(/\w+/g, (word) => intendedTool(word) ?? word);
  return field === 'tools' && effectiveTools({ tools }).refused ? undefined : field;
}

/** The tool that a name stands for when its letter case is wrong or the tool has a successor. */
export function intendedTool(name: string): string | undefined {
  const cased = TOOL_SPELLINGS.get(squeezed(name));
  const tool = cased && currentName(RETIRED_TOOLS.get(cased) ?? cased);
  return tool && tool !== currentName(name) && kindOf(tool) !== 'retired' ? tool : undefined;
}
