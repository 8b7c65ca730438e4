import { type Repo, repoAt } from '../../repo/repo.ts';
import { displayPath } from '../../shared/paths.ts';
import { testCommands } from './commands/index.ts';
import { contentFolders } from './content.ts';
import { contentChecks } from './content-checks.ts';
import type { Candidate, DetectorName } from './detector.ts';
import { docsFolders, planFiles, readmes, sqliteFiles } from './paths.ts';
import { testFileGlobs } from './test-files.ts';

export { repoAt };

interface Request {
  cwd: string;
  /** The answers to the template's earlier questions. */
  answers: Record<string, unknown>;
}

const DETECTORS: Record<DetectorName, (repo: Repo, request: Request) => Candidate[]> = {
  testCommand: (repo, { cwd }) =>
    testCommands(repo, displayPath(cwd, repo.root).replace(/^\.$/, '')),
  testFiles: testFileGlobs,
  contentDir: contentFolders,
  contentChecks(repo, { answers, cwd }) {
    const folder = answers.contentDir ?? detect('contentDir', cwd)[0]?.value ?? '';
    return contentChecks(repo, String(folder).replace(/^\.\/|\/+$/g, ''));
  },
  docsDir: docsFolders,
  readme: readmes,
  planFile: planFiles,
  sqliteFile: sqliteFiles,
};

/** What the project suggests, the selected candidates first. */
export function detect(
  name: DetectorName,
  cwd: string,
  answers: Request['answers'] = {},
): Candidate[] {
  return DETECTORS[name](repoAt(cwd), { cwd, answers });
}
