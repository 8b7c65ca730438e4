// The other ways in which an agent may start a runner that it is allowed.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { foldersUpFrom, nativePath, pathBelow } from '../project.ts';
import { quoted, refuse } from '../refusal.ts';
import { isWord, sourceOf } from '../shell/args.ts';
import type { Arg, Place } from '../types.ts';
import { installedName, lineOf, type RunnerInvocation } from './invocation.ts';

const VIRTUAL_ENVIRONMENT = /(^|\/)\.?v?env[\w.-]*\/(bin|Scripts)$/;
const TOOLCHAIN_FOLDER =
  /^(\/usr(\/local(\/go)?)?|\/opt\/homebrew|~\/\.(cargo|bun|deno|local))\/bin$/;

/** Programs whose package has the same name, so that npx cannot fetch a stranger's. */
const OWN_PACKAGE_NAME =
  /^(jest|vitest|mocha|ava|tsx|playwright|react-scripts|eslint|prettier|cspell|markdownlint-cli2|turbo|nx|lerna|knip|publint|stylelint|oxlint|jasmine|xo)$/;

/**
 * For each family: the accepted launchers, and the folders of the project that hold its programs.
 */
const SPELLINGS = {
  node: {
    launcher:
      /^((npx|bunx|bun x)( --(no|no-install|offline))*( --)? |node( --(experimental-vm-modules|no-warnings|max-old-space-size=\d+))* )?$/,
    folder: /(^|\/)node_modules\/(\.bin|jest\/bin|mocha\/bin|vitest)$/,
  },
  python: {
    launcher:
      /^((uv|poetry|pdm|pipenv) run( -q| --(quiet|frozen|locked|offline|no-sync|active|dev|all-extras|all-groups|all-packages)| --(extra|group|package|project|directory)[ =]\w[\w/-]*)*( --| -m)? )?((python[\d.]*|py)( -[uB3]| -X dev| -W (ignore|error))*( -m)? )?$/,
    folder: VIRTUAL_ENVIRONMENT,
  },
  ruby: { launcher: /^(bundle exec )?$/, folder: /(^|\/)bin$/ },
  php: { launcher: /^(php )?$/, folder: /(^|\/)(vendor\/)?bin$/ },
  jvm: { launcher: /^$/, folder: /^(?!.*node_modules)/ },
  system: { launcher: /^$/, folder: /(?!)/ },
};

/** Without its lockfile, such a tool would set up a new environment in the project. */
const LOCKFILES: Record<string, string> = {
  uv: 'uv.lock',
  poetry: 'poetry.lock',
  pdm: 'pdm.lock',
  pipenv: 'Pipfile.lock',
};

/** Accepts the usual ways to start the project's own copy of the runner that `own` starts. */
export function checkSpelling(given: RunnerInvocation, own: RunnerInvocation, place: Place): void {
  const { launcher, head, runner, call } = given;
  const words = [...launcher, ...head];
  const spelling = SPELLINGS[runner.family ?? 'system'];
  const launcherLine = launcher.map((word) => `${installedName(word)} `).join('');
  const isAccepted =
    words.every((word) => word.exact && !/[@\s]/.test(path.basename(word.text))) &&
    spelling.launcher.test(launcherLine) &&
    (!call || (runner.family === 'node' && launcher.length === 0 && call.manager !== 'composer'));
  if (!isAccepted) refuse(`${quoted(sourceOf(words))} is not an accepted way to start it`);

  for (const [index, word] of words.entries()) {
    const isValue = /^--(directory|project)$/.test(words[index - 1]?.text ?? '');
    if (!isValue && !word.text.startsWith('-')) checkProgramFolder(word, spelling.folder, place);
  }

  const tool = launcher[0] ? installedName(launcher[0]) : (call?.manager ?? '');
  if (/^(npx|npm|bunx|bun)$/.test(tool)) checkInstalled(head[0] as Arg, given.folder);
  const lockfile = LOCKFILES[tool];
  // Outside any project, uv takes the environment that it finds.
  const setsUp =
    tool !== 'uv' || existsUpFrom(given.folder, 'pyproject.toml') || namesProject(given);
  const isOwnTool = own.launcher[0]?.text === tool;
  if (lockfile && setsUp && !isOwnTool && !existsUpFrom(given.folder, lockfile)) {
    refuse(`this project has no ${lockfile}, so ${tool} would set up a new environment`);
  }
}

/** Whether the words are `source .venv/bin/activate` within the project, or `deactivate`. */
export function switchesEnvironment(words: Arg[], { root, folder }: Place): boolean {
  if (lineOf(words) === 'deactivate') return true;
  if (!/^(source|\.) \S+\/activate$/.test(lineOf(words))) return false;
  const file = pathBelow(root, path.resolve(folder, nativePath(words[1]?.text ?? '')));
  return file !== undefined && VIRTUAL_ENVIRONMENT.test(path.posix.dirname(file));
}

/** Whether the words are `source ~/.cargo/env`, the script that rustup installs. */
export function putsCargoOnPath(words: Arg[]): boolean {
  return /^(source|\.) \S+$/.test(lineOf(words)) && isWord(words[1], `${os.homedir()}/.cargo/env`);
}

function checkProgramFolder({ text, source }: Arg, accepted: RegExp, place: Place): void {
  if (!text.includes('/')) return;
  const folder = path.dirname(path.resolve(place.folder, nativePath(text)));
  if (TOOLCHAIN_FOLDER.test(folder.replace(os.homedir(), '~'))) return;
  const below = pathBelow(place.root, folder);
  const isDjango = path.basename(text) === 'manage.py';
  if (below === undefined || !(accepted.test(below) || isDjango)) {
    refuse(`${quoted(source)} is not the project's own copy of that program`);
  }
}

/** npx downloads a program that it does not find, and asks nobody when there is no terminal. */
function checkInstalled({ text, source }: Arg, folder: string): void {
  if (existsUpFrom(folder, `node_modules/.bin/${text}`)) return;
  // Yarn's Plug'n'Play and a fresh clone have no such folder to look in.
  if (OWN_PACKAGE_NAME.test(text) && !existsUpFrom(folder, 'node_modules/.bin')) return;
  refuse(`${quoted(source)} is not installed in that folder, so it would be downloaded`);
}

function namesProject({ launcher }: RunnerInvocation): boolean {
  return launcher.some((word) => word.text.startsWith('--project'));
}

function existsUpFrom(folder: string, file: string): boolean {
  return foldersUpFrom(folder).some((above) => fs.existsSync(path.join(above, file)));
}
