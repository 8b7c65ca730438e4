import { answersFor } from '../catalog/ask.ts';
import { templatesOf } from '../catalog/catalog.ts';
import type { Source } from '../catalog/sources/source.ts';
import type { Template, TemplateRef } from '../catalog/template.ts';
import type { AgentRecord, Overrides } from '../lock/lock.ts';
import { renderAgent } from '../render/agent.ts';
import type { Context } from '../shared/command.ts';
import { UserError } from '../shared/errors.ts';
import type { Installed } from './installed.ts';

const offersByFolder = new Map<string, Promise<TemplateRef[]>>();

export async function templateIn(source: Source, { name, record }: Installed): Promise<Template> {
  const templateRefs = offersByFolder.get(source.folder) ?? templatesOf(source);
  offersByFolder.set(source.folder, templateRefs);
  const templateRef = (await templateRefs).find(({ id }) => id === record.template);
  if (templateRef) return { ...templateRef.load(), source };
  const hint = `Move it to another source with \`update ${name} --from\`, or take it away with \`remove ${name}\`.`;
  throw new UserError(`${source.label} has no template "${record.template}" any more.`, hint);
}

/** The agent as `template` gives it now, from the saved answers and flags with these laid over them. */
export async function renderAgain(
  { name, record, target }: Installed,
  template: Template,
  context: Context,
  given: Map<string, unknown> = new Map(),
  changed: Overrides = {},
): Promise<AgentRecord> {
  const overrides = combined(record.overrides ?? {}, changed);
  const answers = await answersFor(
    template,
    new Map([...Object.entries(record.answers), ...given]),
    overrides,
    context,
  );
  const rendered = await renderAgent(
    { template, answers, overrides, earlier: record },
    target.kind,
  );
  if (rendered.name === name) return rendered.record;
  // People call the agent by its name, so a template that renames itself does not rename it.
  const pinned = { ...overrides, fields: { ...overrides.fields, name } };
  return (await renderAgent({ template, answers, overrides: pinned, earlier: record }, target.kind))
    .record;
}

function combined(saved: Overrides, changed: Overrides): Overrides {
  const list = (key: 'allowCommands' | 'allowPaths', kind: string): string[] | undefined => {
    const kept = changed.hook === undefined || changed.hook === kind ? (saved[key] ?? []) : [];
    const all = [...new Set([...kept, ...(changed[key] ?? [])])];
    return all.length > 0 ? all : undefined;
  };
  return {
    fields: saved.fields || changed.fields ? { ...saved.fields, ...changed.fields } : undefined,
    prompt: changed.prompt ?? saved.prompt,
    hook: changed.hook ?? saved.hook,
    allowCommands: list('allowCommands', 'commands'),
    allowPaths: list('allowPaths', 'paths'),
  };
}
