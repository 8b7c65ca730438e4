import { stripVTControlCharacters } from 'node:util';
import { wrap } from './text.ts';

export interface PackageManager {
  /** Starts a run that creates agents. Arguments follow it directly. */
  create: string;
  /** Starts any other command. */
  run: string;
  /** Whether it keeps the flags before `--` for itself, and drops the `--`. */
  keepsFlags: boolean;
}

const NPM = { create: 'npm create subagent --', run: 'npx create-subagent', keepsFlags: true };

const MANAGERS: [userAgent: RegExp, PackageManager][] = [
  [/^npm\//, NPM],
  [
    /^pnpm\//,
    { create: 'pnpm create subagent', run: 'pnpm dlx create-subagent', keepsFlags: false },
  ],
  // Yarn 1 has no dlx, but its create passes a command's name on like any argument.
  [
    /^yarn\/1\./,
    { create: 'yarn create subagent', run: 'yarn create subagent', keepsFlags: false },
  ],
  [
    /^yarn\//,
    { create: 'yarn create subagent', run: 'yarn dlx create-subagent', keepsFlags: false },
  ],
  [/^bun\//, { create: 'bun create subagent', run: 'bunx create-subagent', keepsFlags: false }],
];

// A command begins a line, a quotation or the rest of a chain. Elsewhere the name stays.
const COMMAND =
  /(?<=^ *|[`"]|: |&& )(?:(?<create>npm create subagent(?: --(?= ))?)|npx create-subagent|(?<=^ +|[`"])create-subagent(?= [a-z-]|$))/g;
const JSON_HINT_KEYS = ['hint', 'allowWith'];

/** The manager that started this run. There is none when the program is installed and called. */
export function packageManager(env: NodeJS.ProcessEnv): PackageManager | undefined {
  const userAgent = env.npm_config_user_agent ?? '';
  return MANAGERS.find(([pattern]) => pattern.test(userAgent))?.[1];
}

/** What starts a run that creates agents, in the form of the manager in use. */
export function createCommand(env: NodeJS.ProcessEnv): string {
  return (packageManager(env) ?? NPM).create;
}

/** Hints are written in npm's form, or with the bare name. This gives them the manager's form. */
export function adaptHint(hint: string, env: NodeJS.ProcessEnv): string {
  const manager = packageManager(env);
  if (!manager) return hint;
  const adaptCommand = (command: string, create: string | undefined): string => {
    if (create === undefined) return manager.run;
    return manager === NPM ? command : manager.create;
  };
  return hint.replace(/.+/g, (line) => line.replace(COMMAND, adaptCommand));
}

/** Adapts the hints in a command's output. Quoted files and diffs stay exactly as they are. */
export function adaptOutput(text: string, env: NodeJS.ProcessEnv): string {
  if (!packageManager(env)) return text;
  const lines: string[] = [];
  let isInDiff = false;
  for (const line of text.split('\n')) {
    const visible = stripVTControlCharacters(line);
    isInDiff = visible.startsWith('@@ ') || (isInDiff && /^[ +\\-]/.test(visible));
    const adapted = isInDiff || visible.startsWith('│') ? line : adaptHint(line, env);
    const isCommandToCopy = /^ *(npm|npx|create-subagent) /.test(visible);
    const needsWrapping = adapted !== line && !isCommandToCopy;
    lines.push(needsWrapping ? wrap(adapted, visible.search(/\S/)) : adapted);
  }
  return lines.join('\n');
}

/** A replacer for `JSON.stringify` that adapts the values that are hints. */
export function adaptJson(env: NodeJS.ProcessEnv): (key: string, value: unknown) => unknown {
  return (key, value) =>
    typeof value === 'string' && JSON_HINT_KEYS.includes(key) ? adaptHint(value, env) : value;
}
