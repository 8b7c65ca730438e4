import { answersFor } from '../catalog/ask.ts';
import { findTemplate, openCatalog } from '../catalog/catalog.ts';
import { relabelled, Sources } from '../catalog/sources/open.ts';
import type { Template } from '../catalog/template.ts';
import type { CreateFlags } from '../install/flags.ts';
import { NEEDS_CONSENT } from '../install/grants.ts';
import { givenAnswers, overridesFrom, refuseUnknownAnswers } from '../install/overrides.ts';
import { showFile, showPowers, summaryOf } from '../install/preview.ts';
import { findingsJson } from '../lint/finding.ts';
import { showFindings } from '../lint/show.ts';
import { type Overrides, readLock } from '../lock/lock.ts';
import { effective } from '../plan/plan.ts';
import { DRY_RUN, planJson, showDiff, showPlan } from '../plan/show.ts';
import type { AgentRequest } from '../render/agent.ts';
import type { Context, Outcome } from '../shared/command.ts';
import { UsageError } from '../shared/errors.ts';
import { displayPath } from '../shared/paths.ts';
import { color, escapeControls, paragraphs, wrap, wrapProse } from '../shared/terminal/text.ts';
import { replacedFiles } from '../subagent/actions.ts';
import { equivalentCommand } from '../subagent/equivalent.ts';
import { runGenerator } from '../subagent/generator.ts';
import { type CreateState, newState } from '../subagent/state.ts';
import { agentFile, targetOf } from '../wiring/target.ts';

export async function run(ids: string[], flags: CreateFlags, context: Context): Promise<Outcome> {
  if (ids.length === 0 && !context.interactive) {
    throw new UsageError(
      'No template was named, and there is no terminal to ask on.',
      'Name one, as in `npm create subagent -- reviewer --yes`. `create-subagent list` shows them all.',
    );
  }
  const state = await runGenerator(() => collectRequests([...new Set(ids)], flags, context));
  const { cwd } = context;
  const agents = state.renderedAgents.map(({ name, record }) => ({
    name,
    file: displayPath(agentFile(state.target, name), cwd),
    ...summaryOf(record),
  }));
  return {
    exitCode: state.probe.failed ? 1 : 0,
    json: {
      files: planJson(state.plan, cwd),
      findings: findingsJson(state.findings, cwd),
      probe: state.probe.json,
      agents,
    },
    text: flags.dryRun ? dryRunText(state) : doneText(state),
  };
}

async function collectRequests(
  ids: string[],
  flags: CreateFlags,
  context: Context,
): Promise<CreateState> {
  const { cwd, env } = context;
  const overrides = overridesFrom(flags, cwd);
  const given = givenAnswers(flags, cwd);
  const sources = new Sources(context);
  let target = targetOf(flags.user ? 'user' : 'project', cwd, env);
  const { templateRefs, warnings } = await openCatalog(flags.from, target, sources);
  for (const warning of warnings)
    process.stderr.write(`${wrap(`${color.yellow('!')} ${escapeControls(warning)}`, 2)}\n`);

  const wizard = context.interactive ? await import('../subagent/wizard.ts') : undefined;
  let templates =
    wizard && ids.length === 0
      ? await wizard.pickTemplates(templateRefs)
      : ids.map((id) => findTemplate(id, templateRefs).load());
  refuseMisfits(templates, overrides);
  refuseUnknownAnswers(
    given,
    templates.flatMap(({ questions }) => questions),
  );
  if (wizard && target.kind === 'project' && (await wizard.pickScope()) === 'user') {
    const [from, to] = [target, targetOf('user', cwd, env)];
    target = to;
    templates = templates.map((template) => ({
      ...template,
      source: relabelled(template.source, from, to),
    }));
  }

  const requests: AgentRequest[] = [];
  for (const template of templates) {
    requests.push(
      wizard
        ? await wizard.askRequest({ template, overrides }, given, requests, target, context)
        : { template, overrides, answers: await answersFor(template, given, overrides, context) },
    );
  }
  return newState(requests, target, flags, context);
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

function dryRunText(state: CreateState): string {
  const { cwd } = state.context;
  const replaced = replacedFiles(state);
  return paragraphs([
    ...state.renderedAgents.flatMap((rendered) => [
      showFile(rendered.record.text),
      showPowers(rendered),
    ]),
    state.grants,
    showFindings(state.findings, cwd),
    ...replaced.map((change) => showDiff(change, cwd)),
    showPlan(state.plan, cwd),
    state.grants !== '' && !state.flags.trust && NEEDS_CONSENT,
    replaced.length > 0 &&
      !state.flags.force &&
      'Replacing files that differ needs a yes at the prompt, or --force.',
    DRY_RUN,
  ]);
}

function doneText(state: CreateState): string {
  const { cwd, interactive } = state.context;
  const names = state.renderedAgents.map(({ name }) => name);
  const wasShown = interactive && effective(state.plan).length > 0;
  const next = [
    state.isNewFolder && 'The agents folder is new: if Claude Code is running, restart it.',
    `To call it, ask Claude to "use the ${names[0]} agent", or type @agent-${names[0]}.`,
    `To prove its tools and guard for no tokens:\n  npx create-subagent rehearse${names.length > 3 ? '' : ` ${names.join(' ')}`}`,
  ];
  return paragraphs([
    ...(wasShown
      ? []
      : [
          ...state.renderedAgents.map(showPowers),
          state.grants,
          showFindings(state.findings, cwd),
          showPlan(state.plan, cwd),
        ]),
    effective(state.plan).length === 0 && 'Nothing to change.',
    state.probe.text,
    interactive &&
      `The same without questions:\n  ${equivalentCommand(state.requests, state.target, state.flags, readLock(state.target.folder))}`,
    !state.probe.failed && wrapProse(next.filter(Boolean).join('\n')),
  ]);
}
