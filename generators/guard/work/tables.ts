/*
 * The tables of this folder list commands in one notation: commas part the commands, blanks part
 * their first words, `|` parts the choices for one word, and `*` is any word. An example is
 * `npm|pnpm publish, yarn npm publish`. Regular expressions would cost each call more time to
 * compile than the whole decision takes.
 */
import type { Arg } from '../types.ts';

/** The first of `words`, as many as make up one of the listed commands. */
export function findCommand(commands: string, words: string[]): string[] | undefined {
  if (!words[0] || !commands.includes(words[0])) return undefined;
  for (const command of commands.split(',')) {
    const wanted = command.trim().split(' ');
    const matches = (choices: string, index: number): boolean =>
      index < words.length && (choices === '*' || isOneOf(words[index], choices));
    if (wanted.every(matches)) return words.slice(0, wanted.length);
  }
  return undefined;
}

/** The first row of a table whose key lists the command, and how many words that command has. */
export function findRow<Row>(
  table: Record<string, Row>,
  words: string[],
): { row: Row; length: number } | undefined {
  for (const [commands, row] of Object.entries(table)) {
    const command = findCommand(commands, words);
    if (command) return { row, length: command.length };
  }
  return undefined;
}

export function isOneOf(word: string | undefined, choices: string): boolean {
  return choices.split('|').includes(word ?? '|');
}

export function texts(args: Arg[]): string[] {
  return args.map((arg) => arg.text);
}

/** The words of a call as the tables spell them. */
export function commandWords([program, ...args]: Arg[]): string[] {
  return [baseName(program), ...texts(args)];
}

/** `git` for `/usr/bin/git`, `git.exe` or `git@2`. Empty if the program is not known. */
export function baseName(program: Arg | undefined): string {
  // The folder may be unknown where the name is not, as in `"$root/deploy.sh"`.
  const text = program?.exact ? program.text : /\/[\w.-]+$/.exec(program?.script ?? '')?.[0];
  return (text ?? '').replace(/^.*[/\\]|\.(exe|cmd|bat)$|(?<=\w)@[^/]*$/gi, '');
}
