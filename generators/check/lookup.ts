// Finds agents by name. It reads their frontmatter and judges nothing.

import { basename, dirname, relative, sep } from 'node:path';
import { type LoadResult, loadAgent, loadPluginAgent, MAX_FILE_BYTES } from '../claude/loader.ts';
import type { LintContext } from './agent.ts';
import { type CandidateFile, findCandidates } from './candidates.ts';

export interface NamedFile {
  file: string;
  /** A file that does not load still has the name that is written in it. */
  name: string;
  loads: boolean;
}

/** The agents that a launch in the context's folder finds, and those of its packages. */
export function listAgents(context: LintContext): NamedFile[] {
  return findCandidates(context, []).candidates.flatMap((candidate) => {
    const content = context.disk.read(candidate.path, MAX_FILE_BYTES);
    if ('failure' in content) return [];
    const loaded = load(content.text, candidate, context.version);
    const name = loaded.loads ? loaded.name : loaded.fields.name;
    const loads = loaded.loads && !candidate.misplaced && candidate.path.endsWith('.md');
    return typeof name === 'string' ? { file: candidate.path, name, loads } : [];
  });
}

export function load(text: string, candidate: CandidateFile, version: string): LoadResult {
  const { path, agentFolder } = candidate;
  const { plugin, folder } = agentFolder;
  if (plugin === undefined) return loadAgent(text, version);
  const below = path === folder ? '' : relative(folder, dirname(path));
  const namespace = [plugin, ...below.split(sep).filter(Boolean)];
  return loadPluginAgent(text, namespace, basename(path, '.md'), version);
}
