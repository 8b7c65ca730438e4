import { BUILTIN } from '../../catalog/sources/address.ts';
import { ask, confirm, search } from '../../shared/terminal/ask.ts';
import type { Choice } from '../../shared/terminal/prompt.ts';
import { isCustom } from '../draft.ts';
import type { TemplateOffer } from '../offers.ts';
import { textsOf } from '../questions/question.ts';

const MOST_IN_A_CHECKLIST = 20;

/** Asks which templates to use. Those that suit the repo start ticked, unless installed. */
export async function pickOffers(offers: TemplateOffer[]): Promise<TemplateOffer[]> {
  const ticked = offers.filter(({ suits, installed }) => suits && !installed);
  const isLong =
    offers.length > MOST_IN_A_CHECKLIST || offers.some(({ template }) => template.plain);
  const choices = offers.map(choiceFor);
  const ids =
    isLong && ticked.length === 0
      ? await pickBySearch(choices)
      : await pickFromList(choices, ticked);
  return ids.flatMap((id) => offers.filter(({ template }) => template.id === id));
}

function choiceFor({ template, suits, reason, installed }: TemplateOffer): Choice {
  const { id, source, plain } = template;
  const isTeams = source.label !== BUILTIN && !plain;
  const summary = isTeams ? `(team) ${template.summary}` : template.summary;
  // Every row has a description, so that the list does not jump as the cursor moves.
  const choice = { value: id, label: id, note: summary, description: summary };
  if (installed && !isCustom(template)) return { ...choice, note: 'installed' };
  if (suits) return { ...choice, note: reason, isHighlighted: true };
  return { ...choice, description: reason ?? summary };
}

async function pickFromList(choices: Choice[], ticked: TemplateOffer[]): Promise<string[]> {
  const reply = await ask('checkbox', {
    message: 'Which agents do you want?',
    choices,
    default: ticked.map(({ template }) => template.id),
    problem: (ids) =>
      textsOf(ids).length > 0
        ? undefined
        : 'Pick at least one with the space bar, or leave with Ctrl-C.',
  });
  return textsOf(reply ?? []);
}

async function pickBySearch(choices: Choice[]): Promise<string[]> {
  const picked: string[] = [];
  do {
    const left = choices.filter(({ value }) => !picked.includes(value));
    picked.push(await search('Which agent? Type to search:', left));
  } while (picked.length < choices.length && (await confirm('Add another?', false)));
  return picked;
}
