import type { Context } from '../cli/command.ts';
import { answersFor } from '../create/questions.ts';
import { Refusal } from '../errors.ts';
import type { AgentRecord, Overrides } from '../lock/lock.ts';
import { offersOf } from '../registry/catalog.ts';
import type { Offer, Template } from '../registry/template.ts';
import { draftAgent } from '../render/draft.ts';
import type { Source } from '../sources/source.ts';
import type { Installed } from './installed.ts';

const offersByFolder = new Map<string, Promise<Offer[]>>();

export async function templateIn(source: Source, { name, record }: Installed): Promise<Template> {
  const offers = offersByFolder.get(source.folder) ?? offersOf(source);
  offersByFolder.set(source.folder, offers);
  const offer = (await offers).find(({ id }) => id === record.template);
  if (offer) return { ...offer.load(), source };
  const hint = `Move it to another source with \`update ${name} --from\`, or take it away with \`remove ${name}\`.`;
  throw new Refusal(`${source.label} has no template "${record.template}" any more.`, hint);
}

/** The agent as `template` gives it now, from the saved answers and flags with these laid over them. */
export async function redraft(
  { name, record, scope }: Installed,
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
  const draft = await draftAgent({ template, answers, overrides }, scope.kind);
  if (draft.name === name) return draft.record;
  // People call the agent by its name, so a template that renames itself does not rename it.
  const pinned = { ...overrides, fields: { ...overrides.fields, name } };
  return (await draftAgent({ template, answers, overrides: pinned }, scope.kind)).record;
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
