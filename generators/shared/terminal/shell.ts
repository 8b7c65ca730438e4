import { escapeControls } from './text.ts';

/** One argument, quoted so that it can be pasted into the user's shell and printed safely. */
export function shellWord(word: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word;
  if (process.platform === 'win32') return `"${escapeControls(word).replaceAll('"', '\\"')}"`;
  if (escapeControls(word) === word) return `'${word.replaceAll("'", "'\\''")}'`;
  const escaped = escapeControls(word.replace(/[\\']/g, '\\$&'));
  // Older shells know \x1b but not \u001b. The look-behind skips an escaped backslash.
  const portable = escaped.replace(/(?<=(?<!\\)(?:\\\\)*)\\u00([0-7].)/g, '\\x$1');
  return `$'${portable}'`;
}

export function shellLine(words: string[]): string {
  return words.map(shellWord).join(' ');
}
