import { parsePolicy } from '../guard/index.ts';
import type { AgentRecord } from './schema.ts';

/**
 * In lock format 1, the final `*` of an allowed command was the shell's glob. It now takes any
 * arguments, so the commands that the user gave are marked to keep their meaning.
 */
export function fromFormat1(record: AgentRecord): AgentRecord {
  const { hook, files, answers, overrides } = record;
  const { policy } = parsePolicy(files?.[hook?.file ?? ''] ?? '');
  const given = [overrides?.allowCommands ?? [], Object.values(answers)].flat(2).map(String);
  const exactCommands: string[] = [];
  for (const entry of policy?.run ?? []) {
    if (typeof entry === 'string') continue;
    const line = entry.exact.trim();
    if (given.some((text) => text.includes(line))) exactCommands.push(line);
  }
  if (exactCommands.length === 0) return record;
  return { ...record, overrides: { ...overrides, exactCommands } };
}
