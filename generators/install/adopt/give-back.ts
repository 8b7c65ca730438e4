// What the lock keeps of an adopted agent's file, and how adoption is undone with it.

import { isDeepStrictEqual } from 'node:util';
import { renameField, reusingLines, setField, writtenLines } from '../../agent/edit/fields.ts';
import { fieldsOf } from '../../agent/frontmatter.ts';
import { withHookEntry, withoutOwnHandlers } from '../../catalog/render/hook-entry.ts';
import { misspeltKey } from '../../claude/spelling.ts';
import { toolList, toolOf } from '../../claude/tools.ts';
import type { Adoption, AgentRecord } from '../../lock/lock.ts';
import { agentEntry } from '../../wiring/hook-entries.ts';
import { withoutStartCheck } from '../../wiring/start-check.ts';
import { needsGuard } from './allowlist.ts';
import { inFormOf, withGuard } from './frontmatter.ts';
import { meantTool } from './intent.ts';
import { redactedAgent } from './redact.ts';

/** The record of an adopted agent. */
export type Adopted = Pick<AgentRecord, 'text'> & { adopted: Pick<Adoption, 'original' | 'lines'> };

/** What the lock needs of a file as its author wrote it. */
export function keepOriginal(text: string): Adopted['adopted'] {
  const fields = fieldsOf(text);
  const keys = ['tools', 'skills', misspeltKey(fields, 'tools') ?? 'tools'];
  // A hook's command can hold a token, so its lines are kept only if adoption rewrites them.
  if (fields.hooks !== undefined && needsGuard(fields) && !isWired(text) && rewritesHooks(text)) {
    keys.push('hooks');
  }
  return { original: redactedAgent(fields), lines: writtenLines(text, keys) };
}

function rewritesHooks(text: string): boolean {
  const { name, hooks } = fieldsOf(text);
  const guarded = withGuard(text, String(name), 'project', false);
  const own = withoutOwnHandlers(fieldsOf(guarded).hooks);
  return !isDeepStrictEqual(own, hooks) || setField(guarded, 'hooks', own) !== text;
}

/** Lock format 2 held the whole frontmatter, from before and after adoption. */
export function fromFormat2(record: AgentRecord): AgentRecord {
  const { adopted, text } = record;
  if (!adopted || adopted.lines !== undefined) return record;
  const kept = { ...adopted, ...keepOriginal(adopted.original) };
  return { ...record, adopted: kept, text: redactedAgent(fieldsOf(text)) };
}

/** Drops the kept lines of the agent's hooks once the file has other hooks. */
export function withoutStaleLines(adopted: Adoption, text: string): Adoption {
  const { lines = '' } = adopted;
  if (originalHooks(text, lines)) return adopted;
  return { ...adopted, lines: lines.replace(writtenLines(`---\n${lines}---`, ['hooks']), '') };
}

/** The file as it was before adoption, with the edits that were made to it since. */
export function restored(text: string, record: Adopted): string {
  return withOriginalTools(withoutGuard(text, record), record);
}

/** The file without the guard's hook and start check, unless its author had wired those. */
export function withoutGuard(text: string, record: Adopted): string {
  const { original, lines = '' } = record.adopted;
  const { hooks, skills } = fieldsOf(text);
  const ownSkills = isUnedited(text, 'skills', record)
    ? fieldsOf(original).skills
    : inFormOf(skills, withoutStartCheck(skills));
  const edited = setField(text, 'skills', ownSkills, lines);
  if (isWired(original)) return edited;
  const ownHooks = originalHooks(text, lines) ?? { hooks: withoutOwnHandlers(hooks) };
  return setField(edited, 'hooks', ownHooks.hooks, lines);
}

/** The value that `lines` give the hooks, if adding the guard to it gives those of `text`. */
function originalHooks(text: string, lines: string): { hooks: unknown } | undefined {
  const { name, hooks } = fieldsOf(text);
  return reusingLines(text, 'hooks', lines)
    .map((candidate) => ({ hooks: fieldsOf(candidate).hooks }))
    .find((candidate) => {
      const guarded = withHookEntry(candidate.hooks, agentEntry('project', String(name)));
      return isDeepStrictEqual(withoutOwnHandlers(guarded), withoutOwnHandlers(hooks));
    });
}

function withOriginalTools(text: string, record: Adopted): string {
  const { original, lines } = record.adopted;
  const fields = fieldsOf(original);
  const current = fieldsOf(text);
  const misspelt = fields.tools === undefined ? misspeltKey(fields, 'tools') : undefined;
  if (isUnedited(text, 'tools', record)) {
    if (misspelt === undefined || misspelt in current) {
      return setField(text, 'tools', fields.tools, lines);
    }
    return setField(renameField(text, 'tools', misspelt), misspelt, fields[misspelt], lines);
  }
  // An edited list stays under `tools`. Without that key the agent would have every tool.
  const written = fields[misspelt ?? 'tools'];
  if (written === undefined || current.tools === undefined) return text;
  const [listed, now] = [toolList(fieldsOf(record.text).tools), toolList(current.tools)];
  const removed = listed.filter((entry) => !now.includes(entry)).map(toolOf);
  const kept = toolList(written).filter((entry) => !removed.includes(meantTool(entry)));
  const added = now.filter((entry) => !listed.includes(entry) && !kept.includes(entry));
  return setField(text, 'tools', inFormOf(current.tools, [...kept, ...added]), lines);
}

export function isUnedited(text: string, key: string, record: Pick<Adopted, 'text'>): boolean {
  return isDeepStrictEqual(fieldsOf(text)[key], fieldsOf(record.text)[key]);
}

/** Whether it runs our guard already, as a renamed copy of a generated agent does. */
export function isWired(text: string): boolean {
  const { hooks } = fieldsOf(text);
  return withoutOwnHandlers(hooks) !== hooks;
}
