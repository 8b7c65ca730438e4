import { findTemplate } from '../../catalog/catalog.ts';
import type { Template, TemplateRef } from '../../catalog/template.ts';
import type { CreateFlags } from '../../install/flags.ts';
import { distinctBy } from '../../shared/collections.ts';
import type { Context } from '../../shared/command.ts';
import { UserError } from '../../shared/errors.ts';
import { inlineCommand } from '../../shared/terminal/package-manager.ts';
import { warning } from '../../shared/terminal/text.ts';
import { loadTemplates, offersOf, type TemplateOffer } from '../../subagent/offers.ts';
import type { Target } from '../../wiring/target.ts';
import { refuseOtherName } from '../other-names.ts';

export interface Selection {
  chosen: { template: Template; isRecommended: boolean }[];
  /** What `--recommended` leaves out, because it is there already. */
  installed: Template[];
}

/** The templates of this run: those named and recommended, or else those that the user picks. */
export async function selectTemplates(
  ids: string[],
  { recommended }: CreateFlags,
  templateRefs: TemplateRef[],
  target: Target,
  { cwd, commandNames }: Context,
): Promise<Selection> {
  const [first = ''] = ids;
  if (!templateRefs.some(({ id }) => id === first)) refuseOtherName(first);
  const named = [...new Set(ids)].map((id) => findTemplate(id, templateRefs, commandNames).load());
  const chosen = named.map((template) => ({ template, isRecommended: false }));
  if (named.length > 0 && !recommended) return { chosen, installed: [] };

  const offers = await offersOf(usableTemplates(templateRefs), target, cwd);
  const choose = ({ template, suits }: TemplateOffer) => ({ template, isRecommended: suits });
  if (!recommended) {
    const { pickOffers } = await import('../../subagent/wizard/pick.ts');
    const picked = await pickOffers(offers);
    return { chosen: picked.map(choose), installed: [] };
  }

  for (const { template, suits, reason } of offers) {
    if (!suits && reason) warn(`${template.id} is left out. ${reason}`);
  }
  const isNamed = ({ id }: Template): boolean => named.some((template) => template.id === id);
  const suited = offers.filter(({ suits, template }) => suits && !isNamed(template));
  if (suited.length + named.length === 0) {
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
