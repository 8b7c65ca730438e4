import { dirname, join, resolve } from 'node:path';
import fs from 'fs-extra';
import { mainCheckout } from '../guard/git-files.ts';
import { readText } from './read.ts';

/** The repo's checkouts beside `root`, main or linked. */
export function otherCheckouts(root: string): string[] {
  const main = mainCheckout(root) ?? root;
  const records = join(main, '.git', 'worktrees');
  const checkouts = [main];
  for (const name of fs.existsSync(records) ? fs.readdirSync(records) : []) {
    const marker = readText(join(records, name, 'gitdir'));
    if (marker) checkouts.push(dirname(resolve(records, name, marker.trim())));
  }
  return checkouts.filter((checkout) => checkout !== root);
}
