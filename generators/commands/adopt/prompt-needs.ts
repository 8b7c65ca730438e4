// Finds the tools that a prompt relies on, and the files that it orders to be written.

import { endsInCodeBlock, isForbidden, orderedTools } from '../../check/prose.ts';
import { currentName, ESCAPING_TOOLS, TOOL_NAMES } from '../../claude/tools.ts';
import { findOrderedSkills, ordersAgents } from './plain-orders.ts';

const MAX_MENTIONS = 1000;

/** An MCP tool, a name such as TodoWrite that is no English word, or "the Edit tool". */
const TOOL_MENTION = /\bmcp__[\w-]*[^\W_]|\b(?:[A-Z][a-z]+){2}\b|\b[A-Z]\w+(?=[`*]* tool\b)/g;
const SERVER_MENTION =
  /\b[\w-]{2,40}(?=[`*]* (?:MCP|server|tools)\b)|(?<=\bMCP (?:server )?[`*]{0,2})[\w-]+/g;
/** "The wiki MCP" can only be a server, even if it is not set up on this machine. */
const SERVER_NAME =
  /(?<=\b(?:[Tt]he|[Uu]se|[Uu]sing|[Qq]uery|via) [`*]{0,2})[a-z][\w-]{1,40}(?=[`*]* MCP\b)/g;
const NO_NAME =
  /^(?:the|an|any|all|your|other|same|right|correct|following|relevant|appropriate|\w+(?:able|ed))$/;

const SAVE = String.raw`\b(?:save|write|store|record|append|output|export|put|document)\b[^.\n]{0,60}?\b(?:to|in|into|at|as|under)\b`;
const CREATE = String.raw`\b(?:create|write|update|generate)\b`;
const PATH = String.raw`[\w.@{}<>[\]*-]*(?:/[\w.@{}<>[\]*/$-]*|\.(?:md|txt|json|ya?ml|csv|html)\b)`;
const FILLER = String.raw`(?: (?:an?|the|new|markdown|file|folder|directory|named|called|at)\b)*:?`;
const WRITE_ORDER = new RegExp(
  String.raw`(?:${SAVE}|${CREATE})${FILLER}\s+[*"'\x60]*(${PATH})|${SAVE} an? (?:\w+ )?file\b`,
  'gi',
);
const PLACEHOLDER = /\$?\{+[^}/]*\}+|<[^>/]*>|\[[^\]/]*\]|YYYY[\w-]*/g;

/** `servers` are the MCP servers that the agent has here, as `mcp__name`. */
export function findNeededTools(prompt: string, servers: string[]): string[] {
  const mentioned = findMeant(prompt, TOOL_MENTION).map(([name]) => currentName(name));
  const isKept = (tool: string): boolean =>
    tool.startsWith('mcp__') || (TOOL_NAMES.includes(tool) && !ESCAPING_TOOLS.includes(tool));
  const words = findMeant(prompt, SERVER_MENTION).map(([word]) => `mcp__${word.toLowerCase()}`);
  const namedServers = servers.filter((server) => words.includes(server.toLowerCase()));
  const absentServers = findMeant(prompt, SERVER_NAME)
    .filter(([name]) => !NO_NAME.test(name))
    .map(([name]) => `mcp__${name}`);
  const tools = [...mentioned.filter(isKept), ...namedServers, ...absentServers];
  if (findWriteOrders(prompt).length > 0) tools.push('Write', 'Edit');
  return [...new Set(tools)];
}

/** The tools that lead out of a guard, and that the prompt orders. `skills` are preloaded. */
export function findOrderedEscapes(prompt: string, skills: string[]): string[] {
  const ordered = [...orderedTools(prompt, 0).keys()].map(currentName);
  if (findMeant(prompt, /\bsubagent_type\b/g).length > 0 || ordersAgents(prompt))
    ordered.push('Agent');
  if (findOrderedSkills(prompt).some((name) => !skills.includes(name))) ordered.push('Skill');
  return ESCAPING_TOOLS.filter((tool) => ordered.includes(tool));
}

/** A glob for each file that the prompt orders to be written. It is empty where none is named. */
export function findWriteOrders(prompt: string): string[] {
  const globs = findMeant(prompt, WRITE_ORDER).flatMap(({ 0: order, 1: path, index }) => {
    if (endsInCodeBlock(prompt.slice(0, index))) return [];
    if (path === undefined) return '';
    const glob = path.replace(/\.+$/, '').replace(PLACEHOLDER, '*').replace(/\*+/g, '*');
    // Prose has slashes too, as in "write unit/integration tests".
    const isPath = /\w/.test(glob) && (/\.\w+$|\/$/.test(glob) || order.includes('`'));
    return isPath ? glob.replace(/^\.\//, '').replace(/\/$/, '/**') : [];
  });
  return [...new Set(globs)];
}

function findMeant(prompt: string, mention: RegExp): RegExpExecArray[] {
  const matches = [...prompt.matchAll(mention)].slice(0, MAX_MENTIONS);
  return matches.filter(({ index }) => !isForbidden(prompt, index));
}
