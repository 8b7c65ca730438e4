import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

/** The main checkout, if `root` is a linked worktree of one. */
export function mainCheckout(root: string): string | undefined {
  const marker = join(root, '.git');
  if (!statSync(marker, { throwIfNoEntry: false })?.isFile()) return undefined;
  const own = resolve(root, readFileSync(marker, 'utf8').replace('gitdir:', '').trim());
  const pointer = join(own, 'commondir');
  if (!existsSync(pointer)) return undefined;
  const common = resolve(own, readFileSync(pointer, 'utf8').trim());
  return basename(common) === '.git' ? dirname(common) : undefined;
}
