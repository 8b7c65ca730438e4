import fs from 'node:fs';
import path from 'node:path';
import { trackedFiles } from '../git-files.ts';
import { foldersUpFrom, gitRoot, isFolder, realPath } from '../project.ts';
import { quoted, refuse } from '../refusal.ts';
import type { Call } from '../types.ts';

/** A toolchain that is given by its path. */
const RUST_LOADERS = { 'rust-toolchain': /path|^\s*\//, 'rust-toolchain.toml': /\bpath\b/ };
const PYTHON_BY_PATH = /(?<![\w-])python["']?\s*=\s*["'][^"']*[/\\]/;

/** The files through which a project makes a tool load its code, and the text that does so. */
const CODE_LOADERS: Record<string, Record<string, RegExp>> = {
  cargo: RUST_LOADERS,
  npx: {
    // Any line but a comment or a setting that only concerns installing.
    '.npmrc':
      /^[ \t]*(?![#;]|\/\/|(@[\w-]+:)?registry\b|save-|fund|audit|engine-strict|[\w-]*(hoist|peer))\S/m,
    // npx prefers the project's own programs.
    'package.json': /"bin"|\\u00[67]/,
  },
  pnpm: {
    '.corepack.env': /^/,
    '.npmrc': /pnpmfile/i,
    '.pnpmfile.cjs': /^/,
    '.pnpmfile.mjs': /^/,
    'package.json': /configDependencies/,
    'pnpm-workspace.yaml': /pnpmfile|configDependencies/i,
  },
  rustc: RUST_LOADERS,
  rustup: RUST_LOADERS,
  uv: {
    '.python-version': /^[^#\n]*[/\\]/m,
    'pyproject.toml': PYTHON_BY_PATH,
    'uv.toml': PYTHON_BY_PATH,
  },
  yarn: {
    '.corepack.env': /^/,
    '.yarnrc': /yarn-path|^\s*"?--/m,
    '.yarnrc.yml': /yarnPath|plugins/,
  },
};

/** Common names that neither Python nor pip ever imports. */
const UNIMPORTED_MODULES = /^(setup|conftest|manage|main|app|noxfile|src|tests?|test_\w+)(\.py)?$/;

/** Refuses a tool that would run the project's code whatever it is asked, even for its version. */
export function checkLoadsNoProjectCode(program: string, call: Call): void {
  for (const [name, pattern] of Object.entries(CODE_LOADERS[program] ?? {})) {
    if (filesAbove(name, call).some((file) => pattern.test(fs.readFileSync(file, 'utf8')))) {
      refuse(
        `the file ${name} makes ${program} run the project's own code`,
        'Read the manifest and the lockfile instead.',
      );
    }
  }
}

/** uv starts the Python in `.venv`, which is the project's own code if git tracks it. */
export function checkOwnEnvironment(call: Call): void {
  const root = gitRoot(realPath(knownFolder(call)));
  const tracked = root ? trackedFiles(root) : [];
  if (!tracked || tracked.some((file) => /(^|\/)(\.venv(\/|$)|pyvenv\.cfg$)/i.test(file))) {
    refuse("uv could start the project's own copy of Python", 'Read the lockfile instead.');
  }
}

/** A version of yarn that lacks a subcommand runs the script of that name. */
export function checkNoScriptNamed(script: string, call: Call): void {
  const files = filesAbove('package.json', call);
  if (files.some((file) => fs.readFileSync(file, 'utf8').includes(`"${script}"`))) {
    refuse(`this could run the project's script ${quoted(script)}`, 'Read the lockfile instead.');
  }
}

/** `python -m` imports from the working folder first, so a `json.py` there would run. */
export function checkNoPythonModules(call: Call, way: string): void {
  const folder = knownFolder(call);
  const isModule = (name: string): boolean =>
    /^pip$|\.(py[cdw]?|so)$/i.test(name) ||
    ['__init__.py', '__init__.pyc'].some((file) => fs.existsSync(path.join(folder, name, file)));
  const found = fs
    .readdirSync(folder)
    .find((name) => !UNIMPORTED_MODULES.test(name) && isModule(name));
  if (found)
    refuse(
      `python -m could import ${quoted(found)} from this folder, and so run the project's code`,
      way,
    );
}

/** Each file of this name in the call's folder or above it. */
function filesAbove(name: string, call: Call): string[] {
  return foldersUpFrom(realPath(knownFolder(call)))
    .map((folder) => path.join(folder, name))
    .filter((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile());
}

function knownFolder({ folder }: Call): string {
  if (folder !== undefined && isFolder(folder)) return folder;
  refuse(
    'the guard cannot tell in which folder this would run',
    'Name the folder without variables, as in: cd packages/web && ...',
  );
}
