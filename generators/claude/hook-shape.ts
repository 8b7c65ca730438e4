import type { Fields } from './frontmatter.ts';
import type { Behaviour } from './versions.ts';
import { isMap } from './yaml.ts';

/** The events that can stop a call. Claude Code would rather drop an agent than run it with one of these broken. */
export const GUARD_EVENTS = ['PreToolUse', 'PermissionRequest'];

export const HOOK_EVENTS: string[] = [
  ...GUARD_EVENTS,
  ...`ConfigChange CwdChanged DirectoryAdded Elicitation ElicitationResult FileChanged InstructionsLoaded MessageDisplay
    Notification PermissionDenied PostCompact PostModelSwitch PostToolBatch PostToolUse PostToolUseFailure PreCompact
    PreModelSwitch SessionEnd SessionStart Setup Stop StopFailure SubagentStart SubagentStop TaskCompleted TaskCreated
    TeammateIdle UserPromptExpansion UserPromptSubmit WorktreeCreate WorktreeRemove`.split(/\s+/),
];

const REQUIRED_TEXT = new Map([
  ['command', ['command']],
  ['http', ['url']],
  ['mcp_tool', ['server', 'tool']],
  ['prompt', ['prompt']],
  ['agent', ['prompt']],
]);

type Option = [key: string, expected: string, accepts: (value: unknown) => boolean];

const isText = (value: unknown): boolean => typeof value === 'string';
const isFlag = (value: unknown): boolean => typeof value === 'boolean';
const COMMON_OPTIONS: Option[] = [
  [
    'timeout',
    'a positive number, without quotes',
    (value) => typeof value === 'number' && value > 0,
  ],
  ['if', 'text', isText],
  ['statusMessage', 'text', isText],
  ['once', 'true or false', isFlag],
];
const COMMAND_OPTIONS: Option[] = [
  ['args', 'a list of strings', (value) => Array.isArray(value) && value.every(isText)],
  ['async', 'true or false', isFlag],
  ['shell', 'bash or powershell', (value) => value === 'bash' || value === 'powershell'],
];
const MODEL: Option = ['model', 'text', isText];
const ON_FAILURE: Option = [
  'onFailure',
  'block or continue',
  (value) => value === 'block' || value === 'continue',
];

const FREE_FORM_FIELDS = ['metadata', 'mcpServers', 'lspServers'];
const SEARCH_DEPTH = 3;

/** What is wrong with the agent's guards, if anything. */
export function hookDefect(fields: Fields, behaviour: Behaviour): string | undefined {
  const stray = strayHookKey(fields);
  if (stray) return `"${stray}" holds hooks, but it is not under "hooks"`;
  const { hooks } = fields;
  if (!hooks) return undefined;
  if (!isMap(hooks) || isEntry(hooks))
    return '"hooks" must map an event, such as PreToolUse, to a list';
  for (const [event, entries] of Object.entries(hooks)) {
    if (GUARD_EVENTS.includes(event)) {
      const defect = entries === null ? undefined : eventDefect(event, entries, behaviour);
      if (defect) return defect;
    } else if (
      holdsHooks(entries, SEARCH_DEPTH, !Array.isArray(entries) && !HOOK_EVENTS.includes(event))
    ) {
      return `"hooks.${event}" holds hooks where Claude Code does not look for them`;
    }
  }
  return undefined;
}

export function strayHookKey(fields: Fields): string | undefined {
  return Object.keys(fields).find((key) => {
    if (key === 'hooks' || FREE_FORM_FIELDS.includes(key)) return false;
    return (
      isGuard(key, fields[key]) || holdsHooks(fields[key], SEARCH_DEPTH, !HOOK_EVENTS.includes(key))
    );
  });
}

function isGuard(key: string, value: unknown): boolean {
  return (
    GUARD_EVENTS.includes(key) && value !== null && !(Array.isArray(value) && value.length === 0)
  );
}

/** Whether a value looks like one `{matcher, hooks}` item. */
function isEntry(value: unknown): boolean {
  if (!isMap(value)) return false;
  const { hooks } = value;
  return Array.isArray(hooks)
    ? hooks.length > 0
    : isMap(hooks) && ('matcher' in value || isText(hooks.type));
}

function holdsHooks(value: unknown, depth: number, entriesCount: boolean): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (entriesCount && isEntry(value)) return true;
  return Object.entries(value).some(
    ([key, inner]) =>
      isGuard(key, inner) ||
      (depth > 0 && holdsHooks(inner, depth - 1, entriesCount && !HOOK_EVENTS.includes(key))),
  );
}

/** What is wrong with the list under one event, if anything. */
export function eventDefect(
  event: string,
  entries: unknown,
  behaviour: Behaviour,
): string | undefined {
  if (!Array.isArray(entries))
    return `"${event}" must be a list of items with "matcher" and "hooks"`;
  for (const entry of entries) {
    if (!isMap(entry) || !Array.isArray(entry.hooks))
      return `An item of "${event}" has no inner "hooks" list`;
    if ('matcher' in entry && !isText(entry.matcher))
      return `A "matcher" of "${event}" is not text`;
    const defect = entry.hooks.map((handler) => handlerDefect(handler, behaviour)).find(Boolean);
    if (defect) return `In a hook of "${event}", ${defect}`;
  }
  return undefined;
}

function handlerDefect(handler: unknown, behaviour: Behaviour): string | undefined {
  const required = isMap(handler) ? REQUIRED_TEXT.get(handler.type as string) : undefined;
  if (!isMap(handler) || !required)
    return `"type" must be one of ${[...REQUIRED_TEXT.keys()].join(', ')}`;
  const missing = required.find((key) => !isText(handler[key]));
  if (missing) return `"${missing}" must be text`;
  if (handler.type === 'http' && !URL.canParse(handler.url as string)) return '"url" must be a URL';
  const options = [...COMMON_OPTIONS, ...(handler.type === 'command' ? COMMAND_OPTIONS : [])];
  if (required.includes('prompt')) options.push(MODEL);
  if (behaviour.knowsOnFailure && (handler.type === 'command' || handler.type === 'http'))
    options.push(ON_FAILURE);
  const wrong = options.find(([key, , accepts]) => key in handler && !accepts(handler[key]));
  return wrong && `"${wrong[0]}" must be ${wrong[1]}`;
}
