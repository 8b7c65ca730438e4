import { type Format1Hook, readFormat1Command } from './format-1.ts';
import { agentEntry, MARK, settingsEntries, WIRING_FORMAT } from './hook-entries.ts';
import { TARGET_KINDS, type TargetKind } from './target.ts';

/** What a hook command of ours is. */
export type OwnCommand =
  | { form: 'current'; place: 'agent' | 'settings'; target: TargetKind }
  | ({ form: 'format-1' } & Format1Hook)
  /** It has this format's mark but other text, so nothing is known of what it does. */
  | { form: 'altered' }
  /** A later release wrote it. */
  | { form: 'newer' };

const CURRENT = new Map<string | undefined, OwnCommand>();
for (const target of TARGET_KINDS) {
  const inAgent = agentEntry(target).hooks[0]?.command;
  const inSettings = settingsEntries(target).PreToolUse.hooks[0]?.command;
  CURRENT.set(inAgent, { form: 'current', place: 'agent', target });
  CURRENT.set(inSettings, { form: 'current', place: 'settings', target });
}

/** Undefined for a command that is not provably ours, however much it looks like one. */
export function identifyCommand(command: unknown): OwnCommand | undefined {
  if (typeof command !== 'string') return undefined;
  if (command.startsWith(MARK)) {
    const format = Number.parseInt(command.slice(MARK.length), 10);
    return CURRENT.get(command) ?? { form: format > WIRING_FORMAT ? 'newer' : 'altered' };
  }
  const hook = readFormat1Command(command);
  return hook && { form: 'format-1', ...hook };
}
