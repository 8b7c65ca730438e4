// Policies as text for people. The shipped guard needs none of this.
import { entryText, exactEntry, parseEntry, type RunEntry } from './commands/entries.ts';
import type { Policy } from './policy.ts';

/** Prettier's default, so that a project's format check passes on the file. */
const LINE_WIDTH = 80;

/** A policy in the shape of its file. */
export function storedPolicy({ denyPaths, ...policy }: Policy): Omit<Policy, 'denyPaths'> {
  return { ...policy, edit: [...policy.edit, ...denyPaths.map((glob) => `!${glob}`)] };
}

/** The text of a policy file. Empty lists are left out. */
export function policyText(policy: Policy): string {
  const stored = storedPolicy(policy);
  const { version, shell, memory } = stored;
  const fields = [`"version": ${version}`, `"shell": "${shell}"`];
  const lists = (['run', 'deny', 'edit'] as const).filter((key) => stored[key].length > 0);
  for (const key of lists)
    fields.push(listField(key, stored[key], key === lists.at(-1) && !memory));
  if (memory) fields.push(`"memory": "${memory}"`);
  return `{\n  ${fields.join(',\n  ')}\n}\n`;
}

/** A short label: `work`, `read-only`, or `commands`, `paths` and `sql`, alone or joined by `+`. */
export function presetOf({ shell, run, edit }: Policy): string {
  if (shell === 'work') return shell;
  const parts = [];
  if (shell === 'sql') parts.push('sql');
  if (run.length > 0) parts.push('commands');
  if (edit.length > 0) parts.push('paths');
  return parts.join('+') || 'read-only';
}

/** One text for all the spellings of an entry, such as `Bash(npm test:*)` and `npm test *`. */
export function entryKey(entry: RunEntry): string {
  const { line, takesArguments } = parseEntry(entry);
  return takesArguments ? `${line} *` : entryText(exactEntry(line.replace(/\s*;$/, '')));
}

function listField(key: string, entries: RunEntry[], isLast: boolean): string {
  const oneLine = `"${key}": [${entries.map(entryJson).join(', ')}]`;
  if (fits(`  ${oneLine}`, isLast)) return oneLine;
  const lines = entries.map((entry, index) => {
    const line = `    ${entryJson(entry)}`;
    if (typeof entry === 'string' || fits(line, index === entries.length - 1)) return line;
    return `    {\n      "exact": ${JSON.stringify(entry.exact)}\n    }`;
  });
  return `"${key}": [\n${lines.join(',\n')}\n  ]`;
}

function entryJson(entry: RunEntry): string {
  if (typeof entry === 'string') return JSON.stringify(entry);
  return `{ "exact": ${JSON.stringify(entry.exact)} }`;
}

/** Whether the line fits, with the comma that follows all but the last. */
function fits(line: string, isLast: boolean): boolean {
  const wide = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu;
  const columns = [...line.replace(/\p{Mn}/gu, '').replace(wide, '..')].length;
  return columns + (isLast ? 0 : 1) <= LINE_WIDTH;
}
