import { sampleAnswers } from '../catalog/answers.ts';
import { openCatalog } from '../catalog/catalog.ts';
import type { Question } from '../catalog/schema.ts';
import { Sources } from '../catalog/sources/open.ts';
import type { TemplateRef } from '../catalog/template.ts';
import { defaultName } from '../catalog/template.ts';
import { toolList } from '../claude/tools.ts';
import { renderAgent } from '../render/agent.ts';
import { fieldsOf } from '../render/frontmatter.ts';
import type { Context, Outcome } from '../shared/command.ts';
import { UserError } from '../shared/errors.ts';
import { withProgress } from '../shared/terminal/progress.ts';
import { color, escapeControls, paragraphs, wrap } from '../shared/terminal/text.ts';
import { targetOf } from '../wiring/target.ts';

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
  const target = targetOf('project', context.cwd, context.env);
  const { templateRefs, warnings } = await openCatalog(flags.from, target, new Sources(context));
  const templates: Listed[] = [];
  const problems: { id: string; message: string; hint: string }[] = [];
  await withProgress('Reading templates', async () => {
    for (const templateRef of templateRefs) {
      try {
        templates.push(await describe(templateRef));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        problems.push({ id: templateRef.id, message: error.message, hint: error.hint });
      }
    }
  });
  const groups = [...new Set(templates.map(({ source }) => source))].map((source) =>
    [
      color.dim(`From ${escapeControls(source)}`),
      ...templates.filter((template) => template.source === source).map(show),
    ].join('\n'),
  );
  const remarks = [...warnings, ...problems.map(({ message, hint }) => `${message} ${hint}`)];
  return {
    exitCode: templates.length > 0 ? 0 : 1,
    json: { templates, problems, warnings },
    text: paragraphs([
      ...groups,
      remarks.map((remark) => wrap(`${color.yellow('!')} ${escapeControls(remark)}`, 2)).join('\n'),
    ]),
  };
}

async function describe({ id, source, load }: TemplateRef): Promise<Listed> {
  const template = load();
  const { summary, questions } = template;
  // The name plays no part here, and one that needs --name is no reason to hide the template.
  const overrides = { fields: { name: 'sample' } };
  const { record } = await renderAgent(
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
  return `${wrap(`${color.bold(escapeControls(id).padEnd(16))} ${escapeControls(summary)}`, 17)}\n${wrap(`${' '.repeat(17)}${color.dim(escapeControls(facts))}`, 17)}`;
}
