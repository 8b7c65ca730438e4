import { homedir } from 'node:os';
import { join } from 'node:path';
import fs from 'fs-extra';
import type { Context } from '../../shared/command.ts';
import { UserError } from '../../shared/errors.ts';
import { GitError, git } from '../../shared/git.ts';
import { readText } from '../../shared/read.ts';
import { withoutCredentials } from '../../shared/terminal/credentials.ts';
import { withProgress } from '../../shared/terminal/progress.ts';
import { digest } from '../../shared/values.ts';
import type { Address } from './address.ts';
import type { Source } from './source.ts';

const COMMIT = /^[0-9a-f]{40}$/;
const SHORT_COMMIT = /^[0-9a-f]{4,40}$/;

function cacheFolder(env: NodeJS.ProcessEnv): string {
  return join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'create-subagent');
}

/**
 * A git source as a folder in the cache. A commit, or a tag that was seen before, needs no network.
 */
export async function fetchSource(address: Address, context: Context): Promise<Source> {
  const { label, location, ref = 'HEAD' } = address;
  const cache = cacheFolder(context.env);
  const at = (commit: string): Source => ({
    label,
    commit,
    folder: join(cache, commit),
    isFetched: true,
  });
  if (COMMIT.test(ref) && fs.existsSync(at(ref).folder)) return at(ref);

  const memo = join(cache, `${digest(`${withoutCredentials(location)}#${ref}`)}.ref`);
  fs.ensureDirSync(cache, 0o700);
  const work = fs.mkdtempSync(join(cache, 'fetch-'));
  try {
    const { commit, pinned } = await withProgress(`Fetching ${label}`, () =>
      download(location, ref, work, context),
    );
    await fs.rename(join(work, 'tree'), at(commit).folder).catch((error: unknown) => {
      if (!fs.existsSync(at(commit).folder)) throw error;
    });
    fs.writeFileSync(memo, `${commit} ${pinned ? 'pinned' : 'moving'}`);
    return at(commit);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const failure = `Could not fetch ${label}: ${error.message}`;
    const [commit = '', kind] = readText(memo)?.split(' ') ?? [];
    if (!COMMIT.test(commit) || !fs.existsSync(at(commit).folder)) {
      throw new UserError(failure, error.hint);
    }
    return kind === 'pinned' ? at(commit) : { ...at(commit), unreachable: failure };
  } finally {
    fs.removeSync(work);
  }
}

async function download(
  url: string,
  ref: string,
  work: string,
  context: Context,
): Promise<{ commit: string; pinned: boolean }> {
  const inRepo = (...args: string[]): Promise<string> =>
    git(['--git-dir=repo', ...args], work, context);
  await git(['init', '--quiet', '--bare', '--template=', 'repo'], work, context);
  let revision = 'FETCH_HEAD';
  try {
    await inRepo('fetch', '--quiet', '--no-tags', '--depth=1', '--', url, ref);
  } catch (error) {
    // Servers hand out no abbreviated commit, and the simplest ones no shallow history.
    const isCommit = SHORT_COMMIT.test(ref);
    if (!(error instanceof GitError) || !(isCommit || error.message.includes('shallow'))) {
      throw error;
    }
    await inRepo('fetch', '--quiet', '--', url, isCommit ? '+refs/*:refs/all/*' : ref);
    if (isCommit) revision = ref;
  }
  const commit = await inRepo('rev-parse', '--verify', `${revision}^{commit}`);
  if (!COMMIT.test(commit)) {
    throw new UserError('git gave no commit id.', 'Check that `git --version` works.');
  }
  fs.ensureDirSync(join(work, 'tree'));
  await inRepo('--work-tree=tree', 'read-tree', '--reset', '-u', commit);
  const isTag = /^\w+\t\ttag '/.test(readText(join(work, 'repo/FETCH_HEAD')) ?? '');
  return { commit, pinned: isTag || commit.startsWith(ref) };
}

/** The commit that a folder has checked out, if it is a repo with one. */
export async function headCommit(folder: string, context: Context): Promise<string | undefined> {
  const head = await git(['rev-parse', '--verify', 'HEAD'], folder, context).catch(() => '');
  return COMMIT.test(head) ? head : undefined;
}
