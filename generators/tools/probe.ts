import { excerpt } from '../shared/process.ts';
import type { RunnableAdapter } from './adapter.ts';
import type { RunningTool } from './run.ts';

export interface ToolProbe {
  status: 'listed' | 'missing' | 'skipped';
  version?: string;
  /** Why it was skipped. */
  reason?: string;
  /** The agents that do not load. */
  missing?: string[];
}

/** Asks the tool whether it loads these agents from its scratch project. No model is called. */
export async function probeTool(
  { id, program }: RunnableAdapter,
  { run }: RunningTool,
  names: string[],
): Promise<ToolProbe> {
  const version = /\d+\.\d+\.\d+/.exec((await run(['--version'])).stdout)?.[0];
  const listing = await run(program.listArgs);
  const loaded = program.readList(listing.stdout + listing.stderr);
  if (!loaded) {
    const cause = listing.failure ?? `gave no list of agents: ${excerpt(listing)}`;
    return { status: 'skipped', version, reason: `\`${id}\` ${cause}.` };
  }
  const missing = names.filter((name) => !loaded.includes(name));
  return missing.length > 0
    ? { status: 'missing', version, missing }
    : { status: 'listed', version };
}
