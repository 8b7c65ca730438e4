import { isDeepStrictEqual } from 'node:util';
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { settingsDefect } from '../claude/settings-defect.ts';
import { UserError } from '../shared/errors.ts';
import { type HookEntry, SETTINGS_EVENTS, type SettingsEvent } from './hook-entries.ts';
import { identifyCommand, type OwnCommand } from './identify.ts';
import { appended, nodeAt, readValue, removed, replaced } from './json-edit.ts';

/** Picks among the handlers that are provably ours. No other handler is ever touched. */
type Selector = (own: OwnCommand) => boolean;

interface SettingsText {
  /** For messages. */
  file: string;
  text: string;
}

/** The text with this entry in place of the selected handlers. All else stays as it was written. */
export function withEntry(
  { file, text }: SettingsText,
  event: SettingsEvent,
  entry: HookEntry,
  replaces: Selector,
): string {
  const again = (next: string): string => withEntry({ file, text: next }, event, entry, replaces);
  const root = parse({ file, text });
  if (!root) return again('{}\n');
  const hooks = nodeAt(root, 'hooks');
  if (!hooks) return appended(text, root, { [event]: [entry] }, 'hooks');
  if (hooks.type === 'null') return again(replaced(text, hooks, {}));
  const entries = nodeAt(hooks, event);
  if (!entries) return appended(text, hooks, [entry], event);
  if (entries.type === 'null') return again(replaced(text, entries, []));

  const [handler, copy] = handlersIn(root, event, replaces);
  if (!handler) return appended(text, entries, entry);
  if (copy) return again(withoutHandler(text, copy));
  if (isAsWritten(handler, entry)) return text;
  if (!isAlone(handler)) return again(withoutHandler(text, handler));
  return replaced(text, entryOf(handler), entry);
}

/** The text without the selected handlers, nor the lists and keys that held nothing else. */
export function withoutHandlers({ file, text }: SettingsText, selects: Selector): string {
  if (!ownCommandsIn(text).some(selects)) return text;
  let result = text;
  let root = parse({ file, text });
  for (;;) {
    const [handler] = SETTINGS_EVENTS.flatMap((event) => handlersIn(root, event, selects));
    if (!handler) return result;
    result = withoutHandler(result, handler);
    root = parseLeniently(result);
  }
}

/** Reads what it can of a broken file, so that only a command that must change it fails. */
export function ownCommandsIn(text: string | undefined): OwnCommand[] {
  const root = parseLeniently(text ?? '');
  const handlers = SETTINGS_EVENTS.flatMap((event) => handlersIn(root, event, () => true));
  return handlers.flatMap((handler) => identifyHandler(handler) ?? []);
}

function identifyHandler(handler: Node): OwnCommand | undefined {
  return identifyCommand(nodeAt(handler, 'command')?.value);
}

function handlersIn(root: Node | undefined, event: SettingsEvent, selects: Selector): Node[] {
  const entries = nodeAt(nodeAt(root, 'hooks'), event)?.children ?? [];
  const handlers = entries.flatMap((entry) => nodeAt(entry, 'hooks')?.children ?? []);
  return handlers.filter((handler) => {
    const own = identifyHandler(handler);
    return own !== undefined && selects(own);
  });
}

/** Compares values, since a formatter may change the layout and the order of keys. */
function isAsWritten(handler: Node, entry: HookEntry): boolean {
  const matcher = nodeAt(entryOf(handler), 'matcher')?.value;
  return matcher === entry.matcher && isDeepStrictEqual(readValue(handler), entry.hooks[0]);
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

function parseLeniently(text: string, errors: ParseError[] = []): Node | undefined {
  // A space in place of the byte-order mark keeps the offsets.
  return parseTree(text.replace(/^\uFEFF/, ' '), errors, { disallowComments: true });
}

/** Refuses settings in which an entry could never fire. A blank file has no tree. */
function parse({ file, text }: SettingsText): Node | undefined {
  if (!text.trim()) return undefined;
  const refuse = (offset: number, problem: string): never => {
    const lines = text.slice(0, offset).split('\n');
    const place = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
    const hint =
      'Claude Code would run no hook from this file. Fix it, then run the command again.';
    throw new UserError(`${file}, ${place}: ${problem}.`, hint);
  };
  const errors: ParseError[] = [];
  const root = parseLeniently(text, errors);
  if (errors[0]) {
    const words = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    refuse(errors[0].offset, `this is not valid JSON (${words.toLowerCase()})`);
  }
  const defect = settingsDefect(root && readValue(root));
  if (defect) refuse(defect.path.reduce(nodeAt, root)?.offset ?? 0, defect.problem);

  const hooks = nodeAt(root, 'hooks');
  if (hooks && hooks.type !== 'object' && hooks.type !== 'null') {
    refuse(hooks.offset, '"hooks" must be an object');
  }
  for (const event of SETTINGS_EVENTS) {
    const entries = nodeAt(hooks, event);
    if (entries && entries.type !== 'array' && entries.type !== 'null') {
      refuse(entries.offset, `"${event}" must be a list`);
    }
  }
  return root;
}
