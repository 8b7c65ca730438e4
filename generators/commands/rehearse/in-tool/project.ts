import { join, relative } from 'node:path';
import fs from 'fs-extra';
import { hooksValue } from '../../../claude/hooks.ts';
import { loadAgent } from '../../../claude/loader.ts';
import { settingsFiles } from '../../../claude/settings.ts';
import type { SourceAgent } from '../../../install/exportable.ts';
import { harmlessText } from '../../../rehearsal/agent.ts';
import { distinctBy } from '../../../shared/collections.ts';
import { copyExport } from '../../../tools/copy.ts';
import { projectTarget } from '../../../wiring/target.ts';
import type { Stage } from './trials.ts';

/** Gives the scratch project these agents and their guard, and none of the user's own hooks. */
export function fillProject({ adapter, root, project }: Stage, agents: SourceAgent[]): void {
  const hooks = join(projectTarget(root).folder, 'hooks');
  if (fs.existsSync(hooks)) {
    fs.copySync(hooks, join(project, relative(root, hooks)), { dereference: true });
  }
  const names = agents.map(({ name }) => name);
  if (adapter.format) copyExport(root, adapter.format, names, project);
  else copyOriginals(root, agents, project);
}

function copyOriginals(root: string, agents: SourceAgent[], project: string): void {
  const ownHooks = agents.map(({ protection }) => protection?.hooks.filter(({ own }) => own) ?? []);
  for (const [index, { file }] of agents.entries()) {
    const text = fs.readFileSync(file, 'utf8');
    const inFrontmatter = ownHooks[index]?.filter(({ settings }) => !settings) ?? [];
    const copy = harmlessText(text, loadAgent(text), inFrontmatter);
    fs.outputFileSync(join(project, relative(root, file)), copy);
  }
  const inSettings = ownHooks.flat().filter(({ settings }) => settings);
  const hooks = hooksValue(distinctBy(inSettings, ({ event }) => event));
  fs.outputJsonSync(settingsFiles(projectTarget(project).folder).shared, { hooks });
}
