import {
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { settingsDefect } from '../claude/settings-defect.ts';
import { UserError } from '../shared/errors.ts';
import { agentPattern, type HookEntry } from './entries.ts';
import { appended, removed, replaced, valueAt } from './json-edit.ts';

interface Tree {
  root?: Node;
  hooks?: Node;
  entries?: Node;
}

/** The settings text with exactly this entry for the agent. All else stays as the user wrote it. */
export function withEntry(
  file: string,
  text: string | undefined,
  agent: string,
  entry: HookEntry,
): string {
  const { root, hooks, entries } = parse(file, text);
  if (!root || !text) return withEntry(file, '{}\n', agent, entry);
  if (!hooks) return appended(text, root, { PreToolUse: [entry] }, 'hooks');
  if (!entries) return appended(text, hooks, [entry], 'PreToolUse');
  const [first, ...others] = handlersOf(entries, agent);
  if (!first) return appended(text, entries, entry);
  const surplus = others[0] ?? (isAlone(first) ? undefined : first);
  if (surplus) return withEntry(file, withoutHandler(text, surplus), agent, entry);
  const own = entryOf(first);
  return JSON.stringify(getNodeValue(own)) === JSON.stringify(entry)
    ? text
    : replaced(text, own, entry);
}

/** The settings text without the agent's entry, nor the lists and keys that held nothing else. */
export function withoutEntry(file: string, text: string, agent: string): string {
  const [handler] = handlersOf(parse(file, text).entries, agent);
  return handler ? withoutEntry(file, withoutHandler(text, handler), agent) : text;
}

export function entriesFor(file: string, text: string | undefined, agent: string): unknown[] {
  return [...new Set(handlersOf(parse(file, text).entries, agent).map(entryOf))].map(plainValue);
}

/** Whether the agent may have an entry. This needs no parsing, so broken settings trouble only those they concern. */
export function mentions(text: string | undefined, agent: string): boolean {
  return text?.includes(JSON.stringify(agentPattern(agent)).slice(1, -1)) ?? false;
}

function plainValue(node: Node): unknown {
  return JSON.parse(JSON.stringify(getNodeValue(node)));
}

function handlersOf(entries: Node | undefined, agent: string): Node[] {
  return (entries?.children ?? [])
    .flatMap((entry) => valueAt(entry, 'hooks')?.children ?? [])
    .filter((handler) => String(valueAt(handler, 'command')?.value).includes(agentPattern(agent)));
}

function entryOf(handler: Node): Node {
  return handler.parent?.parent?.parent as Node;
}

function isAlone(node: Node): boolean {
  return node.parent?.children?.length === 1;
}

/** A handler of the user's own that shares the entry stays. */
function withoutHandler(text: string, handler: Node): string {
  let node = isAlone(handler) ? entryOf(handler) : handler;
  while (isAlone(node) && node.parent?.parent) node = node.parent.parent;
  return removed(text, node);
}

/** Refuses settings that Claude Code would skip, since an entry in them could never fire. */
function parse(file: string, text: string | undefined): Tree {
  if (!text?.trim()) return {};
  const refuse = (offset: number, problem: string): never => {
    const lines = text.slice(0, offset).split('\n');
    const place = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
    const hint = 'Claude Code skips such a file. Mend it, then run the command again.';
    throw new UserError(`${file}, ${place}: ${problem}.`, hint);
  };
  const errors: ParseError[] = [];
  // A space in place of the byte-order mark keeps the offsets.
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors, { disallowComments: true });
  if (errors[0]) {
    const words = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    refuse(errors[0].offset, `this is not valid JSON (${words.toLowerCase()})`);
  }
  const defect = settingsDefect(root && plainValue(root));
  if (defect) refuse(defect.path.reduce(valueAt, root)?.offset ?? 0, defect.problem);
  const hooks = valueAt(root, 'hooks');
  return { root, hooks, entries: valueAt(hooks, 'PreToolUse') };
}
