import { isMap, isText, splitAtSpaces } from '../shared/values.ts';
import type { Fields } from './frontmatter.ts';
import type { Behaviour } from './versions.ts';

/** The events that can stop a call. Claude Code drops an agent in which one is malformed. */
export const GUARD_EVENTS = ['PreToolUse', 'PermissionRequest'];

/** `HOOK_EVENTS` in the Agent SDK's typings, held by a test. */
export const HOOK_EVENTS: string[] = [
  ...GUARD_EVENTS,
  ...splitAtSpaces(`ConfigChange CwdChanged DirectoryAdded Elicitation ElicitationResult FileChanged
    InstructionsLoaded Interrupt MessageDisplay Notification PermissionDenied PostCompact
    PostModelSwitch PostToolBatch PostToolUse PostToolUseFailure PreCompact PreModelSwitch
    PreSkillShellCommand SessionEnd SessionStart Setup Stop StopFailure SubagentStart SubagentStop
    TaskCompleted TaskCreated TeammateIdle UserPromptExpansion UserPromptSubmit WorktreeCreate
    WorktreeRemove`),
];

const REQUIRED_TEXT = new Map([
  ['command', ['command']],
  ['http', ['url']],
  ['mcp_tool', ['server', 'tool']],
  ['prompt', ['prompt']],
  ['agent', ['prompt']],
]);

type Option = [key: string, expected: string, accepts: (value: unknown) => boolean];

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

interface HookDefect {
  /** A sentence without its full stop. */
  problem: string;
  /** The top-level key that holds the mistake, and the inner key nearest to it. */
  at: { key: string; text?: string };
}

function defectAt(innerKey: string | undefined, problem: string): HookDefect {
  return { problem, at: { key: 'hooks', text: innerKey } };
}

/** What is wrong with the agent's guards, if anything. */
export function hookDefect(fields: Fields, behaviour: Behaviour): HookDefect | undefined {
  const key = misplacedHookKey(fields);
  if (key) return { problem: `"${key}" holds hooks, but it is not under "hooks"`, at: { key } };
  const { hooks } = fields;
  if (!hooks) return undefined;
  if (!isMap(hooks) || isEntry(hooks)) {
    return defectAt(undefined, '"hooks" must map an event, such as PreToolUse, to a list');
  }
  for (const [event, entries] of Object.entries(hooks)) {
    if (GUARD_EVENTS.includes(event)) {
      const defect = entries === null ? undefined : entriesDefect(event, entries, behaviour);
      if (defect) return defect;
      continue;
    }
    const looksForEntries = !Array.isArray(entries) && !HOOK_EVENTS.includes(event);
    if (holdsHooks(entries, SEARCH_DEPTH, looksForEntries)) {
      return defectAt(
        event,
        `"hooks.${event}" holds hooks where Claude Code does not look for them`,
      );
    }
  }
  return undefined;
}

function misplacedHookKey(fields: Fields): string | undefined {
  return Object.keys(fields).find((key) => {
    if (key === 'hooks' || FREE_FORM_FIELDS.includes(key)) return false;
    if (isGuard(key, fields[key])) return true;
    return holdsHooks(fields[key], SEARCH_DEPTH, !HOOK_EVENTS.includes(key));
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

function holdsHooks(value: unknown, depth: number, looksForEntries: boolean): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (looksForEntries && isEntry(value)) return true;
  return Object.entries(value).some(
    ([key, inner]) =>
      isGuard(key, inner) ||
      (depth > 0 && holdsHooks(inner, depth - 1, looksForEntries && !HOOK_EVENTS.includes(key))),
  );
}

/** What is wrong with the list under one event, if anything. */
export function eventDefect(
  event: string,
  entries: unknown,
  behaviour: Behaviour,
): string | undefined {
  return entriesDefect(event, entries, behaviour)?.problem;
}

function entriesDefect(
  event: string,
  entries: unknown,
  behaviour: Behaviour,
): HookDefect | undefined {
  if (!Array.isArray(entries)) {
    return defectAt(event, `"${event}" must be a list of items with "matcher" and "hooks"`);
  }
  for (const entry of entries) {
    if (!isMap(entry) || !Array.isArray(entry.hooks)) {
      return defectAt(event, `An item of "${event}" has no inner "hooks" list`);
    }
    if ('matcher' in entry && !isText(entry.matcher)) {
      return defectAt('matcher', `A "matcher" of "${event}" is not text`);
    }
    for (const handler of entry.hooks) {
      const [key, expected] = badHandlerKey(handler, behaviour) ?? [];
      if (key) return defectAt(key, `In a hook of "${event}", "${key}" must be ${expected}`);
    }
  }
  return undefined;
}

function badHandlerKey(
  handler: unknown,
  behaviour: Behaviour,
): [key: string, expected: string] | undefined {
  const required = isMap(handler) ? REQUIRED_TEXT.get(handler.type as string) : undefined;
  if (!isMap(handler) || !required) {
    return ['type', `one of ${[...REQUIRED_TEXT.keys()].join(', ')}`];
  }
  const missing = required.find((key) => !isText(handler[key]));
  if (missing) return [missing, 'text'];
  const { type } = handler;
  if (type === 'http' && !URL.canParse(handler.url as string)) return ['url', 'a URL'];
  const options = [...COMMON_OPTIONS];
  if (type === 'command') options.push(...COMMAND_OPTIONS);
  if (required.includes('prompt')) options.push(MODEL);
  if (behaviour.knowsOnFailure && (type === 'command' || type === 'http')) options.push(ON_FAILURE);
  const wrong = options.find(([key, , accepts]) => key in handler && !accepts(handler[key]));
  return wrong && [wrong[0], wrong[1]];
}
