import { UsageError } from '../shared/errors.ts';
import { inlineCommand } from '../shared/terminal/command-line.ts';

/** What other tools call our commands. */
const OTHER_NAMES: [words: string[], command: string, purpose: string][] = [
  [
    ['doctor', 'lint', 'validate', 'verify', 'audit'],
    'check',
    'find out what is wrong with an agent',
  ],
  [['fix', 'repair'], 'check --fix', 'repair agent files'],
  [['uninstall'], 'remove --all', 'take out all that was installed'],
  [['delete', 'rm'], 'remove NAME', 'take out an agent'],
  [['upgrade', 'sync', 'migrate', 'edit'], 'update', 'change or renew agents'],
  [['mv', 'move'], 'rename OLD NEW', 'rename an agent'],
  [['test', 'try'], 'rehearse', 'try agents in Claude Code'],
  [['ls', 'templates'], 'list', 'see the templates'],
  [['stats', 'cost'], 'usage', 'see how agents were used'],
  [['init', 'add', 'new', 'install', 'create'], 'TEMPLATE', 'create an agent'],
];

/** Throws if this word, which is no template or command, stands for one of our commands. */
export function refuseOtherName(word: string): void {
  const row = OTHER_NAMES.find(([words]) => words.includes(word));
  if (!row) return;
  const [, command, purpose] = row;
  throw new UsageError(
    `There is no command "${word}".`,
    `To ${purpose}, run ${inlineCommand(command)}.`,
  );
}
