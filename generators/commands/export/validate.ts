import { join } from 'node:path';
import type { Finding, RuleId } from '../../check/finding.ts';
import { inspect } from '../../check/inspect.ts';
import { AGENTS_FOLDER, userFolder } from '../../claude/folders.ts';
import { withoutUserScope } from '../../install/exportable.ts';
import { refuseErrors } from '../../install/validate.ts';
import type { Context } from '../../shared/command.ts';
import { UsageError, UserError } from '../../shared/errors.ts';
import { displayPath, isWithin } from '../../shared/paths.ts';
import type { Plan } from '../../shared/plan/plan.ts';
import { type ExportTarget, targetOf } from '../../wiring/target.ts';
import type { PortableAgent } from './agent.ts';
import { agentPath } from './render.ts';
import type { ExportSource } from './source.ts';

/** These find fault with the settings around the exporting user, which do not go along. */
const ABOUT_SURROUNDINGS: RuleId[] = ['hooks-disabled', 'start-check'];

/** Not even --force lets an export write over what it is made from. */
export function refuseOverlap(
  target: ExportTarget,
  source: ExportSource,
  agents: PortableAgent[],
  { cwd, env }: Context,
): void {
  const { disk } = source;
  const shown = displayPath(target.jsonFile ?? target.folder, cwd);
  const scopes = [targetOf('project', cwd, env).folder, userFolder(env)];
  const isOwnFolder = (scope: string): boolean =>
    target.folder === scope ||
    [AGENTS_FOLDER, 'hooks'].some((name) => isWithin(target.folder, join(scope, name)));
  if (scopes.map((scope) => disk.realPath(scope)).some(isOwnFolder)) {
    const message = `${shown} holds installed agents or their hooks.`;
    throw new UsageError(message, 'Export to a folder of its own.');
  }
  const written = agents.map((agent) => disk.realPath(join(target.folder, agentPath(agent))));
  const original = source.originals.find((file) => written.includes(disk.realPath(file)));
  if (original !== undefined) {
    const message = `The export would replace its own source, ${displayPath(original, cwd)}.`;
    throw new UsageError(message, 'Export to another folder.');
  }
}

/**
 * What `check` would say of the planned plugin. JSON holds only values that passed in the source.
 */
export function validateExport(
  target: ExportTarget,
  agents: PortableAgent[],
  planned: Plan,
  context: Context,
): Finding[] {
  const { folder } = target;
  const env = withoutUserScope(context.env, folder);
  const inspection = inspect({ cwd: context.cwd, env, paths: [folder], planned });
  const paths = new Set(planned.map(({ path }) => path));
  const findings = inspection.findings.filter(
    ({ file, rule }) => paths.has(file) && !ABOUT_SURROUNDINGS.includes(rule),
  );
  refuseErrors(findings, context.cwd);

  for (const agent of target.jsonFile ? [] : agents) {
    const file = join(folder, agentPath(agent));
    if (inspection.agents.some((each) => each.file === file && each.active)) continue;
    throw new UserError(
      `Nothing was written. Another file of the plugin would take the place of ${agent.name}.`,
      'Rename or remove the one that has its name.',
    );
  }
  return findings;
}
