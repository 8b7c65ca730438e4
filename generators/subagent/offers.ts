import fs from 'fs-extra';
import { type Recommendation, recommend } from '../catalog/recommend.ts';
import { type ExistingAgent, findAgentInRole } from '../catalog/roles.ts';
import { BUILTIN } from '../catalog/sources/address.ts';
import { defaultName, type Template, type TemplateRef } from '../catalog/template.ts';
import { inspectAgents } from '../check/inspect.ts';
import { readLock } from '../lock/lock.ts';
import type { Context } from '../shared/command.ts';
import { UserError } from '../shared/errors.ts';
import { once } from '../shared/values.ts';
import { agentFile, agentsFolder, type Target } from '../wiring/target.ts';

/** A template as the picker, `--recommended` and `list` present it. */
export interface TemplateOffer extends Recommendation {
  /** An agent from this template is in the target, or another one has its file. */
  installed: boolean;
  /** The repo's own agent that does this job, which is why the template does not suit. */
  filledBy?: string;
}

interface TemplateProblem {
  id: string;
  message: string;
  hint: string;
}

/** Loads the templates, and sets aside those that are faulty. */
export function loadTemplates(templateRefs: TemplateRef[]): {
  templates: Template[];
  problems: TemplateProblem[];
} {
  const templates: Template[] = [];
  const problems: TemplateProblem[] = [];
  for (const { id, load } of templateRefs) {
    try {
      templates.push(load());
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      problems.push({ id, message: error.message, hint: error.hint });
    }
  }
  return { templates, problems };
}

/** In the order to show them. */
export async function listOffers(
  templates: Template[],
  target: Target,
  context: Context,
): Promise<TemplateOffer[]> {
  const exists = (name: string): boolean => fs.existsSync(agentFile(target, name));
  const records = Object.entries(readLock(target.folder).agents);
  const inUse = records.filter(([name]) => exists(name)).map(([, record]) => record.template);
  const recommendations = await recommend(templates, context.cwd);
  const ours = records.filter(([, { source }]) => source === BUILTIN).map(([name]) => name);
  const others = once(() => agentsIn(target, context).filter(({ name }) => !ours.includes(name)));
  return recommendations.map((recommendation) => {
    const { template } = recommendation;
    const installed = inUse.includes(template.id) || exists(defaultName(template));
    const isWanted = recommendation.suits && !installed;
    const filledBy = isWanted ? findAgentInRole(template.role ?? [], others())?.name : undefined;
    if (filledBy === undefined) return { ...recommendation, installed };
    return { ...recommendation, suits: false, reason: undefined, installed, filledBy };
  });
}

function agentsIn(target: Target, { cwd, env }: Context): ExistingAgent[] {
  const folder = agentsFolder(target);
  if (!fs.existsSync(folder)) return [];
  const agents = inspectAgents({ cwd, env, paths: [folder] });
  return agents.flatMap(({ name, description }) => (name === null ? [] : { name, description }));
}
