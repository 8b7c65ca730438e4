import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readText } from './read.ts';

/**
 * Where git keeps the state of the checkout at `root`. In a linked worktree, `.git` points there.
 */
export function gitFolder(root: string): string {
  const marker = join(root, '.git');
  if (!existsSync(marker) || !statSync(marker).isFile()) return marker;
  return resolve(root, readText(marker)?.replace('gitdir:', '').trim() ?? '');
}

/** The git folder that `root` shares with other checkouts, if it is a linked worktree. */
export function sharedGitFolder(root: string): string | undefined {
  const own = gitFolder(root);
  const common = readText(join(own, 'commondir'));
  return common && resolve(own, common.trim());
}

/** The main checkout, if `root` is a linked worktree of one. A bare repo has none. */
export function mainCheckout(root: string): string | undefined {
  const shared = sharedGitFolder(root);
  return shared && basename(shared) === '.git' ? dirname(shared) : undefined;
}

/** The repo's checkouts beside `root`, main or linked. */
export function otherCheckouts(root: string): string[] {
  const main = mainCheckout(root) ?? root;
  const records = join(main, '.git', 'worktrees');
  const checkouts = [main];
  for (const name of existsSync(records) ? readdirSync(records) : []) {
    const marker = readText(join(records, name, 'gitdir'));
    if (marker) checkouts.push(dirname(resolve(records, name, marker.trim())));
  }
  return checkouts.filter((checkout) => checkout !== root);
}
