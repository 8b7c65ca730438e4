import type { Hook } from '../claude/hooks.ts';
import { commandOf } from './agent.ts';

/** A file that a hook runs. */
export interface Script {
  /** Without quotes, and with its variables still in it. */
  path: string;
  /** Undefined if the file is run by itself, and so needs the executable bit. */
  interpreter?: string;
  /** A variable in it stands outside quotes, so a space in its value splits it. */
  splits: boolean;
}

const MAX_COMMAND_LENGTH = 10_000;
const TOKEN = /(?:\$\([^()]*\)|"[^"]*"|'[^']*'|\\.|[^\s;&|()"'\\])+|[;&|()\n]/g;
const SEPARATOR = /^[;&|()\n]$/;
const LEAD_IN = /^(?:if|then|else|elif|do|while|until|exec|env|command|time|[!{]|\w+=.*)$/s;
const INTERPRETER = /^(?:(?:ba|z|da)?sh|node|bun|tsx|python[\d.]*|ruby|perl|php|pwsh|source|\.)$/;
const SCRIPT_ENDING = /\.(?:sh|bash|[cm]?[jt]s|py|rb|pl|php|ps1)$/;
const CODE_OPTION = /^-(?:[a-z]*[cemp]|-eval|-print|Command)$/;

/** The scripts that a hook's command plainly names. What takes a shell to work out is left alone. */
export function scriptsOf(hook: Hook): Script[] {
  const { args } = hook.handler;
  const command = commandOf(hook);
  if (Array.isArray(args)) return scriptIn([command, ...args].map((word) => `"${word}"`));
  if (command.length > MAX_COMMAND_LENGTH) return [];
  const hasCase = /\bcase\s/.test(command);
  const commands: string[][] = [[]];
  for (const token of command.match(TOKEN) ?? []) {
    if (token.startsWith('#') || token.startsWith('<<')) break;
    // What stands before a lone ")" is a pattern of a `case`, which can look like a path.
    if (token === ')' && hasCase) commands.pop();
    if (SEPARATOR.test(token)) commands.push([]);
    else commands.at(-1)?.push(token);
  }
  return commands.flatMap((words) =>
    scriptIn(
      words.slice(
        Math.max(
          0,
          words.findIndex((word) => !LEAD_IN.test(word)),
        ),
      ),
    ),
  );
}

function scriptIn([first = '', ...rest]: string[]): Script[] {
  const program = unquoted(first).split('/').at(-1) ?? '';
  if (LEAD_IN.test(first) || /^\d?[<>]/.test(first)) return [];
  if (!INTERPRETER.test(program)) return first.includes('/') ? [scriptAt(first)] : [];
  const at = rest.findIndex(
    (word) => SCRIPT_ENDING.test(unquoted(word)) || !unquoted(word).startsWith('-'),
  );
  const word = rest[at];
  if (word === undefined || rest.slice(0, at).some((option) => CODE_OPTION.test(unquoted(option))))
    return [];
  const isPath =
    /^[^-<>]/.test(unquoted(word)) && (word.includes('/') || SCRIPT_ENDING.test(unquoted(word)));
  return isPath ? [{ ...scriptAt(word), interpreter: program }] : [];
}

function scriptAt(word: string): Script {
  return {
    path: unquoted(word),
    splits: /\$\{?CLAUDE_PROJECT_DIR/.test(word.replace(/"[^"]*"/g, '')),
  };
}

function unquoted(word: string): string {
  return word.replace(/"([^"]*)"|'([^']*)'|\\(.)/g, '$1$2$3');
}
