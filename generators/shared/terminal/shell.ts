import { escapeControls } from './text.ts';

/** One argument, quoted so that it can be pasted into the user's shell and printed safely. */
export function shellWord(word: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word;
  if (process.platform === 'win32') return `"${escapeControls(word).replaceAll('"', '\\"')}"`;
  if (escapeControls(word) === word) return `'${word.replaceAll("'", "'\\''")}'`;
  return `$'${escapeControls(word.replace(/[\\']/g, '\\$&')).replace(/(?<=(?<!\\)(?:\\\\)*)\\u00([0-7].)/g, '\\x$1')}'`;
}

export function shellLine(words: string[]): string {
  return words.map(shellWord).join(' ');
}
