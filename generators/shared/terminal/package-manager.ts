import { stripVTControlCharacters } from 'node:util';
import { wrap } from './text.ts';

export interface PackageManager {
  /** Starts a run that creates agents. Arguments follow it directly. */
  create: string;
  /** Starts any other command. */
  run: string;
  /** Whether it keeps the flags before `--` for itself, and drops the `--`. */
  keepsFlags: boolean;
  /** It hands the arguments to a shell without their quotes, which splits and expands them. */
  dropsQuotes?: true;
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
    {
      create: 'yarn create subagent',
      run: 'yarn create subagent',
      keepsFlags: false,
      dropsQuotes: true,
    },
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
const QUOTED_ARGUMENT = /create[ -]subagent(?:\\\n|[^`\n])*[ =]['"]/;
const JSON_HINT_KEYS = ['hint', 'allowWith'];

/** The manager that started this run. There is none when the program is installed and called. */
export function packageManager(env: NodeJS.ProcessEnv): PackageManager | undefined {
  const userAgent = env.npm_config_user_agent ?? '';
  return MANAGERS.find(([pattern]) => pattern.test(userAgent))?.[1];
}

/** The manager to write this text's commands for. npm stands in for one that would garble them. */
function managerFor(text: string, env: NodeJS.ProcessEnv): PackageManager | undefined {
  const manager = packageManager(env);
  return manager?.dropsQuotes && QUOTED_ARGUMENT.test(text) ? NPM : manager;
}

/** Hints are written in npm's form, or with the bare name. This gives them the manager's form. */
export function adaptHint(hint: string, env: NodeJS.ProcessEnv): string {
  const manager = managerFor(hint, env);
  return manager ? inFormOf(manager, hint) : hint;
}

function inFormOf(manager: PackageManager, hint: string): string {
  const adaptCommand = (command: string, create: string | undefined): string => {
    if (create === undefined) return manager.run;
    return manager === NPM ? command : manager.create;
  };
  return hint.replace(/.+/g, (line) => line.replace(COMMAND, adaptCommand));
}

/** Adapts the hints in a command's output. Quoted files and diffs stay exactly as they are. */
export function adaptOutput(text: string, env: NodeJS.ProcessEnv): string {
  const manager = managerFor(text, env);
  if (!manager) return text;
  const lines: string[] = [];
  let isInDiff = false;
  for (const line of text.split('\n')) {
    const visible = stripVTControlCharacters(line);
    isInDiff = visible.startsWith('@@ ') || (isInDiff && /^[ +\\-]/.test(visible));
    const adapted = isInDiff || visible.startsWith('│') ? line : inFormOf(manager, line);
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
