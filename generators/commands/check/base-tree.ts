// Reads the files of an earlier commit as a plan, so that `inspect` can judge them in place.

import { randomUUID } from 'node:crypto';
import { join, relative } from 'node:path';
import type { AgentSummary } from '../../check/inspect.ts';
import { pluginRootAbove } from '../../claude/folders.ts';
import type { Context } from '../../shared/command.ts';
import { Disk } from '../../shared/disk.ts';
import { UserError } from '../../shared/errors.ts';
import { GitError, gitOutput } from '../../shared/git.ts';
import { displayPath, findUp, isWithin } from '../../shared/paths.ts';
import type { Plan } from '../../shared/plan/plan.ts';
import { shellWord } from '../../shared/terminal/command-line.ts';

/** The files that can bear on an agent, wherever they lie. */
const CONFIGURATION = /(?:^|\/)(?:\.claude\/|\.claude-plugin\/|\.mcp\.json$)/;

type Git = (args: string[], input?: string) => Promise<string>;

/** A plugin keeps its guards outside any `.claude`. */
function pluginParts(agents: AgentSummary[]): string[] {
  const inPlugins = agents.filter(({ scope }) => scope === 'plugin');
  const roots = new Set(inPlugins.flatMap(({ folder }) => pluginRootAbove(folder) ?? []));
  return [...roots].flatMap((root) => [join(root, 'hooks'), join(root, 'skills')]);
}

/**
 * The plan that would take the agents' files back to `ref`. `places` are the paths being checked.
 */
export async function planBackTo(
  ref: string,
  places: string[],
  agents: AgentSummary[],
  context: Context,
): Promise<Plan> {
  const root = findUp(places[0] ?? context.cwd, '.git');
  if (!root) throw new UserError('--base needs a git repository.', 'Run it inside one.');
  const git: Git = (args, input) => gitOutput(args, root, context, input);
  await requireReadableRepo(git, root);
  const commit = await baseCommit(git, ref);
  const tracked = await git(['diff', '--name-only', '--no-renames', '-z', commit, '--']);
  const untracked = await git(['ls-files', '--others', '--exclude-standard', '-z']);
  const changed = `${tracked}${untracked}`.split('\0').filter(Boolean);

  const paths = new Set<string>();
  const disk = new Disk();
  const folders = new Set(agents.map(({ folder }) => folder));
  const realFolders = [...folders].map((folder) => ({ folder, real: disk.realPath(folder) }));
  const ofPlugins = pluginParts(agents);
  for (const name of changed) {
    const path = join(root, name);
    if (ofPlugins.some((folder) => isWithin(path, folder))) paths.add(path);
    const isNamed = name.endsWith('.md') && places.some((place) => isWithin(path, place));
    if (isNamed || CONFIGURATION.test(name)) paths.add(path);
    // git knows a linked agent by the path that the link leads to.
    for (const { folder, real } of realFolders) {
      if (isWithin(path, real)) paths.add(join(folder, relative(real, path)));
    }
  }
  const changedPaths = new Set(changed.map((name) => join(root, name)));
  const changedLinks = [...changedPaths].filter((path) => disk.kind(path) === 'folder');
  for (const { file } of agents) {
    const isBehindNewLink = changedLinks.some((link) => isWithin(file, link));
    if (isBehindNewLink || changedPaths.has(disk.realPath(file))) paths.add(file);
  }

  const files = [...paths].filter((path) => isWithin(path, root) && disk.kind(path) !== 'folder');
  const texts = await textsAt(
    git,
    commit,
    files.map((path) => displayPath(path, root)),
  );
  return files.map((path, index) => ({
    path,
    before: undefined,
    after: texts[index],
    // A script that is gone has no mode to go by.
    executable: !disk.kind(path),
  }));
}

/** Without this, a repository that git refuses would look like one that lacks the commit. */
async function requireReadableRepo(git: Git, root: string): Promise<void> {
  try {
    await git(['rev-parse', '--git-dir']);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (!/dubious ownership|unsafe repository/.test(error.message)) {
      const hint = 'Run "git status" there to see what is wrong.';
      throw new UserError(`git cannot read this repository: ${error.message}`, hint);
    }
    throw new UserError(
      'Another user owns this repository, so git refuses to read it.',
      `If you trust it, run: git config --global --add safe.directory ${shellWord(root)}`,
    );
  }
}

/** The merge base, so that later commits on `ref` do not count as changes of this branch. */
async function baseCommit(git: Git, ref: string): Promise<string> {
  const orUndefined = (error: unknown): undefined => {
    if (!(error instanceof GitError)) throw error;
  };
  const args = ['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`];
  const commit = (await git(args).catch(orUndefined))?.trim();
  if (!commit) {
    const hint = 'Name a branch, tag or commit. In a shallow clone, fetch it first.';
    throw new UserError(`There is no commit "${ref}" in this repository.`, hint);
  }
  // A shallow clone has no shared history to find.
  return (await git(['merge-base', commit, 'HEAD']).catch(orUndefined))?.trim() ?? commit;
}

/** The text of each file in a commit, through links, or undefined where there is none. */
async function textsAt(git: Git, commit: string, names: string[]): Promise<(string | undefined)[]> {
  // git reads one name from each line.
  const input = names.map((name) => `${commit}:${name.replaceAll('\n', '?')}\n`).join('');
  const listing = await git(['cat-file', '--batch-check', '--follow-symlinks'], input);
  // For a link that it cannot follow, git prints a second line.
  const answers = listing.replace(/^(symlink|dangling|loop|notdir) \d+\n.*/gm, '$1').split('\n');
  const blobs = names.map((_, index) => /^(\w+) blob /.exec(answers[index] ?? '')?.[1]);

  const wanted = blobs.filter((blob) => blob !== undefined);
  const separator = randomUUID();
  const output = await git(
    ['cat-file', `--batch=${separator}`],
    wanted.map((blob) => `${blob}\n`).join(''),
  );
  const contents = output.split(`${separator}\n`).slice(1);
  const textByBlob = new Map(wanted.map((blob, index) => [blob, contents[index]?.slice(0, -1)]));
  return blobs.map((blob) => blob && textByBlob.get(blob));
}
