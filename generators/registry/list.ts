import { toolList } from '../claude/tools.ts';
import type { Context, Outcome } from '../cli/command.ts';
import { defaultName } from '../create/questions.ts';
import { Refusal } from '../errors.ts';
import { scopeOf } from '../files/scope.ts';
import { draftAgent } from '../render/draft.ts';
import { fieldsOf } from '../render/frontmatter.ts';
import { Sources } from '../sources/open.ts';
import { withProgress } from '../terminal/progress.ts';
import { color, paragraphs, plain, wrap } from '../terminal/text.ts';
import { sampleAnswers } from './answers.ts';
import { openCatalog } from './catalog.ts';
import type { Question } from './schema.ts';
import type { Offer } from './template.ts';

interface Listed {
  id: string;
  name: string;
  source: string;
  summary: string;
  /** The allowlist as written; null if there is none. */
  tools: string[] | null;
  model: string;
  hook: string;
  questions: Question[];
}

export async function run(
  _: string[],
  flags: { from?: string },
  context: Context,
): Promise<Outcome> {
  const scope = scopeOf('project', context.cwd, context.env);
  const { offers, warnings } = await openCatalog(flags.from, scope, new Sources(context));
  const templates: Listed[] = [];
  const problems: { id: string; message: string; hint: string }[] = [];
  await withProgress('Reading templates', async () => {
    for (const offer of offers) {
      try {
        templates.push(await describe(offer));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        problems.push({ id: offer.id, message: error.message, hint: error.hint });
      }
    }
  });
  const groups = [...new Set(templates.map(({ source }) => source))].map((source) =>
    [
      color.dim(`From ${plain(source)}`),
      ...templates.filter((template) => template.source === source).map(show),
    ].join('\n'),
  );
  const remarks = [...warnings, ...problems.map(({ message, hint }) => `${message} ${hint}`)];
  return {
    exitCode: templates.length > 0 ? 0 : 1,
    json: { templates, problems, warnings },
    text: paragraphs([
      ...groups,
      remarks.map((remark) => wrap(`${color.yellow('!')} ${plain(remark)}`, 2)).join('\n'),
    ]),
  };
}

async function describe({ id, source, load }: Offer): Promise<Listed> {
  const template = load();
  const { summary, questions } = template;
  // The name plays no part here, and one that needs --name is no reason to hide the template.
  const overrides = { fields: { name: 'sample' } };
  const { record } = await draftAgent(
    { template, answers: sampleAnswers(questions), overrides },
    'project',
  );
  const { tools, model = 'inherit', hooks } = fieldsOf(record.text);
  const hook = record.hook?.kind ?? (hooks ? 'own' : 'none');
  const listed = tools === undefined ? null : toolList(tools);
  return {
    id,
    name: defaultName(template),
    source: source.label,
    summary,
    tools: listed,
    model: String(model),
    hook,
    questions,
  };
}

function show({ id, summary, tools, model, hook }: Listed): string {
  const facts = `${tools?.join(', ') ?? 'every tool'} · model ${model} · hook ${hook}`;
  return `${wrap(`${color.bold(plain(id).padEnd(16))} ${plain(summary)}`, 17)}\n${wrap(`${' '.repeat(17)}${color.dim(plain(facts))}`, 17)}`;
}
