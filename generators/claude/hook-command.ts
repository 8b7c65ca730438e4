import { isAbsolute, posix } from 'node:path';
import type { AndOr, Command, SyntaxNode, Word } from 'unbash';
import { shellNodes, wordsOf } from '../shared/shell-tree.ts';
import { commandOf, type Hook } from './hooks.ts';

/**
 * What a path starts from: the folder that the session is in (`working`) or started in (`launch`),
 * the repo root, a search upward, the user's Claude Code folder, their home, or the plugin.
 */
export type PathBase =
  'working' | 'launch' | 'repo' | 'upward' | 'config' | 'home' | 'plugin' | 'absolute' | 'unknown';

export interface HookPath {
  /** Without quotes, and with its variables still in it. */
  text: string;
  base: PathBase;
  /** What follows the base. */
  rest: string;
}

export interface HookScript extends HookPath {
  /** Undefined if the file is run by itself, and so needs the executable bit. */
  interpreter?: string;
  /** The launch folder stands outside quotes, so a space in it splits the path. */
  splits: boolean;
}

/** What can be told of a hook's command without running it. */
interface HookCommand {
  scripts: HookScript[];
  /**
   * Every word, read as a path. Scripts are among them, and so are the files that they are given.
   */
  paths: HookPath[];
  /** It ends in `|| exit 2`, so a script that fails blocks the call. */
  failsClosed: boolean;
}

type Argument = Pick<Word, 'value' | 'parts'>;

export const SCRIPT_ENDING = /\.(?:(?:ba|z)?sh|[cm]?[jt]s|py|rb|pl|php|ps1|lua|jq|awk)$/;

const BASES: [RegExp, PathBase][] = [
  [/^\$(?:CLAUDE_PROJECT_DIR\b|\{CLAUDE_PROJECT_DIR(?::-[^}]*)?\})/, 'launch'],
  [/^\$\(git rev-parse --show-toplevel\)/, 'repo'],
  [/^\$(?:CLAUDE_CONFIG_DIR\b|\{CLAUDE_CONFIG_DIR(?::-[^}]*)?\})/, 'config'],
  [/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, 'home'],
  [/^\$(?:CLAUDE_PLUGIN_ROOT\b|\{CLAUDE_PLUGIN_ROOT\})/, 'plugin'],
];
const WRAPPER = /^(?:exec|env|command|\w+=.*)$/s;
const INTERPRETER = /^(?:(?:ba|z|da)?sh|node|bun|tsx|python[\d.]*|ruby|perl|php|pwsh|source|\.)$/;
const CODE_OPTION = /^-(?:[a-z]*[cemp]|-eval|-print|Command)$/;

export function readHookCommand(hook: Hook): HookCommand {
  const { args } = hook.handler;
  if (Array.isArray(args)) {
    const words = [commandOf(hook), ...args].map((word) => ({ value: String(word) }));
    return { ...filesNamedBy([words]), failsClosed: false };
  }
  const nodes = shellNodes(commandOf(hook));
  const commands = nodes.filter((node) => node.type === 'Command');
  return { ...filesNamedBy(commands.map(wordsOf)), failsClosed: endsInBlock(nodes, commands) };
}

function filesNamedBy(commands: Argument[][]): Pick<HookCommand, 'scripts' | 'paths'> {
  const scripts: HookScript[] = [];
  const paths: HookPath[] = [];
  let folder = pathOf('', undefined);
  for (const words of commands) {
    if (words[0]?.value === 'cd') {
      folder = folderAfter(words[1]?.value ?? '~', folder);
      continue;
    }
    paths.push(...words.map(({ value }) => pathOf(value, folder)));
    const { word, interpreter } = scriptIn(words) ?? {};
    if (word) scripts.push({ ...pathOf(word.value, folder), interpreter, splits: splits(word) });
  }
  return { scripts, paths };
}

function folderAfter(target: string, folder: HookPath): HookPath {
  if (target === '..') return { text: target, base: 'upward', rest: '' };
  const next = pathOf(target, folder);
  // A search upward may end with a fallback that only the shell can work out.
  return next.base === 'unknown' && folder.base === 'upward' ? folder : next;
}

function pathOf(text: string, folder: HookPath | undefined): HookPath {
  const [start, base] = BASES.find(([pattern]) => pattern.test(text)) ?? [];
  const rest = start ? text.replace(start, '').replace(/^\//, '') : text;
  if (/[$`*?%~\\]/.test(rest)) return { text, base: 'unknown', rest };
  if (base) return { text, base, rest };
  if (isAbsolute(text)) return { text, base: 'absolute', rest };
  return { text, base: folder?.base ?? 'working', rest: posix.join(folder?.rest ?? '', rest) };
}

function scriptIn(words: Argument[]): { word: Argument; interpreter?: string } | undefined {
  const start = words.findIndex(({ value }) => !WRAPPER.test(value));
  const [program, ...args] = start < 0 ? [] : words.slice(start);
  if (!program) return undefined;
  const interpreter = posix.basename(program.value);
  if (!INTERPRETER.test(interpreter)) {
    return program.value.includes('/') ? { word: program } : undefined;
  }
  for (const word of args) {
    const { value } = word;
    if (CODE_OPTION.test(value)) return undefined;
    if (value.startsWith('-')) continue;
    return value.includes('/') || SCRIPT_ENDING.test(value) ? { word, interpreter } : undefined;
  }
  return undefined;
}

function splits({ parts = [] }: Argument): boolean {
  const unquoted = parts.filter(({ type }) => type.endsWith('Expansion'));
  return unquoted.some(({ text }) => text.includes('CLAUDE_PROJECT_DIR'));
}

/** Whether the last command is an `exit 2` that follows a `||`. */
function endsInBlock(nodes: SyntaxNode[], commands: Command[]): boolean {
  const last = commands.at(-1);
  if (last?.name?.value !== 'exit' || wordsOf(last)[1]?.value !== '2') return false;
  const leadsToLast = (list: AndOr): boolean =>
    list.operators.at(-1) === '||' && list.pos <= last.pos && last.end <= list.end;
  return nodes.some((node) => node.type === 'AndOr' && leadsToLast(node));
}
