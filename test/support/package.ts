import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import spawn from 'cross-spawn';
import fs from 'fs-extra';
import { packagePath } from '../../generators/shared/paths.ts';
import { cleanEnv, project, scratchFolder } from './project.ts';

/** npm keeps the developer's home, for its registry and cache, but not this run's variables. */
export function npmEnv() {
  const isKept = ([name]) =>
    !/^(npm_|claude|anthropic|path$)/i.test(name) ||
    /^npm_config_(registry|cache|userconfig)$/i.test(name);
  const own = Object.fromEntries(Object.entries(process.env).filter(isKept));
  return {
    ...own,
    PATH: cleanEnv('').PATH,
    CLAUDE_CONFIG_DIR: scratchFolder(),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  };
}

export function npmIn(cwd, args) {
  const { status, stdout, stderr } = spawn.sync('npm', args, {
    cwd,
    encoding: 'utf8',
    env: npmEnv(),
  });
  return { status, stdout, output: stdout + stderr };
}

/** The checkout as git would clone it, uncommitted work included. */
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
  return copy;
}

/** The same for npm to clone. */
export function gitUrlOfCheckout() {
  const copy = cloneOfCheckout();
  copy.commit();
  return `git+${pathToFileURL(copy.root).href}`;
}

/** Packs the build that is in dist/. In the checkout, npm would run `prepare` and build again. */
export function packedTarball() {
  const copy = scratchFolder();
  const manifest = fs.readJsonSync(packagePath('package.json'));
  for (const name of fs.readdirSync(packagePath())) {
    const filter = (path) => !['node_modules', '.git', '.compiled'].includes(basename(path));
    fs.copySync(packagePath(name), join(copy, name), { filter });
  }
  delete manifest.scripts.prepare;
  fs.writeJsonSync(join(copy, 'package.json'), manifest);
  const { status, output } = npmIn(copy, ['pack']);
  if (status !== 0) throw new Error(output);
  return join(copy, `${manifest.name}-${manifest.version}.tgz`);
}

export function projectWith(spec, files) {
  const repo = project({ ...files, '.gitignore': 'node_modules\n' });
  const args = ['install', '--save-dev', spec];
  const { status, output } = npmIn(repo.root, args);
  if (status !== 0) throw new Error(output);
  return repo;
}

/** A `node_modules` that npm installed the tarball into. Processes started later share it. */
export function installedPackage() {
  process.env.INSTALLED_PACKAGE ??= projectWith(packedTarball(), { 'package.json': '{}' }).path(
    'node_modules',
  );
  return process.env.INSTALLED_PACKAGE;
}

/** A project that has this package installed, as a user would have it. */
export function projectWithPackage(files) {
  const repo = project({ ...files, '.gitignore': 'node_modules\n' });
  fs.copySync(installedPackage(), repo.path('node_modules'));
  return repo;
}
