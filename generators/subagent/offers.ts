import fs from 'fs-extra';
import { type Recommendation, recommend } from '../catalog/recommend.ts';
import { defaultName, type Template, type TemplateRef } from '../catalog/template.ts';
import { readLock } from '../lock/lock.ts';
import { UserError } from '../shared/errors.ts';
import { agentFile, type Target } from '../wiring/target.ts';

/** A template as the picker, `--recommended` and `list` present it. */
export interface TemplateOffer extends Recommendation {
  /** An agent from this template is in the target, or another one has its file. */
  installed: boolean;
}

export interface TemplateProblem {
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
export async function offersOf(
  templates: Template[],
  target: Target,
  cwd: string,
): Promise<TemplateOffer[]> {
  const exists = (name: string): boolean => fs.existsSync(agentFile(target, name));
  const records = Object.entries(readLock(target.folder).agents);
  const inUse = records.filter(([name]) => exists(name)).map(([, record]) => record.template);
  const recommendations = await recommend(templates, cwd);
  return recommendations.map((recommendation) => {
    const { template } = recommendation;
    const installed = inUse.includes(template.id) || exists(defaultName(template));
    return { ...recommendation, installed };
  });
}
