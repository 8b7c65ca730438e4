import { fieldsOf } from '../../agent/frontmatter.ts';
import { sampleAnswers } from '../../catalog/answers.ts';
import { openCatalog } from '../../catalog/catalog.ts';
import { renderAgent } from '../../catalog/render/agent.ts';
import type { Question } from '../../catalog/schema.ts';
import { Sources } from '../../catalog/sources/open.ts';
import { defaultName, type Template } from '../../catalog/template.ts';
import { toolList } from '../../claude/tools.ts';
import { outlineAgent } from '../../install/preview.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { UserError } from '../../shared/errors.ts';
import { createLine } from '../../shared/terminal/command-line.ts';
import { withProgress } from '../../shared/terminal/progress.ts';
import { color, escapeControls, paragraphs, warning, wrap } from '../../shared/terminal/text.ts';
import { listOffers, loadTemplates, type TemplateOffer } from '../../subagent/offers.ts';
import { targetOf } from '../../wiring/target.ts';

const MAX_ID_WIDTH = 24;

interface ListedTemplate {
  id: string;
  name: string;
  source: string;
  summary: string;
  /** The allowlist as written; null if there is none. */
  tools: string[] | null;
  model: string;
  hook: string;
  questions: Question[];
  core: boolean;
  recommended: boolean;
  /** Why it is recommended; null if it is not. */
  reason: string | null;
  installed: boolean;
}

export async function run(
  _: string[],
  flags: { from?: string },
  context: Context,
): Promise<Outcome> {
  const target = targetOf('project', context.cwd, context.env);
  const { templateRefs, warnings } = await openCatalog(flags.from, target, new Sources(context));
  const { templates: loaded, problems } = loadTemplates(templateRefs);
  const descriptions = new Map<Template, ListedTemplate>();
  await withProgress('Reading templates', async () => {
    for (const offer of await listOffers(loaded, target, context)) {
      if (!offer.suits && offer.reason && !warnings.includes(offer.reason)) {
        warnings.push(offer.reason);
      }
      try {
        descriptions.set(offer.template, await describe(offer));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        problems.push({ id: offer.template.id, message: error.message, hint: error.hint });
      }
    }
  });

  // Programs get the catalog's order, which does not depend on the repo.
  const templates = loaded.flatMap((template) => descriptions.get(template) ?? []);
  const sources = new Set(loaded.map(({ source }) => source.label));
  const recommendedFirst = [...descriptions.values()];
  const groups = [...sources].map((source) => showSource(source, recommendedFirst));
  const remarks = [...warnings, ...problems.map(({ message, hint }) => `${message} ${hint}`)];
  const hasNews = templates.some(({ recommended, installed }) => recommended && !installed);
  const from = flags.from === undefined ? '' : ', with the same --from';
  return {
    exitCode: templates.length > 0 ? 0 : 1,
    json: { templates, problems, warnings },
    text: paragraphs([
      ...groups,
      remarks.map(warning).join('\n'),
      hasNews && `To create the recommended ones${from}:\n  ${createLine('--recommended')}`,
    ]),
  };
}

async function describe(offer: TemplateOffer): Promise<ListedTemplate> {
  const { template } = offer;
  const { id, source, summary, questions } = template;
  // The name plays no part here, and one that needs --name is no reason to hide the template.
  const overrides = { fields: { name: 'sample' } };
  const answers = sampleAnswers(questions);
  const { record } = await renderAgent({ template, answers, overrides }, 'project');
  const { tools, model = 'inherit', hooks } = fieldsOf(record.text);
  return {
    id,
    name: defaultName(template),
    source: source.label,
    summary,
    tools: tools === undefined ? null : toolList(tools),
    model: String(model),
    hook: hooks && !record.hook ? 'own' : outlineAgent(record).hook,
    questions: questions.filter(({ derived }) => !derived),
    core: offer.core,
    recommended: offer.suits,
    reason: offer.suits ? (offer.reason ?? null) : null,
    installed: offer.installed,
  };
}

function showSource(source: string, templates: ListedTemplate[]): string {
  const own = templates.filter((template) => template.source === source);
  if (own.length === 0) return '';
  const idWidth = Math.min(MAX_ID_WIDTH, Math.max(...own.map(({ id }) => id.length)) + 1);
  const rows = own.map((template) => showTemplate(template, idWidth));
  return [color.dim(`From ${escapeControls(source)}`), ...rows].join('\n');
}

function showTemplate(template: ListedTemplate, idWidth: number): string {
  const { id, summary, tools, model, hook, reason, installed } = template;
  // The tools of an MCP server would fill the screen, so the server stands for them.
  const names = tools?.map((tool) => tool.replace(/^(mcp__.+?)__.+/, '$1'));
  const facts = `${names ? [...new Set(names)].join(', ') : 'every tool'} · model ${model} · hook ${hook}`;
  const marks: string[] = [];
  if (installed) marks.push('installed');
  if (reason !== null) marks.push(`recommended: ${reason}`);

  const indent = ' '.repeat(idWidth + 1);
  const lines = [
    `${color.bold(escapeControls(id).padEnd(idWidth))} ${escapeControls(summary)}`,
    indent + color.dim(escapeControls(facts)),
  ];
  if (marks.length > 0) lines.push(indent + color.green(escapeControls(marks.join(' · '))));
  return lines.map((line) => wrap(line, indent.length)).join('\n');
}
