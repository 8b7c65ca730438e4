// Our entry in a tool's hooks file. All else in that file stays as the user wrote it.

import { isDeepStrictEqual } from 'node:util';
import { type Node, parseTree } from 'jsonc-parser';
import { UserError } from '../shared/errors.ts';
import { normalized } from '../shared/read.ts';
import { jsonText } from '../shared/values.ts';
import { GUARD_SCRIPT } from '../wiring/files.ts';
import { appended, nodeAt, readValue, removed, replaced } from '../wiring/json-edit.ts';
import type { ToolRecord } from './record.ts';

type Part = NonNullable<ToolRecord['addedHook']>;

interface HookFile {
  root: Node;
  hooks?: Node;
  entries?: Node;
  own?: Node;
}

/** A new entry goes last, since Codex remembers the user's trust in a hook by its position. */
export function addHook(
  file: string,
  text: string | undefined,
  entry: object,
): { text: string; added?: Part } {
  const events = { PreToolUse: [entry] };
  if (!text?.trim()) return { text: jsonText({ hooks: events }), added: 'file' };
  const { root, hooks, entries, own } = parse(file, text);
  if (!hooks) return { text: appended(text, root, events, 'hooks'), added: 'hooks' };
  if (!entries) return { text: appended(text, hooks, [entry], 'PreToolUse'), added: 'PreToolUse' };
  if (!own) return { text: appended(text, entries, entry), added: 'entry' };
  return { text: isDeepStrictEqual(readValue(own), entry) ? text : replaced(text, own, entry) };
}

/** Also takes away what was added to hold the entry, unless the user has put more into it. */
export function removeHook(
  file: string,
  text: string | undefined,
  added: Part = 'entry',
): string | undefined {
  if (!text?.trim()) return text;
  const { root, hooks, entries, own } = parse(file, text);
  if (!own || !entries || !hooks) return text;
  const holdsMore = (node: Node): boolean => node.children?.length !== 1;
  if (added === 'entry' || holdsMore(entries)) return removed(text, own);
  if (added === 'PreToolUse' || holdsMore(hooks)) return removed(text, entries.parent as Node);
  if (added === 'hooks' || holdsMore(root)) return removed(text, hooks.parent as Node);
  return undefined;
}

/** Our entry as it stands in the file. */
export function readOwnHook(file: string, text: string | undefined): unknown {
  const own = text?.trim() && parse(file, text).own;
  return own ? readValue(own) : undefined;
}

function parse(file: string, text: string): HookFile {
  const refuse = (cause: string): never => {
    throw new UserError(`${file} ${cause}.`, 'Fix that file, then run the command again.');
  };
  if (text.startsWith('\uFEFF')) refuse('starts with a byte-order mark, so no hook in it is read');
  try {
    JSON.parse(normalized(text));
  } catch (error) {
    refuse(`is not JSON (${(error as Error).message})`);
  }
  const root = parseTree(text) as Node;
  if (root.type !== 'object') refuse('must hold an object');
  const hooks = nodeAt(root, 'hooks');
  if (hooks && hooks.type !== 'object') refuse('must have an object under "hooks"');
  const entries = nodeAt(hooks, 'PreToolUse');
  if (entries && entries.type !== 'array') refuse('must have a list under "PreToolUse"');
  return { root, hooks, entries, own: entries?.children?.find(isOwnEntry) };
}

/** An entry to which the user has added a hook is theirs. */
function isOwnEntry(entry: Node): boolean {
  const [handler, ...others] = nodeAt(entry, 'hooks')?.children ?? [];
  const command = String(nodeAt(handler, 'command')?.value);
  return others.length === 0 && command.includes(`${GUARD_SCRIPT} --tool `);
}
