import { Folder } from '../../repo/folder.ts';
import type { Repo } from '../../repo/repo.ts';
import { tasksIn } from '../../repo/tasks.ts';
import { distinctBy } from '../../shared/values.ts';
import { fromRoot, onlyChecks } from './commands/candidate.ts';
import { contentChecks } from './content-checks.ts';
import type { Candidate } from './detector.ts';

const ABOUT_DOCS = /(^|[:_-])(docs?|md|markdown|links?|spell\w*)($|[:_-])|linkcheck|doctest/i;
const CHECKS = /check|lint|test|validate|verify/i;
const BUILDS = /^docs?$|build|html/i;

/**
 * The editorial checkers, and the tasks that check the docs. A build of the docs is offered but not
 * taken, since it writes files and runs configuration that the docs writer may edit.
 */
export function docsChecks(repo: Repo, docsFolder: string): Candidate[] {
  const candidates = contentChecks(repo, docsFolder);
  const isInRepo = repo.folders().includes(docsFolder);
  for (const folder of new Folder(repo, isInRepo ? docsFolder : '').upward().reverse()) {
    for (const { name, command, runner } of tasksIn(folder)) {
      if (runner === 'shell' || !ABOUT_DOCS.test(name)) continue;
      const isCheck = CHECKS.test(name);
      if (!(isCheck || BUILDS.test(name)) || !onlyChecks(command, folder)) continue;
      candidates.push({
        value: fromRoot(command, folder),
        reason: isCheck ? 'checks the docs' : 'builds the docs',
        selected: isCheck,
      });
    }
  }
  const distinct = distinctBy(candidates, ({ value }) => value);
  return distinct.sort((a, b) => Number(b.selected) - Number(a.selected));
}
