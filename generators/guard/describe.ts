// Policies as text for people. The shipped guard needs none of this.
import type { RunEntry } from './commands/entries.ts';
import type { Policy } from './policy.ts';

/** Prettier's default, so that a project's format check passes on the file. */
const LINE_WIDTH = 80;

/** The text of a policy file. Empty lists are left out. */
export function policyText({ shell, run, edit, memory }: Policy): string {
  const fields = ['"version": 2', `"shell": "${shell}"`];
  if (run.length > 0) fields.push(listField('run', run, edit.length === 0 && !memory));
  if (edit.length > 0) fields.push(listField('edit', edit, !memory));
  if (memory) fields.push(`"memory": "${memory}"`);
  return `{\n  ${fields.join(',\n  ')}\n}\n`;
}

/** A short label: `read-only`, `commands`, `paths`, `sql`, or several joined by `+`. */
export function presetOf({ shell, run, edit }: Policy): string {
  const parts = [];
  if (shell === 'sql') parts.push('sql');
  if (run.length > 0) parts.push('commands');
  if (edit.length > 0) parts.push('paths');
  return parts.join('+') || 'read-only';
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
