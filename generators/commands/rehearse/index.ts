import type { Context, Outcome } from '../../shared/command.ts';
import { UsageError } from '../../shared/errors.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import { withProgress } from '../../shared/terminal/progress.ts';
import { showRehearsal } from './output.ts';
import { rehearse } from './rehearse.ts';

interface Flags {
  allow?: string[];
  deny?: string[];
  claude?: string;
  tool?: string;
}

export async function run(names: string[], flags: Flags, context: Context): Promise<Outcome> {
  const { cwd, env } = context;
  const { allow = [], deny = [], claude, tool } = flags;
  if (tool !== undefined && (flags.allow || flags.deny || claude)) {
    throw new UsageError(
      '--tool cannot be given with --allow, --deny or --claude.',
      `The guard gives the same answer in every tool, and ${inlineCommand('check --allow')} asks it.`,
    );
  }
  console.error("Rehearsing against a mock API. This runs the agents' hook scripts.\n");
  if (tool !== undefined) {
    const { runInTool } = await import('./in-tool/index.ts');
    return runInTool(tool, names, context);
  }
  const rehearsal = await withProgress('Starting Claude Code', (onProgress) =>
    rehearse({ names, cwd, env, claude, examples: { allow, deny }, onProgress }),
  );
  const exitCode = rehearsal.agents.some(({ status }) => status === 'failed') ? 1 : 0;
  return { exitCode, json: rehearsal, text: showRehearsal(rehearsal) };
}
