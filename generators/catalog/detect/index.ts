import { allowProblem } from '../../guard/index.ts';
import { type Repo, repoAt } from '../../repo/repo.ts';
import { displayPath } from '../../shared/paths.ts';
import { changeChecks } from './change-checks.ts';
import { testCommands } from './commands/index.ts';
import { completeRuns, testFilters } from './commands/test-forms.ts';
import { contentFolders } from './content.ts';
import { contentChecks } from './content-checks.ts';
import type { Candidate, DetectorName } from './detector.ts';
import { docsChecks } from './docs-checks.ts';
import { docsFolders, planFiles, readmes, sqliteFiles } from './paths.ts';
import { securityChecks } from './security-checks.ts';
import { testFileGlobs } from './test-files.ts';

export { repoAt };

interface Request {
  cwd: string;
  /** The answers to the template's earlier questions. */
  answers: Record<string, unknown>;
}

const DETECTORS: Record<DetectorName, (repo: Repo, request: Request) => Candidate[]> = {
  testCommand: (repo, { cwd }) => {
    const start = displayPath(cwd, repo.root).replace(/^\.$/, '');
    return repo.remember(`test commands ${start}`, () => testCommands(repo, start));
  },
  testRuns: (repo, { answers }) => completeRuns(repo, chosenTestCommands(answers)),
  testFilters: (repo, { answers }) => testFilters(repo, chosenTestCommands(answers)),
  testFiles: testFileGlobs,
  changeChecks: (_, { cwd }) => changeChecks(detect('testCommand', cwd)),
  securityChecks,
  contentDir: contentFolders,
  contentChecks: (repo, request) => contentChecks(repo, chosenFolder('contentDir', request)),
  docsDir: docsFolders,
  docsChecks: (repo, request) => docsChecks(repo, chosenFolder('docsDir', request)),
  readme: readmes,
  planFile: planFiles,
  sqliteFile: sqliteFiles,
};

/** An answer that the guard cannot allow is left out here, and reported when the policy is built. */
function chosenTestCommands({ testCommand = [] }: Request['answers']): string[] {
  const commands = [testCommand].flat().flatMap((answer) => String(answer).split('\n'));
  return commands.filter((command) => !allowProblem('commands', command));
}

/** The answer to the question of this name, or else what its detector finds. */
function chosenFolder(name: DetectorName, { answers, cwd }: Request): string {
  const folder = answers[name] ?? detect(name, cwd)[0]?.value ?? '';
  return String(folder).replace(/^\.\/|\/+$/g, '');
}

/** What the project suggests, the selected candidates first. */
export function detect(
  name: DetectorName,
  cwd: string,
  answers: Request['answers'] = {},
): Candidate[] {
  return DETECTORS[name](repoAt(cwd), { cwd, answers });
}
