import { findingsJson } from '../check/finding.ts';
import { showFindings } from '../check/formats/human.ts';
import type { Context, Outcome } from '../cli/command.ts';
import type { AgentFlags } from '../cli/flags.ts';
import { givenAnswers, overridesFrom, refuseUnknownAnswers } from '../create/overrides.ts';
import { probeWritten } from '../create/probing.ts';
import { Refusal, UsageError } from '../errors.ts';
import { displayPath } from '../files/paths.ts';
import { type Scope, scopeOf } from '../files/scope.ts';
import { guardEdits, usesGuard } from '../lock/guard.ts';
import { readLock } from '../lock/lock.ts';
import { planRevisions, writeRevisions } from '../lock/revision.ts';
import { actionOf, effective } from '../plan/plan.ts';
import { planJson, showDiff, showPlan } from '../plan/show.ts';
import { applyPlan } from '../plan/writer.ts';
import type { Template } from '../registry/template.ts';
import { BUILTIN } from '../sources/address.ts';
import { Sources } from '../sources/open.ts';
import { confirmOrCancel } from '../terminal/ask.ts';
import { color, paragraphs, plain, plainLines, wrap } from '../terminal/text.ts';
import { type Installed, installedAgents } from './installed.ts';
import type { Side } from './merge.ts';
import { prepareUpdate, type Request, type Update } from './prepare.ts';
import { templateIn } from './redraft.ts';

type Flags = AgentFlags & { prefer?: Side };

/** An agent that stays exactly as it was, and why. */
interface Held {
  name: string;
  status: 'conflict' | 'needs-consent' | 'refused';
  message: string;
  hint: string;
}

export async function run(names: string[], flags: Flags, context: Context): Promise<Outcome> {
  const { cwd } = context;
  const scope = scopeOf(flags.user ? 'user' : 'project', cwd, context.env);
  const agents = installedAgents(scope, readLock(scope.folder), names);
  const { updates, held } = await prepareAll(agents, names.length > 0, flags, context);
  const shown = paragraphs([
    ...updates.map(showPowers),
    ...updates.map((update) => showChanges(update, cwd)),
    ...editedGuard(scope, updates, cwd),
  ]);

  const mayGoAhead = flags.trust || flags.dryRun || context.interactive;
  const ready = updates.filter((update) => {
    const hold =
      update.conflicts.length > 0
        ? conflictOf(update, flags, cwd)
        : update.needsConsent && !mayGoAhead && consentOf(update);
    if (hold) held.push(hold);
    return !hold;
  });
  const revisions = ready.map(({ revision }) => revision);
  const proposals = updates.flatMap(({ conflicts }) => conflicts.map(({ proposal }) => proposal));
  let plan = planRevisions(scope, revisions);
  const asks = context.interactive && !flags.dryRun && effective(plan).length > 0;
  if (asks) {
    const widens = !flags.trust && ready.some(({ needsConsent }) => needsConsent);
    const question = widens ? 'This gives wider powers. Do you trust it, and apply the update?' : 'Apply the update?';
    await confirmOrCancel(paragraphs([shown, showPlan(effective(plan), cwd)]), question, !widens);
  }
  if (!flags.dryRun) {
    plan = await writeRevisions(scope, revisions);
    applyPlan(proposals);
  }
  const changed = revisions.filter(({ agent }) => actionOf(agent) !== 'unchanged');
  const probe = await probeWritten(flags.requireProbe ? revisions : changed, flags, context);
  const findings = ready.flatMap((update) => update.findings);
  const powersOf = (name: string): object[] => updates.find(({ revision }) => revision.name === name)?.powers ?? [];
  const done = revisions.map(({ name, agent, files }) => ({
    name,
    status: effective([agent, ...files]).length > 0 ? 'updated' : 'unchanged',
  }));
  return {
    exitCode: held.length > 0 || probe.failed ? 1 : 0,
    json: {
      files: planJson([...plan, ...proposals], cwd),
      findings: findingsJson(findings, cwd),
      probe: probe.json,
      agents: [...done, ...held].map((agent) => ({ ...agent, powers: powersOf(agent.name) })),
    },
    text: paragraphs([
      !asks && shown,
      showFindings(
        findings.filter(({ severity }) => severity !== 'note'),
        cwd,
      ),
      showPlan(effective([...(asks ? [] : plan), ...proposals]), cwd),
      probe.text,
      ...held.map(showHeld),
      agents.length === 0 && 'No agent was generated here, so there is nothing to update.',
      revisions.length > 0 &&
        `${effective(plan).length === 0 ? 'Already current' : flags.dryRun ? 'Would be current' : 'Now current'}: ${revisions.map(({ name }) => name).join(', ')}.`,
      flags.dryRun && 'This was a dry run: nothing was written.',
    ]),
  };
}

/** One agent's trouble does not hold the others back. */
async function prepareAll(
  agents: Installed[],
  named: boolean,
  flags: Flags,
  context: Context,
): Promise<{ updates: Update[]; held: Held[] }> {
  const request: Request = {
    given: givenAnswers(flags, context.cwd),
    overrides: overridesFrom(flags, context.cwd),
    prefer: flags.prefer ?? (flags.force ? 'template' : undefined),
  };
  if (request.overrides.fields?.name !== undefined)
    throw new UsageError('update cannot rename an agent.', 'Create it again with --name.');
  if (Object.keys(request.overrides).length > 0 && !named && agents.length > 1) {
    throw new UsageError(
      'These flags would change every agent.',
      'Name the agents, as in `update reviewer --model opus`.',
    );
  }
  const held: Held[] = [];
  const attempt = async <T>({ name }: Installed, work: () => Promise<T>): Promise<T[]> => {
    try {
      return [await work()];
    } catch (error) {
      if (!(error instanceof Refusal) || error.exitCode === 130 || (error instanceof UsageError && agents.length === 1))
        throw error;
      held.push({ name, status: 'refused', message: error.message, hint: error.hint });
      return [];
    }
  };
  const sources = new Sources(context);
  const moving = flags.from === undefined ? [] : named ? agents : await agentsOfSource(agents, flags.from, sources);
  const templates: [Installed, Template][] = [];
  for (const agent of agents) {
    const open = async (): Promise<[Installed, Template]> => {
      const source = await (moving.includes(agent)
        ? sources.typed(flags.from ?? '', agent.scope)
        : sources.recorded(agent.record.source, agent.scope));
      if (source.unreachable) throw new Refusal(source.unreachable, 'Check your connection, then try again.');
      return [agent, await templateIn(source, agent)];
    };
    templates.push(...(await attempt(agent, open)));
  }
  if (held.length === 0)
    refuseUnknownAnswers(
      request.given,
      templates.flatMap(([, { questions }]) => questions.map(({ name }) => name)),
    );
  const updates: Update[] = [];
  for (const [agent, template] of templates)
    updates.push(...(await attempt(agent, () => prepareUpdate(agent, template, request, context))));
  return { updates, held };
}

/** With no names, `--from` moves the agents that come from that repo at another ref, or from the only source in use. */
async function agentsOfSource(agents: Installed[], from: string, sources: Sources): Promise<Installed[]> {
  const [first] = agents;
  if (!first) return [];
  const repoOf = (label: string): string => label.replace(/#[^#]*$/, '');
  const { label } = await sources.typed(from, first.scope);
  const repos = new Set(agents.map(({ record }) => repoOf(record.source)).filter((repo) => repo !== BUILTIN));
  const repo = repos.size === 1 ? [...repos][0] : repoOf(label);
  const moving = agents.filter(({ record }) => repoOf(record.source) === repo);
  if (moving.length > 0) return moving;
  throw new UsageError(
    `No agent here comes from ${label}.`,
    `Name the agents to move, as in \`update ${first.name} --from …\`.`,
  );
}

function showPowers({ revision: { name, record }, powers, grants }: Update): string {
  const lines = powers.map(({ text, wider }) => (wider ? color.yellow(`  + ${plain(text)}`) : `  - ${plain(text)}`));
  return paragraphs([
    record && lines.length > 0 && [color.bold(`The powers of ${name} change:`), ...lines].join('\n'),
    grants,
  ]);
}

function showChanges({ revision, conflicts }: Update, cwd: string): string {
  const changes =
    conflicts.length > 0 ? [] : [revision.agent, ...revision.files].filter((change) => actionOf(change) === 'change');
  return paragraphs(changes.map((change) => showDiff(change, cwd)));
}

function editedGuard(scope: Scope, updates: Update[], cwd: string): string[] {
  if (!updates.some(({ revision }) => usesGuard(revision.record))) return [];
  return guardEdits(scope.folder, readLock(scope.folder), true).map(
    ({ path }) => `The guard program was altered and is restored: ${plain(displayPath(path, cwd))}`,
  );
}

function conflictOf({ revision: { name }, conflicts }: Update, flags: Flags, cwd: string): Held {
  const files = conflicts.map(({ proposal }) => `  ${displayPath(proposal.path, cwd)}`).join('\n');
  return {
    name,
    status: 'conflict',
    message: `Conflict: both you and the template changed ${conflicts.flatMap(({ parts }) => parts).join(' and ')}.`,
    hint: `The proposed merge ${flags.dryRun ? 'would go to' : 'is in'}:\n${files}\nTo resolve it, edit that until no <<<<<<< is left and run this command again. Or add --prefer local or --prefer template.`,
  };
}

function consentOf({ revision: { name } }: Update): Held {
  return {
    name,
    status: 'needs-consent',
    message: 'Its update gives it wider powers, or new code to run.',
    hint: 'Read the change, then pass --trust.',
  };
}

function showHeld({ name, message, hint }: Held): string {
  const lines = `${color.red('✗')} ${name} stays as it was. ${plainLines(message)}\n${plainLines(hint)}`.split('\n');
  return lines.map((line) => wrap(line)).join('\n');
}
