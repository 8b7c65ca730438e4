import type { Folder } from './folder.ts';

const LOCKFILES = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
};

/** A package of a monorepo has its manager named further up. */
export function findManager(start: Folder): string {
  for (const folder of start.upward()) {
    const declared = String(folder.json('package.json').packageManager);
    const manager =
      /^(npm|pnpm|yarn|bun)(@|$)/.exec(declared)?.[1] ??
      Object.entries(LOCKFILES).find(([name]) => folder.has(name))?.[1];
    if (manager) return manager;
  }
  return 'npm';
}

export function scriptCommand(manager: string, script: string): string {
  // `bun test` is Bun's own runner and would skip the script.
  if (script === 'test' && manager !== 'bun') return `${manager} test`;
  return `${manager} run ${script}`;
}

/** What goes before a Python tool to run it in the project's environment. */
export function pythonPrefix(start: Folder): string {
  for (const folder of start.upward()) {
    const configures = (tool: string): boolean =>
      folder.mentions(new RegExp(`^\\[+tool\\.${tool}\\b`, 'm'), 'pyproject.toml');
    if (folder.has('uv.lock')) return 'uv run ';
    if (folder.has('poetry.lock')) return 'poetry run ';
    if (folder.has('pdm.lock')) return 'pdm run ';
    if (folder.has('Pipfile')) return 'pipenv run ';
    if (configures('uv')) return 'uv run ';
    if (configures('poetry')) return 'poetry run ';
  }
  return '';
}
