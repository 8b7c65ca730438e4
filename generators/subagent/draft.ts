import { fieldsOf } from '../agent/frontmatter.ts';
import { answersFor } from '../catalog/ask.ts';
import { type AgentRequest, type RenderedAgent, renderAgent } from '../catalog/render/agent.ts';
import { defaultName, type Template } from '../catalog/template.ts';
import type { Fields } from '../claude/frontmatter.ts';
import { normalizedOverrides } from '../install/overrides.ts';
import type { Overrides } from '../lock/lock.ts';
import type { Context } from '../shared/command.ts';
import { withoutStartCheck } from '../wiring/start-check.ts';
import type { Target } from '../wiring/target.ts';

/** An agent while it is being asked about. A reply gives a new draft. */
export interface Draft {
  template: Template;
  /** Answers to the template's questions, as typed. The others take what the project suggests. */
  given: Map<string, unknown>;
  overrides: Overrides;
  /** The user is making an agent of their own, and chose this template to start from. */
  isOwn?: boolean;
  /** It was offered because it suits the repo, so its suggested answers are known to be good. */
  isRecommended?: boolean;
}

interface Place {
  context: Context;
  target: Target;
}

/** The template for agents of the user's own, which is asked about in more detail. */
export function isCustom({ id }: Template): boolean {
  return id === 'custom';
}

/** Whether the user is making an agent of their own, from scratch or from a template. */
export function isUsersOwn({ template, isOwn }: Draft): boolean {
  return isOwn === true || isCustom(template);
}

export function nameOf({ template, overrides }: Draft): string {
  return String(overrides.fields?.name ?? defaultName(template));
}

export function withOverrides(draft: Draft, changed: Overrides): Draft {
  return { ...draft, overrides: { ...draft.overrides, ...changed } };
}

/** `undefined` gives the field back to the template, and `null` drops it. */
export function withField(draft: Draft, key: string, value: unknown): Draft {
  return withOverrides(draft, { fields: { ...draft.overrides.fields, [key]: value } });
}

export async function buildRequest(draft: Draft, place: Place): Promise<AgentRequest> {
  const { template, given } = draft;
  const overrides = normalizedOverrides(draft.overrides);
  const context = { ...place.context, interactive: false };
  return { template, overrides, answers: await answersFor(template, given, overrides, context) };
}

/** The draft with the template's own hook, and nothing that the user added to it. */
export async function renderWithOwnHook(draft: Draft, place: Place): Promise<RenderedAgent> {
  const { template, given, overrides } = draft;
  const request = await buildRequest(
    { template, given, overrides: { fields: overrides.fields } },
    place,
  );
  return renderAgent(request, place.target.kind);
}

/** Its fields, less the skill that comes with the guard and is not the user's to choose. */
export async function fieldsOfDraft(draft: Draft, place: Place): Promise<Fields> {
  const { record } = await renderWithOwnHook(draft, place);
  const fields = fieldsOf(record.text);
  return { ...fields, skills: withoutStartCheck(fields.skills) };
}
