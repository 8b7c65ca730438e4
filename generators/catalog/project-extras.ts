import { UserError } from '../shared/errors.ts';
import type { Candidate } from './detect/detector.ts';

/** What a project has that an agent of the user's own could use. */
interface ProjectExtras {
  skills: { name: string; description: string }[];
  mcpServers: string[];
  commands: Candidate[];
}

export async function projectExtras(cwd: string): Promise<ProjectExtras> {
  const { detect, repoAt } = await import('./detect/index.ts');
  const { mcpServers, skills } = await import('./detect/claude-setup.ts');
  const repo = repoAt(cwd);
  const extras: ProjectExtras = {
    skills: skills(repo),
    mcpServers: mcpServers(repo),
    commands: [],
  };
  try {
    extras.commands = detect('testCommand', cwd);
  } catch (error) {
    // A broken manifest is no reason to refuse an agent that may not need it.
    if (!(error instanceof UserError)) throw error;
  }
  return extras;
}
