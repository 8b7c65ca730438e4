import { dirname, join } from 'node:path';
import fs from 'fs-extra';
import { gitFolder } from '../../guard/git-files.ts';
import { UserError } from '../errors.ts';
import { git, unattended } from '../git.ts';
import { displayPath, findUp } from '../paths.ts';
import { addToGroup } from '../values.ts';
import type { Plan } from './plan.ts';

/**
 * A sparse checkout leaves tracked files off the disk. A plan takes such a file for one that does
 * not exist, and the next commit would replace all that it holds.
 */
export async function refuseHiddenFiles(plan: Plan): Promise<void> {
  const absentByRepo = new Map<string, string[]>();
  for (const { path, before } of plan) {
    const root = before === undefined && findUp(dirname(path), '.git');
    if (!root || !fs.existsSync(join(gitFolder(root), 'info', 'sparse-checkout'))) continue;
    addToGroup(absentByRepo, root, displayPath(path, root));
  }
  for (const [root, absent] of absentByRepo) {
    const hidden = await firstHidden(root, absent);
    if (hidden === undefined) continue;
    throw new UserError(
      `Git tracks ${hidden}, but the sparse checkout in ${root} leaves it out.`,
      `Run \`git sparse-checkout add ${hidden.split('/')[0]}\` there, then this command again.`,
    );
  }
}

/** For a file whose absence would be read as "there is nothing here". */
export function refuseIfHidden(path: string): Promise<void> {
  return refuseHiddenFiles(fs.existsSync(path) ? [] : [{ path, before: undefined, after: '' }]);
}

async function firstHidden(root: string, paths: string[]): Promise<string | undefined> {
  const args = ['--literal-pathspecs', 'ls-files', '-t', '-z', '--', ...paths];
  const listed = await git(args, root, unattended(root));
  // git tags a file that it keeps off the disk with S, for skip-worktree.
  const line = listed.split('\0').find((entry) => entry.startsWith('S '));
  return line?.slice('S '.length);
}
