// A source's scripts and the loss of a file each need a flag, or a yes of their own.

import { stripVTControlCharacters } from 'node:util';
import type { Context } from '../shared/command.ts';
import { UserError } from '../shared/errors.ts';
import { displayPath } from '../shared/paths.ts';
import type { Plan } from '../shared/plan/plan.ts';
import { showDiffs } from '../shared/plan/show.ts';
import { confirmOrCancel } from '../shared/terminal/ask.ts';

/** Goes on only if the user agrees to `grants`, the text of `showGrants`. */
export async function confirmTrust(grants: string, { interactive }: Context): Promise<void> {
  if (!interactive) {
    throw new UserError(
      `Nothing was written: this needs your consent.\n${stripVTControlCharacters(grants)}`,
      'Read it, then pass --trust.',
    );
  }
  await confirmOrCancel(grants, 'Do you trust the source with this?', false);
}

/**
 * Goes on only if the user agrees to lose what these files hold. Without a terminal it throws the
 * error that `refusal` makes of their names.
 */
export async function confirmLoss(
  changes: Plan,
  { cwd, interactive }: Context,
  refusal: (names: string) => UserError,
  question: string = 'Replace what is there?',
): Promise<void> {
  if (changes.length === 0) return;
  if (!interactive) throw refusal(changes.map(({ path }) => displayPath(path, cwd)).join(', '));
  await confirmOrCancel(showDiffs(changes, cwd), question, false);
}
