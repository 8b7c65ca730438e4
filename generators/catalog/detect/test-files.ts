import { posix } from 'node:path';
import { editGlobProblem } from '../../guard/index.ts';
import { isBelow, parentOf, type Repo, upFrom } from '../../repo/repo.ts';
import { count } from '../../shared/terminal/text.ts';
import type { Candidate } from './detector.ts';

const MOST_SIBLINGS_BY_NAME = 3;
const CODE =
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|scala|groovy|cs|fs|swift|m|php|exs?|dart|c|cc|cpp|lua|sh|bats)$/;
const TEST_FOLDER =
  /^(tests?|Tests|specs?|e2e|__tests__|androidTest|[\w.]+[a-zI.]Tests|[\w.]+\.Test)$/;
const MANIFEST =
  /^(package\.json|pyproject\.toml|setup\.py|Cargo\.toml|composer\.json|Gemfile|mix\.exs|Package\.swift|pubspec\.yaml|.*\.(xcodeproj|slnx?))$/;

/**
 * File names that only tests have, with the glob for each. `$1` is the part that varies by repo.
 */
const TEST_NAMES: [RegExp, string][] = [
  [/^.+\.((?:test|spec|cy|e2e-spec)\.[cm]?[jt]sx?)$/, '*.$1'],
  [/^.+_(test\.(?:go|py|[jt]sx?|exs|rb|dart|cc|cpp)|spec\.(?:rb|lua))$/, '*_$1'],
  [/^test_.+\.py$/, 'test_*.py'],
  [/^tests\.(py|rs)$/, 'tests.$1'],
];
// Outside a test folder, a class named like this could be part of the product.
const TEST_CLASS = /(Tests?|Spec)\.(java|kt|scala|groovy|cs|fs|swift|m|php)$/;

/** Globs for the repo's test folders, and for the names of tests that lie beside the code. */
export function testFileGlobs(repo: Repo): Candidate[] {
  const files = repo.files(CODE);
  const folders = new Set<string>();
  const counts = new Map<string, number>();
  for (const file of files) {
    const folder = findTestFolder(repo, file);
    if (folder) folders.add(folder);
  }
  const allFolders = [...folders];
  const globsByFolder = new Map(
    allFolders.map((folder) => [folder, folderGlob(folder, allFolders)]),
  );
  for (const file of files) {
    const folder = upFrom(parentOf(file)).findLast((path) => folders.has(path));
    const glob = folder === undefined ? nameGlob(file) : globsByFolder.get(folder);
    if (glob) counts.set(glob, (counts.get(glob) ?? 0) + 1);
  }
  return [...counts]
    .filter(([glob]) => !editGlobProblem(glob))
    .map(([value, amount]) => {
      const reason = count(amount, 'file');
      return { value, reason, selected: true, evidence: `${reason} in \`${value}\`` };
    });
}

/** A library may ship a package named `test`, so the name alone is not enough. */
function findTestFolder(repo: Repo, file: string): string | undefined {
  const isTest = nameGlob(file) !== undefined || TEST_CLASS.test(file);
  return upFrom(parentOf(file)).findLast((folder) => {
    const name = posix.basename(folder);
    const looksLikeGlob = /[*?[\]{}(),!]/.test(folder);
    const isShipped = /(^|\/)src\/main\//.test(folder);
    if (!TEST_FOLDER.test(name) || looksLikeGlob || isShipped) return false;
    const parent = parentOf(folder);
    const isAtTop = parent === '' || repo.names(parent).some((other) => MANIFEST.test(other));
    return isTest || name === '__tests__' || (isAtTop && /^tests?$/i.test(name));
  });
}

function nameGlob(file: string): string | undefined {
  const name = posix.basename(file);
  const [pattern, glob] = TEST_NAMES.find(([candidate]) => candidate.test(name)) ?? [];
  return pattern && `**/${name.replace(pattern, glob ?? '')}`;
}

/** Many packages with the same layout share one glob. */
function folderGlob(folder: string, all: string[]): string {
  if (posix.basename(folder) === '__tests__') return '**/__tests__/**';
  const shapeOf = (path: string): string => path.replace(/[^/]+(?=(\/src)?\/[^/]+$)/, '*');
  const shape = shapeOf(folder);
  const siblings = all.filter((other) => shapeOf(other) === shape && !isBelow(other, folder));
  return `${siblings.length >= MOST_SIBLINGS_BY_NAME ? shape : folder}/**`;
}
