import { BUILTIN } from '../../catalog/sources/address.ts';
import { Sources } from '../../catalog/sources/open.ts';
import type { Template } from '../../catalog/template.ts';
import type { AgentFlags } from '../../install/flags.ts';
import type { Installed } from '../../install/installed.ts';
import type { Side } from '../../install/merge-lines.ts';
import { givenAnswers, overridesFrom, refuseUnknownAnswers } from '../../install/overrides.ts';
import { templateIn } from '../../install/render-again.ts';
import { refusedAgent, type SkippedAgent } from '../../install/report.ts';
import type { Context } from '../../shared/command.ts';
import { Cancelled, UsageError, UserError } from '../../shared/errors.ts';
import type { Target } from '../../wiring/target.ts';
import { prepareAdoptedUpdate, prepareUpdate, type Update, type UpdateRequest } from './prepare.ts';
import { validateUpdates } from './validate.ts';

export type UpdateFlags = AgentFlags & { prefer?: Side };

/** Works out each agent's update. An error for one agent does not stop the others. */
export async function gatherUpdates(
  target: Target,
  agents: Installed[],
  named: boolean,
  flags: UpdateFlags,
  context: Context,
): Promise<{ updates: Update[]; refused: SkippedAgent[] }> {
  const request = requestOf(flags, named || agents.length < 2, context.cwd);
  const refused: SkippedAgent[] = [];
  const attempt = async ({ name }: Installed, work: () => Promise<unknown>): Promise<void> => {
    try {
      await work();
    } catch (error) {
      const endsTheRun =
        error instanceof Cancelled || (error instanceof UsageError && agents.length === 1);
      if (endsTheRun || !(error instanceof UserError)) throw error;
      refused.push(refusedAgent(name, error));
    }
  };

  const sources = new Sources(context);
  const { from } = flags;
  const generated = agents.filter(({ record }) => !record.adopted);
  const movesAll = from === undefined || named;
  const moving = new Set(movesAll ? generated : await agentsOfSource(generated, from, sources));
  const templates = new Map<Installed, Template>();
  for (const agent of generated) {
    await attempt(agent, async () => {
      const moves = from !== undefined && moving.has(agent);
      const source = await (moves
        ? sources.typed(from, agent.target)
        : sources.recorded(agent.record.source, agent.target));
      if (source.unreachable) {
        throw new UserError(source.unreachable, 'Check your connection, then try again.');
      }
      templates.set(agent, await templateIn(source, agent));
    });
  }
  const questions = [...templates.values()].flatMap((template) => template.questions);
  if (refused.length === 0) refuseUnknownAnswers(request.given, questions);

  const updates: Update[] = [];
  for (const [agent, template] of templates) {
    await attempt(agent, async () =>
      updates.push(await prepareUpdate(agent, template, request, context)),
    );
  }
  for (const agent of agents) {
    const { adopted } = agent.record;
    if (!adopted) continue;
    await attempt(agent, async () => {
      if (named && from !== undefined) throw hasNoSource(agent);
      updates.push(prepareAdoptedUpdate(agent, adopted, request));
    });
  }
  const invalid = validateUpdates(updates, target, context);
  for (const [{ agentChange }, error] of invalid) {
    refused.push(refusedAgent(agentChange.name, error));
  }
  return { updates: updates.filter((update) => !invalid.has(update)), refused };
}

function hasNoSource({ name }: Installed): UsageError {
  return new UsageError(`${name} is adopted, so it has no source to move from.`, 'Drop --from.');
}

function requestOf(flags: UpdateFlags, isTargeted: boolean, cwd: string): UpdateRequest {
  const overrides = overridesFrom(flags, cwd);
  if (overrides.fields?.name !== undefined) {
    throw new UsageError('update cannot rename an agent.', 'Create it again with --name.');
  }
  if (Object.keys(overrides).length > 0 && !isTargeted) {
    throw new UsageError(
      'These flags would change every agent.',
      'Name the agents: update reviewer --model opus',
    );
  }
  return {
    given: givenAnswers(flags, cwd),
    overrides,
    prefer: flags.prefer ?? (flags.force ? 'template' : undefined),
  };
}

/**
 * With no names, `--from` moves the agents that come from that repo at another ref, or from the
 * only source in use.
 */
async function agentsOfSource(
  agents: Installed[],
  from: string,
  sources: Sources,
): Promise<Installed[]> {
  const [first] = agents;
  if (!first) return [];
  const repoOf = (label: string): string => label.replace(/#[^#]*$/, '');
  const { label } = await sources.typed(from, first.target);
  const repos = new Set(
    agents.map(({ record }) => repoOf(record.source)).filter((repo) => repo !== BUILTIN),
  );
  const repo = repos.size === 1 ? [...repos][0] : repoOf(label);
  const moving = agents.filter(({ record }) => repoOf(record.source) === repo);
  if (moving.length > 0) return moving;
  throw new UsageError(
    `No agent here comes from ${label}.`,
    `Name the agents to move: update ${first.name} --from …`,
  );
}
