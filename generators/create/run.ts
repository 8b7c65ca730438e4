import { findingsJson } from '../check/finding.ts';
import { showFindings } from '../check/formats/human.ts';
import type { Context, Outcome } from '../cli/command.ts';
import type { AgentFlags } from '../cli/flags.ts';
import { UsageError } from '../errors.ts';
import { displayPath } from '../files/paths.ts';
import { scopeOf } from '../files/scope.ts';
import { type Overrides, readLock } from '../lock/lock.ts';
import { agentFile } from '../lock/revision.ts';
import { effective } from '../plan/plan.ts';
import { DRY_RUN, planJson, showDiff, showPlan } from '../plan/show.ts';
import { runGenerator } from '../plop/generator.ts';
import { findOffer, openCatalog } from '../registry/catalog.ts';
import type { Template } from '../registry/template.ts';
import type { Order } from '../render/draft.ts';
import { relabelled, Sources } from '../sources/open.ts';
import { color, paragraphs, plain, wrap, wrapProse } from '../terminal/text.ts';
import { equivalentCommand } from './equivalent.ts';
import { NEEDS_CONSENT } from './grants.ts';
import { type Job, newJob } from './job.ts';
import { givenAnswers, overridesFrom, refuseUnknownAnswers } from './overrides.ts';
import { showFile, showPowers, summaryOf } from './preview.ts';
import { answersFor } from './questions.ts';
import { replacedFiles } from './steps.ts';

export async function run(ids: string[], flags: AgentFlags, context: Context): Promise<Outcome> {
  if (ids.length === 0 && !context.interactive) {
    throw new UsageError(
      'No template was named, and there is no terminal to ask on.',
      'Name one, as in `npm create subagent -- reviewer --yes`. `create-subagent list` shows them all.',
    );
  }
  const job = await runGenerator(() => takeOrders([...new Set(ids)], flags, context));
  const { cwd } = context;
  const agents = job.drafts.map(({ name, record }) => ({
    name,
    file: displayPath(agentFile(job.scope, name), cwd),
    ...summaryOf(record),
  }));
  return {
    exitCode: job.probe.failed ? 1 : 0,
    json: {
      files: planJson(job.plan, cwd),
      findings: findingsJson(job.findings, cwd),
      probe: job.probe.json,
      agents,
    },
    text: flags.dryRun ? dryRunText(job) : doneText(job),
  };
}

async function takeOrders(ids: string[], flags: AgentFlags, context: Context): Promise<Job> {
  const { cwd, env } = context;
  const overrides = overridesFrom(flags, cwd);
  const given = givenAnswers(flags, cwd);
  const sources = new Sources(context);
  let scope = scopeOf(flags.user ? 'user' : 'project', cwd, env);
  const { offers, warnings } = await openCatalog(flags.from, scope, sources);
  for (const warning of warnings)
    process.stderr.write(`${wrap(`${color.yellow('!')} ${plain(warning)}`, 2)}\n`);

  const wizard = context.interactive ? await import('./wizard.ts') : undefined;
  let templates =
    wizard && ids.length === 0
      ? await wizard.pickTemplates(offers)
      : ids.map((id) => findOffer(id, offers).load());
  refuseMisfits(templates, overrides);
  refuseUnknownAnswers(
    given,
    templates.flatMap(({ questions }) => questions),
  );
  if (wizard && scope.kind === 'project' && (await wizard.pickScope()) === 'user') {
    const [from, to] = [scope, scopeOf('user', cwd, env)];
    scope = to;
    templates = templates.map((template) => ({
      ...template,
      source: relabelled(template.source, from, to),
    }));
  }

  const orders: Order[] = [];
  for (const template of templates) {
    orders.push(
      wizard
        ? await wizard.askOrder({ template, overrides }, given, orders, scope, context)
        : { template, overrides, answers: await answersFor(template, given, overrides, context) },
    );
  }
  return newJob(orders, scope, flags, context);
}

function refuseMisfits(templates: Template[], { fields, prompt }: Overrides): void {
  const single = ['name', 'description'].find((key) => fields?.[key] !== undefined);
  if (single && templates.length > 1) {
    throw new UsageError(
      `--${single} fits one agent, but ${templates.length} were chosen.`,
      'Create them one at a time.',
    );
  }
  if (prompt !== undefined && templates.some(({ id }) => id !== 'custom')) {
    throw new UsageError(
      'A prompt of your own is for the template custom.',
      'Use custom, or edit the agent once it is written.',
    );
  }
}

function dryRunText(job: Job): string {
  const { cwd } = job.context;
  const replaced = replacedFiles(job);
  return paragraphs([
    ...job.drafts.flatMap((draft) => [showFile(draft.record.text), showPowers(draft)]),
    job.grants,
    showFindings(job.findings, cwd),
    ...replaced.map((change) => showDiff(change, cwd)),
    showPlan(job.plan, cwd),
    job.grants !== '' && !job.flags.trust && NEEDS_CONSENT,
    replaced.length > 0 &&
      !job.flags.force &&
      'Replacing files that differ needs a yes at the prompt, or --force.',
    DRY_RUN,
  ]);
}

function doneText(job: Job): string {
  const { cwd, interactive } = job.context;
  const names = job.drafts.map(({ name }) => name);
  const wasShown = interactive && effective(job.plan).length > 0;
  const next = [
    job.isNewFolder && 'The agents folder is new: if Claude Code is running, restart it.',
    `To call it, ask Claude to "use the ${names[0]} agent", or type @agent-${names[0]}.`,
    `To prove its tools and guard for no tokens:\n  npx create-subagent rehearse${names.length > 3 ? '' : ` ${names.join(' ')}`}`,
  ];
  return paragraphs([
    ...(wasShown
      ? []
      : [
          ...job.drafts.map(showPowers),
          job.grants,
          showFindings(job.findings, cwd),
          showPlan(job.plan, cwd),
        ]),
    effective(job.plan).length === 0 && 'Nothing to change.',
    job.probe.text,
    interactive &&
      `The same without questions:\n  ${equivalentCommand(job.orders, job.scope, job.flags, readLock(job.scope.folder))}`,
    !job.probe.failed && wrapProse(next.filter(Boolean).join('\n')),
  ]);
}
