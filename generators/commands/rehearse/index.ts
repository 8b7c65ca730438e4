import type { Context, Outcome } from '../../shared/command.ts';
import { withProgress } from '../../shared/terminal/progress.ts';
import { showRehearsal } from './output.ts';
import { rehearse } from './rehearse.ts';

interface Flags {
  allow?: string[];
  deny?: string[];
  claude?: string;
}

export async function run(names: string[], flags: Flags, { cwd, env }: Context): Promise<Outcome> {
  const { allow = [], deny = [], claude } = flags;
  console.error("Rehearsing against a mock API. This runs the agents' hook scripts.\n");
  const rehearsal = await withProgress('Starting Claude Code', (onProgress) =>
    rehearse({ names, cwd, env, claude, examples: { allow, deny }, onProgress }),
  );
  const exitCode = rehearsal.agents.some(({ status }) => status === 'failed') ? 1 : 0;
  return { exitCode, json: rehearsal, text: showRehearsal(rehearsal) };
}
