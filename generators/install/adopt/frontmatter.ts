// The three fields that adoption changes.

import { isDeepStrictEqual } from 'node:util';
import { renameField, setField } from '../../agent/edit/fields.ts';
import { fieldsOf } from '../../agent/frontmatter.ts';
import {
  findHookEntry,
  hasHookEntry,
  withHookEntry,
  withoutOwnHandlers,
  withUserKeys,
} from '../../catalog/render/hook-entry.ts';
import { misspeltKey } from '../../claude/spelling.ts';
import { effectiveTools, toolList } from '../../claude/tools.ts';
import { agentEntry } from '../../wiring/hook-entries.ts';
import { hasStartCheck, withoutStartCheck, withStartCheck } from '../../wiring/start-check.ts';
import type { TargetKind } from '../../wiring/target.ts';

/** A list under a misspelt key gets the right key, and stays where it is. */
export function withTools(text: string, tools: string[]): string {
  const fields = fieldsOf(text);
  const misspelt = fields.tools === undefined ? misspeltKey(fields, 'tools') : undefined;
  const renamed = misspelt === undefined ? text : renameField(text, misspelt, 'tools');
  const current = fieldsOf(renamed);
  const isSame = !effectiveTools(current).all && haveSameItems(toolList(current.tools), tools);
  if (isSame) return renamed;
  const isList = Array.isArray(current.tools) || tools.length === 0;
  return setField(renamed, 'tools', isList ? tools : tools.join(', '));
}

export function withGuard(
  text: string,
  name: string,
  target: TargetKind,
  startCheck: boolean,
): string {
  const { skills, hooks } = fieldsOf(text);
  const wanted = startCheck ? withStartCheck(skills, target) : withoutStartCheck(skills);
  const isRight = hasStartCheck(skills, target) === startCheck;
  const checked = isRight ? text : setField(text, 'skills', inFormOf(skills, wanted));

  const entry = agentEntry(target, name);
  if (hasHookEntry(hooks, entry)) return checked;
  const { position, userKeys } = findHookEntry(hooks) ?? {};
  const others = withoutOwnHandlers(hooks);
  return setField(checked, 'hooks', withHookEntry(others, withUserKeys(entry, userKeys), position));
}

/** Names that their author separated by commas stay so. */
export function inFormOf(old: unknown, list: unknown): unknown {
  return typeof old === 'string' && Array.isArray(list) && list.length > 0 ? list.join(', ') : list;
}

function haveSameItems(left: string[], right: string[]): boolean {
  return isDeepStrictEqual(left.toSorted(), right.toSorted());
}
