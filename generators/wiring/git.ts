import { basename, dirname, isAbsolute, join, posix, resolve } from 'node:path';
import { UserError } from '../shared/errors.ts';
import { askGit, findIgnoreRules } from '../shared/git.ts';
import { displayPath } from '../shared/paths.ts';
import { GUARD_FOLDER } from './files.ts';
import { rootOf, type Target } from './target.ts';

/** Whether a local branch other than the current one has the guard. */
export async function isWiredOnOtherBranch(target: Target): Promise<boolean> {
  const branches = await askGit(rootOf(target), [
    'for-each-ref',
    '--format=%(HEAD)%(refname)',
    'refs/heads',
  ]);
  const others = branches.split('\n').filter((line) => line.startsWith(' '));
  const folder = displayPath(join(target.folder, GUARD_FOLDER), rootOf(target));
  const objects = others.map((branch) => `${branch.trim()}:${folder}\n`).join('');
  const types = await askGit(rootOf(target), ['cat-file', '--batch-check=%(objecttype)'], objects);
  return types.split('\n').includes('tree');
}

/** A clone that got one of these agents without all of its guard would not be guarded. */
export async function refuseIgnoredParts(
  target: Target,
  agents: string[],
  parts: string[],
): Promise<void> {
  if (target.kind === 'user' || agents.length === 0) return;
  const root = target.kind === 'project' ? rootOf(target) : target.folder;
  const fromRoot = (path: string): string => displayPath(path, root);
  const found = await findIgnoreRules(root, [...agents, ...parts].map(fromRoot));
  const ignoring = found.filter(({ pattern }) => !pattern.startsWith('!'));
  const rules = new Map(ignoring.map((rule) => [rule.path, rule]));
  if (agents.every((agent) => rules.has(fromRoot(agent)))) return;
  const ignored = parts.map(fromRoot).filter((part) => rules.has(part));
  const rule = rules.get(ignored[0] ?? '');
  if (!rule) return;

  // A .gitignore outranks those above it, and the root's outranks git's other lists.
  const isInRepo = !isAbsolute(rule.source) && basename(rule.source) === '.gitignore';
  const file = isInRepo ? rule.source : '.gitignore';
  const exceptions = exceptionsFor(ignored, dirname(resolve(root, file)), root);
  throw new UserError(
    `Nothing was written. git would track the agent but ignore ${ignored.join(', ')} ` +
      `("${rule.pattern}" in ${rule.source}:${rule.line}), so a clone would lack its guard.`,
    `Add these lines at the end of ${file}, then run the command again:\n${exceptions.join('\n')}`,
  );
}

/** git does not look inside an ignored folder, so each folder on the way needs a line too. */
function exceptionsFor(files: string[], folder: string, root: string): string[] {
  const lines = new Set<string>();
  for (const file of files) {
    const names = displayPath(resolve(root, file), folder).split('/');
    for (let depth = 1; depth <= names.length; depth++) {
      lines.add(`!/${posix.join(...names.slice(0, depth))}`);
    }
  }
  return [...lines];
}
