import { isDeepStrictEqual } from 'node:util';
import { answersFor } from '../catalog/ask.ts';
import { listTemplates } from '../catalog/catalog.ts';
import { renderAgent } from '../catalog/render/agent.ts';
import { fingerprint } from '../catalog/render/fingerprint.ts';
import type { Source } from '../catalog/sources/source.ts';
import type { Template, TemplateRef } from '../catalog/template.ts';
import type { AgentRecord, Overrides } from '../lock/lock.ts';
import type { Context } from '../shared/command.ts';
import { UserError } from '../shared/errors.ts';
import { cached } from '../shared/values.ts';
import { DENY_LISTS, HOOK_KIND_TABLE, POLICY_LISTS } from '../wiring/hook-kinds.ts';
import { withKeptStub } from './agent-change.ts';
import type { Installed } from './installed.ts';
import { withoutProjectSkills } from './skills.ts';

/** Listing a source reads it whole, so that is done once for all its agents. */
const templatesBySource = new WeakMap<Source, Promise<Map<string, TemplateRef>>>();

async function templatesById(source: Source): Promise<Map<string, TemplateRef>> {
  const templateRefs = await listTemplates(source);
  // Of two with one id, the first is meant.
  return new Map(templateRefs.toReversed().map((templateRef) => [templateRef.id, templateRef]));
}

export async function templateIn(source: Source, { name, record }: Installed): Promise<Template> {
  const templates = cached(templatesBySource, source, () => templatesById(source));
  const templateRef = (await templates).get(record.template);
  if (templateRef) return { ...templateRef.load(), source };
  const hint = `Move it to another source with \`update ${name} --from\`, or take it away with \`remove ${name}\`.`;
  throw new UserError(`${source.label} has no template "${record.template}" any more.`, hint);
}

/** What is new since the agent was last rendered. */
interface Changes {
  given?: Map<string, unknown>;
  overrides?: Overrides;
  editedPolicy?: string;
}

/**
 * The agent as `template` gives it now, from the saved answers and flags with these laid over them.
 */
export async function renderAgain(
  { name, record, target, lock }: Installed,
  template: Template,
  context: Context,
  { given = new Map(), overrides: changed = {}, editedPolicy }: Changes = {},
): Promise<AgentRecord> {
  const overrides = combinedOverrides(record.overrides ?? {}, changed, given);
  const saved = new Map(Object.entries(record.answers));
  for (const question of template.questions) {
    if (question.derived && given.size > 0) saved.delete(question.name);
  }
  const answers = await answersFor(template, new Map([...saved, ...given]), overrides, context);
  const request = { template, answers, overrides, editedPolicy };
  if (record.fingerprint === (await fingerprint(request, target.kind, record))) {
    const { label, commit } = template.source;
    return { ...record, source: label, commit };
  }
  let rendered = await renderAgent(request, target.kind);
  if (rendered.name !== name) {
    // People call the agent by its name, so a template that renames itself does not rename it.
    const pinned = { ...overrides, fields: { ...overrides.fields, name } };
    rendered = await renderAgent({ ...request, overrides: pinned }, target.kind);
  }
  return withoutProjectSkills(rendered.record, target, lock);
}

/** Whether a new rendering gave what the lock has. If not, the agent is behind its template. */
export function isAsRecorded(fresh: AgentRecord, { record, target }: Installed): boolean {
  const content = ({ text, files, uneditedPolicy }: AgentRecord) => [text, files, uneditedPolicy];
  return isDeepStrictEqual(content(withKeptStub(fresh, record, target)), content(record));
}

export function combinedOverrides(
  saved: Overrides,
  changed: Overrides,
  given: Map<string, unknown> = new Map(),
): Overrides {
  const overrides: Overrides = {
    prompt: changed.prompt ?? saved.prompt,
    hook: changed.hook ?? saved.hook,
    startCheck: changed.startCheck ?? saved.startCheck,
  };
  if (saved.fields || changed.fields) overrides.fields = { ...saved.fields, ...changed.fields };

  for (const key of ['instructions', 'servers'] as const) {
    const all = [...(saved[key] ?? []), ...(changed[key] ?? [])];
    // An empty value drops those before it.
    const kept = [...new Set(all.slice(all.lastIndexOf('') + 1))];
    if (kept.length > 0) overrides[key] = kept;
  }

  for (const list of POLICY_LISTS) {
    const added = changed[list.override] ?? [];
    // `--hook` goes back to a preset, which keeps only the list that it is for.
    const row = changed.hook && HOOK_KIND_TABLE[changed.hook];
    const isKept = !row || (row.needs ?? row.keeps) === list;
    const kept = isKept ? (saved[list.override] ?? []) : [];
    const all = [...new Set([...kept, ...added])];
    if (all.length > 0) overrides[list.override] = all;
  }

  // What was denied stays so under any preset, until the user allows the very same.
  const hasPolicy = !changed.hook || HOOK_KIND_TABLE[changed.hook].preset !== undefined;
  for (const { override, opposite } of DENY_LISTS) {
    const allowed = changed[opposite.override] ?? [];
    const denied = hasPolicy ? (saved[override] ?? []) : [];
    const kept = denied.filter((entry) => !allowed.includes(entry));
    const all = [...new Set([...kept, ...(changed[override] ?? [])])];
    if (all.length > 0) overrides[override] = all;
    // Lifting a denial allows nothing more: under `work`, a first path would close all others.
    const rest = overrides[opposite.override]?.filter(
      (entry) => !denied.includes(entry) || saved[opposite.override]?.includes(entry),
    );
    if (rest?.length) overrides[opposite.override] = rest;
    else delete overrides[opposite.override];
  }

  // In a command that is typed again, a final `*` takes any arguments.
  const typed = [changed.allowCommands ?? [], [...given.values()]].flat(2).map(String);
  const exact = saved.exactCommands?.filter((line) => !typed.some((text) => text.trim() === line));
  if (exact?.length) overrides.exactCommands = exact;
  return overrides;
}
