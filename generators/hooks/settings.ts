import { applyEdits, type FormattingOptions, type JSONPath, modify } from 'jsonc-parser';
import { Refusal } from '../errors.ts';
import { agentPattern, type HookEntry } from './wiring.ts';

const ENTRIES: JSONPath = ['hooks', 'PreToolUse'];

/** The settings text with exactly this entry for the agent. All else stays as the user wrote it. */
export function withEntry(file: string, text: string | undefined, agent: string, entry: HookEntry): string {
  const own = entriesFor(file, text, agent);
  if (text && own.length === 1 && JSON.stringify(own[0]) === JSON.stringify(entry)) return text;
  return edit(withoutEntry(file, text?.trim() ? text : '{}\n', agent), [...ENTRIES, -1], entry);
}

export function withoutEntry(file: string, text: string, agent: string): string {
  const index = entriesIn(file, text).findIndex((entry) => belongsTo(entry, agent));
  return index < 0 ? text : withoutEntry(file, edit(text, [...ENTRIES, index], undefined), agent);
}

export function entriesFor(file: string, text: string | undefined, agent: string): unknown[] {
  return entriesIn(file, text).filter((entry) => belongsTo(entry, agent));
}

function belongsTo(entry: unknown, agent: string): boolean {
  return JSON.stringify(entry).includes(JSON.stringify(agentPattern(agent)).slice(1, -1));
}

function entriesIn(file: string, text: string | undefined): unknown[] {
  if (!text?.trim()) return [];
  try {
    return JSON.parse(text.trim()).hooks?.PreToolUse ?? [];
  } catch (error) {
    throw new Refusal(`${file} is not valid JSON: ${(error as Error).message}`, 'Mend it, then run the command again.');
  }
}

function edit(text: string, path: JSONPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions: FormattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}
