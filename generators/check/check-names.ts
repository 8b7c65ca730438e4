// Resolves the names of agents that the files of a check hold.

import { dirname } from 'node:path';
import { type Place, referencesBesideAgents } from '../agent/references/find.ts';
import type { Reference } from '../agent/references/reference.ts';
import { type AgentFolder, pluginAgentFolders, projectAgentFolder } from '../claude/folders.ts';
import { enablesPlugins, type Settings } from '../claude/settings.ts';
import { cached, groupBy } from '../shared/values.ts';
import type { LintContext } from './agent.ts';
import type { CheckedFile } from './checked-file.ts';
import { listAgents, type NamedFile } from './lookup.ts';
import type { Violation } from './rule.ts';
import { checkReferences } from './rules/names.ts';

/**
 * Adds violations to the agents that hold names, and gives those of the skills, commands and
 * settings in `places`, by file.
 */
export function checkNames(
  context: LintContext,
  files: CheckedFile[],
  places: Place[],
  settingsOf: (agentFolder: AgentFolder) => Settings,
): Map<string, Violation[]> {
  const { disk, cwd } = context;
  const checked = files.flatMap(({ summary }): NamedFile[] =>
    summary?.name ? [{ file: summary.file, name: summary.name, loads: true }] : [],
  );
  const agentsByRoot = new Map<string, NamedFile[]>();
  const check = (references: Reference[], agentFolder: AgentFolder): Violation[] => {
    if (references.length === 0) return [];
    const { root, plugin } = agentFolder;
    // A launch there also finds agents that this check was not asked about.
    const agents = cached(agentsByRoot, root, () => [
      ...listAgents({ ...context, cwd: root, packages: [] }),
      ...checked,
    ]);
    const hasOtherPlugins = enablesPlugins(settingsOf(agentFolder));
    return checkReferences(references, { agents, plugin, hasOtherPlugins, cwd });
  };

  for (const { references = [], candidate, violations } of files) {
    violations.push(...check(references, candidate.agentFolder));
  }
  const violations = places.flatMap((place) => {
    const [ofPlugin] =
      place.kind === 'plugin' ? (pluginAgentFolders(disk, place.folder) ?? []) : [];
    const agentFolder = ofPlugin ?? projectAgentFolder(dirname(place.folder));
    return check(referencesBesideAgents(disk, place), agentFolder);
  });
  return groupBy(violations, ({ elsewhere }) => elsewhere?.file ?? '');
}
