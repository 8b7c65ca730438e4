import { join } from 'node:path';
import type { Disk } from '../shared/disk.ts';
import { UsageError } from '../shared/errors.ts';
import type { Adapter, ExportAdapter, RunnableAdapter } from './adapter.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { cursor } from './cursor.ts';
import { opencode } from './opencode.ts';

export const ADAPTERS: Adapter[] = [codex, opencode, copilot, cursor];

export function hasFormat(adapter: Adapter): adapter is ExportAdapter {
  return adapter.format !== undefined;
}

export function hasProgram(adapter: Adapter): adapter is RunnableAdapter {
  return adapter.program !== undefined;
}

/** The first file or folder which shows that the repo at `root` uses the tool. */
export function findSign(disk: Disk, root: string, { signs }: Adapter): string | undefined {
  return signs.find((sign) => disk.kind(join(root, sign)) !== undefined);
}

/** The adapter that `--tool` names, of those that suit the command. */
export function findAdapter<Suited extends Adapter>(
  id: string,
  suits: (adapter: Adapter) => adapter is Suited,
): Suited {
  const suited = ADAPTERS.filter(suits);
  const found = suited.find((adapter) => adapter.id === id);
  if (found) return found;
  const known = ADAPTERS.find((adapter) => adapter.id === id);
  let message = `There is no support for the tool "${id}".`;
  if (known?.format) message = `${known.title} cannot be run without an account.`;
  else if (known) message = `${known.title} needs no export: it loads Claude Code's agents itself.`;
  throw new UsageError(message, `Here --tool takes ${suited.map((each) => each.id).join(', ')}.`);
}
