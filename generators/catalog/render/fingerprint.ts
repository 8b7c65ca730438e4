import { version } from '../../../package.json';
import { fieldsOf } from '../../agent/frontmatter.ts';
import type { AgentRecord, Overrides } from '../../lock/lock.ts';
import { digest } from '../../shared/values.ts';
import type { TargetKind } from '../../wiring/target.ts';
import type { Answers } from '../answers.ts';
import { readPreloadedSkills } from '../skills.ts';
import type { Template } from '../template.ts';

/** All that decides what an agent will be. */
export interface AgentRequest {
  template: Template;
  answers: Answers;
  overrides: Overrides;
  /** The text of a policy that the user has edited, to take the place of the template's. */
  editedPolicy?: string;
}

/**
 * A digest of all that goes into a rendering, and of what came out. While a record has this
 * fingerprint, rendering would give the same again, and `status` and `update` can skip that.
 */
export async function fingerprint(
  { template, answers, overrides, editedPolicy }: AgentRequest,
  target: TargetKind,
  { text, files, hook }: AgentRecord,
): Promise<string> {
  const { source, id, questions, frontmatter, prompts, hookFiles, plain } = template;
  const skills = await readPreloadedSkills(source, fieldsOf(text).skills);
  // The order of flags means nothing, and --start-check is the default.
  const flags = Object.entries(overrides)
    .filter(([key, value]) => value !== undefined && !(key === 'startCheck' && value))
    .sort(([left], [right]) => (left < right ? -1 : 1));
  const ofTemplate = [id, questions, frontmatter, template.hook, prompts, hookFiles, plain, skills];
  const ofUser = [answers, flags, editedPolicy, target];
  return digest(JSON.stringify([version, ofTemplate, ofUser, text, files, hook]));
}
