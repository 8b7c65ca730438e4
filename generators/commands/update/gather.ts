import { BUILTIN } from '../../catalog/sources/address.ts';
import type { Sources } from '../../catalog/sources/open.ts';
import type { AgentFlags } from '../../install/flags.ts';
import type { Installed } from '../../install/installed.ts';
import type { Side } from '../../install/merge/lines.ts';
import { givenAnswers, overridesFrom, refuseUnknownAnswers } from '../../install/overrides.ts';
import type { Refusals } from '../../install/refusals.ts';
import { templateIn } from '../../install/render-again.ts';
import type { Adoption } from '../../lock/lock.ts';
import type { Context } from '../../shared/command.ts';
import { UsageError, UserError } from '../../shared/errors.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import { prepareAdoptedUpdate, prepareUpdate, type Update, type UpdateRequest } from './prepare.ts';

export type UpdateFlags = AgentFlags & { prefer?: Side };

/** Works out each agent's update. An error for one agent does not stop the others. */
export async function gatherUpdates(
  agents: Installed[],
  named: boolean,
  flags: UpdateFlags,
  context: Context,
  sources: Sources,
  refusals: Refusals,
): Promise<Update[]> {
  // The paths in flags start where the command was run, which need not be this repo.
  const request = readRequest(flags, named || agents.length < 2, sources.context.cwd);
  const { from } = flags;
  const generated = agents.filter(({ record }) => !record.adopted);
  const movesAll = from === undefined || named;
  const moving = new Set(movesAll ? generated : await agentsOfSource(generated, from, sources));
  const found = await refusals.map(generated, async (agent) => {
    const source = await (from !== undefined && moving.has(agent)
      ? sources.typed(from, agent.target)
      : sources.recorded(agent.record.source, agent.target));
    if (source.unreachable) {
      throw new UserError(source.unreachable, 'Check your connection, then try again.');
    }
    return { ...agent, template: await templateIn(source, agent) };
  });
  const questions = found.flatMap(({ template }) => template.questions);
  if (refusals.agents.length === 0) refuseUnknownAnswers(request.given, questions);

  const updates = await refusals.map(found, (agent) =>
    prepareUpdate(agent, agent.template, request, context),
  );
  const adopted = agents.filter(({ record }) => record.adopted);
  const renewals = await refusals.map(adopted, (agent) => {
    if (named && from !== undefined) throw hasNoSource(agent);
    return prepareAdoptedUpdate(agent, agent.record.adopted as Adoption, request, context.cwd);
  });
  return [...updates, ...renewals];
}

function hasNoSource({ name }: Installed): UsageError {
  return new UsageError(`${name} is adopted, so it has no source to move from.`, 'Drop --from.');
}

function readRequest(flags: UpdateFlags, isTargeted: boolean, cwd: string): UpdateRequest {
  const overrides = overridesFrom(flags, cwd);
  if (overrides.fields?.name !== undefined) {
    throw new UsageError(
      'update cannot rename an agent.',
      `Use ${inlineCommand('rename OLD NEW')}.`,
    );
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
