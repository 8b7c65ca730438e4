import { join } from 'node:path';
import spawn from 'cross-spawn';
import fs from 'fs-extra';
import { packagePath } from '../../generators/shared/paths.ts';
import { cleanEnv, project, scratchFolder } from './project.ts';

/** npm keeps the developer's home, for their registry and cache, but none of this run's npm variables. */
export function npmEnv() {
  const isKept = ([name]) =>
    !/^(npm_|claude|anthropic)/i.test(name) ||
    /^npm_config_(registry|cache|userconfig)$/i.test(name);
  const own = Object.fromEntries(Object.entries(process.env).filter(isKept));
  return { ...own, PATH: cleanEnv('').PATH, CLAUDE_CONFIG_DIR: scratchFolder() };
}

export function npmIn(cwd, args) {
  const { status, stdout, stderr } = spawn.sync('npm', args, {
    cwd,
    encoding: 'utf8',
    env: npmEnv(),
  });
  return { status, stdout, output: stdout + stderr };
}

/** The checkout as git would clone it, uncommitted work included. Packing builds, and other tests are using dist/. */
export function cloneOfCheckout() {
  const copy = project({}, { name: 'create-subagent' });
  const { stdout } = spawn.sync(
    'git',
    ['ls-files', '-z', '--cached', '--others', '--exclude-standard'],
    {
      cwd: packagePath(),
      encoding: 'utf8',
    },
  );
  for (const file of stdout
    .split('\0')
    .filter((name) => name && fs.existsSync(packagePath(name)))) {
    fs.copySync(packagePath(file), copy.path(file));
  }
  copy.commit();
  return copy;
}

export function packedTarball() {
  const copy = cloneOfCheckout();
  fs.symlinkSync(packagePath('node_modules'), copy.path('node_modules'), 'junction');
  const { status, output } = npmIn(copy.root, ['pack']);
  if (status !== 0) throw new Error(output);
  return join(
    copy.root,
    fs.readdirSync(copy.root).find((name) => name.endsWith('.tgz')),
  );
}

export function projectWith(spec, files) {
  const repo = project({ ...files, '.gitignore': 'node_modules\n' });
  const { status, output } = npmIn(repo.root, ['install', '--save-dev', spec]);
  if (status !== 0) throw new Error(output);
  return repo;
}
