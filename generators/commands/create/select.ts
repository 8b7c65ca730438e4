import { findTemplate } from '../../catalog/catalog.ts';
import type { Template, TemplateRef } from '../../catalog/template.ts';
import type { CreateFlags } from '../../install/flags.ts';
import { distinctBy } from '../../shared/collections.ts';
import type { Context } from '../../shared/command.ts';
import { UserError } from '../../shared/errors.ts';
import { inlineCommand } from '../../shared/terminal/package-manager.ts';
import { warning } from '../../shared/terminal/text.ts';
import { type Draft, isCustom } from '../../subagent/draft.ts';
import { listOffers, loadTemplates, type TemplateOffer } from '../../subagent/offers.ts';
import type { Target } from '../../wiring/target.ts';
import { refuseOtherName } from '../other-names.ts';

interface Selection {
  chosen: Pick<Draft, 'template' | 'isRecommended' | 'isOwn'>[];
  /** What `--recommended` leaves out, because it is there already. */
  installed: Template[];
}

/** The templates of this run. In the wizard, `custom` may give way to one that it starts from. */
export async function selectTemplates(
  ids: string[],
  flags: CreateFlags,
  templateRefs: TemplateRef[],
  target: Target,
  context: Context,
): Promise<Selection> {
  const selection = await namedOrPicked(ids, flags, templateRefs, target, context);
  const index = selection.chosen.findIndex(({ template }) => isCustom(template));
  const { set, answers, description, tools, prompt, promptFile } = flags;
  const hasBegun = [set, answers, description, tools, prompt, promptFile].some(Boolean);
  if (index < 0 || hasBegun || !context.interactive) return selection;

  const { pickStartingPoint } = await import('../../subagent/wizard/pick.ts');
  const { templates } = loadTemplates(distinctBy(templateRefs, ({ id }) => id));
  const template = await pickStartingPoint(templates);
  if (template) selection.chosen[index] = { template, isOwn: true };
  return selection;
}

/** Those named and recommended, or else those that the user picks. */
async function namedOrPicked(
  ids: string[],
  { recommended }: CreateFlags,
  templateRefs: TemplateRef[],
  target: Target,
  context: Context,
): Promise<Selection> {
  const [first = ''] = ids;
  if (!templateRefs.some(({ id }) => id === first)) refuseOtherName(first);
  const named = [...new Set(ids)].map((id) =>
    findTemplate(id, templateRefs, context.commandNames).load(),
  );
  const chosen = named.map((template) => ({ template, isRecommended: false }));
  if (named.length > 0 && !recommended) return { chosen, installed: [] };

  const offers = await listOffers(usableTemplates(templateRefs), target, context);
  const choose = ({ template, suits }: TemplateOffer) => ({ template, isRecommended: suits });
  if (!recommended) {
    const { pickOffers } = await import('../../subagent/wizard/pick.ts');
    const picked = await pickOffers(offers);
    return { chosen: picked.map(choose), installed: [] };
  }

  for (const { template, suits, reason, filledBy } of offers) {
    if (filledBy) warn(`${template.id} is left out, since your agent ${filledBy} does that job.`);
    if (!suits && reason) warn(`${template.id} is left out. ${reason}`);
  }
  const isNamed = ({ id }: Template): boolean => named.some((template) => template.id === id);
  const suited = offers.filter(({ suits, template }) => suits && !isNamed(template));
  if (suited.length + named.length === 0 && !offers.some(({ filledBy }) => filledBy)) {
    throw new UserError(
      'No template is recommended for this repo.',
      `Name the ones that you want. ${inlineCommand('list')} shows them all.`,
    );
  }
  return {
    chosen: [...suited.filter(({ installed }) => !installed).map(choose), ...chosen],
    installed: suited.filter(({ installed }) => installed).map(({ template }) => template),
  };
}

/** Of two with one id, the first is meant, as when it is named. */
function usableTemplates(templateRefs: TemplateRef[]): Template[] {
  const { templates, problems } = loadTemplates(distinctBy(templateRefs, ({ id }) => id));
  for (const { message } of problems) warn(`Left out: ${message}`);
  if (templates.length > 0) return templates;
  throw new UserError(
    'No template can be used.',
    `${inlineCommand('list')} says what is wrong with each.`,
  );
}

function warn(text: string): void {
  process.stderr.write(`${warning(text)}\n`);
}
