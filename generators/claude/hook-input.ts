import type { Command, SyntaxNode } from 'unbash';
import { shellNodes, wordsOf } from '../shared/shell-tree.ts';

/** Names under which hooks often expect the tool call. Claude Code sets none: it uses standard input. */
const NEVER_SET =
  /^(?:(?:CLAUDE_)?TOOL_(?:INPUT|NAME|ARGS?|PARAMS|USE)\w*|CLAUDE_(?:FILE_PATHS?|(?:BASH_)?COMMAND))$/;
const ENVIRONMENT_READ = /\b(?:env|environ|getenv|ENV)\b(?:\.get)?[.[({]\s*['"]?(\w+)/g;
const INPUT_READ = /stdin|readFileSync\(\s*0|\binput\(/i;

/** A variable that a shell script reads in place of its input, although nothing sets it. */
export function unsetVariableInShell(source: string): string | undefined {
  const nodes = shellNodes(source);
  if (nodes.some((node) => node.type === 'Command' && takesInput(node, nodes))) return undefined;
  const assigned = nodes.filter((node) => node.type === 'Assignment').map(({ name }) => name);
  return nodes.map(variableOf).find((name) => NEVER_SET.test(name) && !assigned.includes(name));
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
  const [program, ...args] = wordsOf(command).map(({ value }) => value);
  if (program === 'cat') return args.every((arg) => arg === '-' || arg === '/dev/stdin');
  return program === 'read' || program === 'jq';
}
