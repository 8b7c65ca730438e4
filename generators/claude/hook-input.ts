import { basename } from 'node:path';
import type { Command, SyntaxNode } from 'unbash';
import { shellNodes, wordsOf } from '../shared/shell-tree.ts';

/**
 * Names under which hooks often expect the tool call. Claude Code sets none: it uses standard
 * input.
 */
const NEVER_SET =
  /^(?:(?:CLAUDE_)?TOOL_(?:INPUT|NAME|ARGS?|PARAMS|USE)\w*|CLAUDE_(?:FILE_PATHS?|(?:BASH_)?COMMAND))$/;
const ENVIRONMENT_READ = /\b(?:env|environ|getenv|ENV)\b(?:\.get)?[.[({]\s*['"]?(\w+)/g;
/** These take standard input, or may set the variable themselves. */
const TAKES_INPUT = /^(?:read|jq|source|\.|eval)$/;
const INTERPRETER_OR_SCRIPT = /^(?:python[\d.]*|node|bun|deno|ruby|perl|uv|(?:ba|z)?sh|.+\.\w+)$/;
const INPUT_READ = /stdin|readFileSync\(\s*0|\binput\(/i;

/** A variable that a shell script reads in place of its input, although nothing sets it. */
export function unsetVariableInShell(source: string): string | undefined {
  if (source.includes('/dev/stdin')) return undefined;
  const nodes = shellNodes(source);
  if (nodes.some((node) => node.type === 'Command' && takesInput(node, nodes))) return undefined;
  const isAssigned = (name: string): boolean =>
    new RegExp(String.raw`\b(?:for\s+${name}\b|(?<!\$)${name}:?=)`).test(source);
  return nodes.map(variableOf).find((name) => NEVER_SET.test(name) && !isAssigned(name));
}

/** The same for a script in any other language. */
export function unsetVariableInCode(source: string): string | undefined {
  if (INPUT_READ.test(source)) return undefined;
  const names = [...source.matchAll(ENVIRONMENT_READ)].map(([, name = '']) => name);
  return names.find((name) => NEVER_SET.test(name));
}

function variableOf(node: SyntaxNode): string {
  if (node.type === 'ParameterExpansion') return node.parameter;
  return node.type === 'SimpleExpansion' ? node.text.slice(1) : '';
}

function takesInput(command: Command, nodes: SyntaxNode[]): boolean {
  const isPipedInto = nodes.some(
    (node) => node.type === 'Pipeline' && node.commands.slice(1).includes(command),
  );
  const isRedirected = command.redirects.some(({ operator }) => operator.startsWith('<'));
  if (isPipedInto || isRedirected) return false;
  const [path = '', ...args] = wordsOf(command).map(({ value }) => value);
  const program = basename(path);
  if (program === 'cat') return args.every((arg) => arg === '-');
  // A script inherits standard input. One that is handed the variable expects the call there.
  const isHandedVariable = args.some((arg) => NEVER_SET.test(/\$\{?(\w+)/.exec(arg)?.[1] ?? ''));
  return TAKES_INPUT.test(program) || (INTERPRETER_OR_SCRIPT.test(program) && !isHandedVariable);
}
