import { resolve } from 'node:path';
import type { AgentFlags, ProbeFlags } from '../../install/flags.ts';
import type { Context } from '../../shared/command.ts';
import { Disk } from '../../shared/disk.ts';
import { UsageError } from '../../shared/errors.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import type { ExportTarget } from '../../wiring/target.ts';
import { jsonTarget, pluginTarget } from './manifests.ts';

type SourceFlag = 'from' | 'set' | 'answers' | 'trust';

export interface ExportFlags extends ProbeFlags, Pick<AgentFlags, SourceFlag | 'force' | 'dryRun'> {
  plugin?: string;
  agents?: string;
  tool?: string[];
}

export function targetFrom(flags: ExportFlags, { cwd }: Context): ExportTarget {
  const { plugin, agents } = flags;
  const typed = plugin ?? agents;
  if (!typed || (plugin !== undefined && agents !== undefined)) {
    throw new UsageError(
      'An export needs one destination.',
      'Pass --plugin DIR for a plugin, --agents FILE for CI and the Agent SDK, or --tool NAME for another coding tool.',
    );
  }
  if (flags.from === undefined && (flags.set || flags.answers)) {
    throw new UsageError(
      "Answers are for the templates of --from. A project's agents are exported as they are.",
      `Change an answer with ${inlineCommand('update NAME --set KEY=VALUE')}, then export.`,
    );
  }
  const disk = new Disk();
  const path = resolve(cwd, typed);
  const wanted = plugin === undefined ? 'file' : 'folder';
  if ((disk.kind(path) ?? wanted) !== wanted) {
    throw new UsageError(`${typed} is not a ${wanted}.`, `Name a ${wanted}, or a new one.`);
  }
  const realPath = disk.realPath(path);
  return plugin === undefined ? jsonTarget(realPath) : pluginTarget(realPath);
}
