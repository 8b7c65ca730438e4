import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readText } from './read.ts';

/** The git folder that `root` shares with other checkouts, if it is a linked worktree. */
export function sharedGitFolder(root: string): string | undefined {
  const marker = join(root, '.git');
  if (!existsSync(marker) || !statSync(marker).isFile()) return undefined;
  const own = resolve(root, readText(marker)?.replace('gitdir:', '').trim() ?? '');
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
  const linked = (existsSync(records) ? readdirSync(records) : []).flatMap((name) => {
    const marker = readText(join(records, name, 'gitdir'));
    return marker ? [dirname(resolve(records, name, marker.trim()))] : [];
  });
  return [main, ...linked].filter((checkout) => checkout !== root);
}
