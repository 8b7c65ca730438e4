import { MARK, WIRING_FORMAT } from '../guard/door/names.ts';
import { digest } from '../shared/values.ts';
import { type Format1Hook, readFormat1Command } from './format-1.ts';
import {
  agentEntry,
  SETTINGS_EVENTS,
  type SettingsEvent,
  settingsEntries,
} from './hook-entries.ts';
import { FORMAT_2_COMMANDS } from './releases.ts';
import { TARGET_KINDS, type TargetKind } from './target.ts';

/** What a hook command of ours is. */
export type OwnCommand =
  | { form: 'current'; place: 'agent' | SettingsEvent; target: TargetKind }
  | ({ form: 'format-1' } & Format1Hook)
  | { form: 'format-2' }
  /** It has our mark but other text, so nothing is known of what it does. */
  | { form: 'altered' }
  /** A later release wrote it. */
  | { form: 'newer' };

const MARKED = new RegExp(`(?:^\\$\\{|// )${MARK}(\\d+)`);
const AGENT_ARGUMENT = /(?<=hook\(guard, ')(?:[\w ./-]|\\u[\da-f]{4})*/;

const CURRENT = new Map<string | undefined, OwnCommand>();
for (const target of ['project', 'user'] as const) {
  CURRENT.set(agentEntry(target, '').hooks[0]?.command, {
    form: 'current',
    place: 'agent',
    target,
  });
}
for (const target of TARGET_KINDS) {
  const entries = settingsEntries(target);
  for (const place of SETTINGS_EVENTS) {
    CURRENT.set(entries[place].hooks[0]?.command, { form: 'current', place, target });
  }
}

/** Undefined for a command that is not provably ours, however much it looks like one. */
export function identifyCommand(command: unknown): OwnCommand | undefined {
  if (typeof command !== 'string') return undefined;
  const format = Number(MARKED.exec(command)?.[1]);
  if (format > WIRING_FORMAT) return { form: 'newer' };
  if (format === 2 && FORMAT_2_COMMANDS.includes(digest(command))) return { form: 'format-2' };
  if (format) return CURRENT.get(command.replace(AGENT_ARGUMENT, '')) ?? { form: 'altered' };
  const hook = readFormat1Command(command);
  return hook && { form: 'format-1', ...hook };
}

/** The format of a command that an earlier release wrote. */
export function oldFormat(own: OwnCommand | undefined): 1 | 2 | undefined {
  if (own?.form === 'format-1') return 1;
  return own?.form === 'format-2' ? 2 : undefined;
}

/** A quick test that spares parsing most files. */
export function mayHoldOldCommand(text: string): boolean {
  return text.includes(`${MARK}2`) || text.includes('||exit');
}
