import type { Folder } from '../../../repo/folder.ts';
import { pythonPrefix } from '../../../repo/managers.ts';
import { preferNoRewrites, ruffFixes } from '../../../repo/rewrites.ts';
import { findTask } from '../../../repo/tasks.ts';

const MANIFEST = /^(pyproject\.toml|setup\.(py|cfg)|Pipfile|.*requirements.*\.(txt|in))$/;
const PROJECT_FILES = ['pytest.ini', 'manage.py', 'tox.ini', 'tox.toml', 'noxfile.py'];
const TEST_FILE = /^(test_.*|.*_test|tests)\.py$/;

export function pythonTests(folder: Folder): string | undefined {
  const manifests = folder.find(MANIFEST);
  const isRoot = folder.path === '';
  if (!isRoot && manifests.length === 0 && !folder.has(...PROJECT_FILES)) return undefined;

  const prefix = pythonPrefix(folder);
  const usesPytest =
    folder.has('pytest.ini') ||
    folder.mentions(/^\[(tool[.:])?pytest\b/m, 'tox.ini') ||
    folder.mentions(/pytest/, ...manifests);
  if (usesPytest) return `${prefix}pytest`;

  const hasConftest = folder.has('conftest.py', 'tests/conftest.py');
  if (folder.has('manage.py') && !hasConftest) return `${prefix}python manage.py test`;
  // The project does not install pytest itself, so it may only be in these tools' environments.
  const tasks = [
    findTask(folder, 'tox', 'test'),
    findTask(folder, 'tox', 'test-py'),
    findTask(folder, 'nox', 'tests'),
    findTask(folder, 'nox', 'test'),
  ];
  const task = preferNoRewrites(
    tasks.map((found) => found?.command),
    folder,
  );
  if (task) return task;
  const hasTests = hasConftest || (manifests.length > 0 && ownTestFiles(folder).length > 0);
  return hasTests ? `${prefix}pytest` : undefined;
}

/** Leaves out the tests of projects further down. */
function ownTestFiles(folder: Folder): string[] {
  const inner = folder
    .files(/^(pyproject\.toml|setup\.py|manage\.py)$/)
    .map((file) => file.replace(/[^/]+$/, ''))
    .filter((path) => path.length > folder.path.length + 1);
  return folder.files(TEST_FILE).filter((file) => !inner.some((path) => file.startsWith(path)));
}

export function lacksPythonTests(folder: Folder): boolean {
  return folder.files(/(?<!^setup)\.py$/).length > 0 && folder.files(TEST_FILE).length === 0;
}

export function pythonChecks(folder: Folder): string[] {
  const configures = (tool: string): boolean =>
    folder.find(new RegExp(`^\\.?${tool}\\.(toml|ini)$`)).length > 0 ||
    folder.mentions(new RegExp(`^\\[(tool\\.)?${tool}\\b`, 'm'), 'pyproject.toml', 'setup.cfg');
  const ruff = ruffFixes(folder) ? 'ruff check --no-fix .' : 'ruff check .';
  const commands = { ruff, mypy: 'mypy .', pyright: 'pyright' };
  return Object.entries(commands)
    .filter(([tool]) => configures(tool))
    .map(([, command]) => pythonPrefix(folder) + command);
}
