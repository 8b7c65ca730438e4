import { byCore } from '../../catalog/recommend.ts';
import { BUILTIN } from '../../catalog/sources/address.ts';
import type { Template } from '../../catalog/template.ts';
import { ask, confirm, search } from '../../shared/terminal/ask.ts';
import type { Choice } from '../../shared/terminal/prompt.ts';
import { isCustom } from '../../subagent/draft.ts';
import type { TemplateOffer } from '../../subagent/offers.ts';
import { textsOf } from '../../subagent/questions/question.ts';

const MOST_IN_A_CHECKLIST = 30;
const TEAM = 'Team';

/** Asks which templates to use. Those that suit the repo start ticked, unless installed. */
export async function pickOffers(offers: TemplateOffer[]): Promise<TemplateOffer[]> {
  const ticked = offers.filter(({ suits, installed }) => suits && !installed);
  const isLong =
    offers.length > MOST_IN_A_CHECKLIST || offers.some(({ template }) => template.plain);
  const choices = byGroup(offers.map(choiceFor));
  const ids =
    isLong && ticked.length === 0
      ? await pickBySearch(choices)
      : await pickFromList(choices, ticked);
  return ids.flatMap((id) => offers.filter(({ template }) => template.id === id));
}

function choiceFor({ template, suits, reason, installed, filledBy }: TemplateOffer): Choice {
  const choice = templateChoice(template);
  if (installed && !isCustom(template)) return { ...choice, note: 'installed' };
  if (filledBy) return { ...choice, note: `your ${filledBy} does this` };
  if (suits) return { ...choice, note: reason, isHighlighted: true };
  return { ...choice, description: reason ?? choice.description };
}

function templateChoice({ id, source, plain, summary, group }: Template): Choice {
  const isTeams = source.label !== BUILTIN && !plain;
  const note = isTeams ? `(team) ${summary}` : summary;
  // Every row has a description, so that the list does not jump as the cursor moves.
  return {
    value: id,
    label: id,
    group: group ?? (isTeams ? TEAM : undefined),
    note,
    description: note,
  };
}

/** A team's own templates come first and `custom` last. Other groups keep their order. */
function byGroup(choices: Choice[]): Choice[] {
  const groups = [TEAM, ...choices.map(({ group }) => group)];
  const rank = ({ value, group }: Choice): number =>
    value === 'custom' ? groups.length : groups.indexOf(group);
  return choices.toSorted((a, b) => rank(a) - rank(b));
}

/** The template that an agent of the user's own starts from, if it does not start from scratch. */
export async function pickStartingPoint(all: Template[]): Promise<Template | undefined> {
  const templates = all.filter((template) => !isCustom(template));
  if (templates.length === 0) return undefined;
  const scratch = { value: '', label: 'scratch', note: 'I describe its job and its steps' };
  const choices = byGroup(templates.sort(byCore).map(templateChoice));
  const id = await ask('list', {
    message: 'What should your agent start from?',
    choices: [scratch, ...choices].map((choice) => ({ ...choice, description: undefined })),
  });
  return templates.find((template) => template.id === id);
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
