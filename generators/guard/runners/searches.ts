// Runners that execute files of a folder even if those are not named like tests.
import { readConfigs } from './configs.ts';

/** How a runner looks for files, with the options and configuration at hand. */
export interface Search {
  /** Matches the files that it executes. It is given `/folder/below/file`, from the folder's name. */
  takes: RegExp;
  /** The folders that it searches if it is given none. Empty if the guard cannot tell. */
  defaults: string[];
}

const MOCHA_CONFIGS = ['js', 'cjs', 'mjs', 'json', 'jsonc', 'yaml', 'yml']
  .map((extension) => `.mocharc.${extension}`)
  .concat('test/mocha.opts');
const PYTEST_CONFIGS = ['pytest.ini', 'pytest.toml', 'pyproject.toml', 'tox.ini', 'setup.cfg'];

/** Node 20 searches the folder, and takes all of one named `test`. Later versions run its index. */
export function nodeSearch(): Search {
  return {
    takes: /(\/test\/.+|\/test(-[^/]+)?|[._-]test|^\/[^/]+\/index)\.[cm]?[jt]s$/,
    defaults: ['.'],
  };
}

/** Jasmine loads a folder as a module. */
export function jasmineSearch(): Search {
  return { takes: /^\/[^/]+\/index\.[cm]?[jt]s$/, defaults: [] };
}

export function denoSearch(_args: string, folder: string): Search {
  const isNarrowed = readConfigs(folder, ['deno.json', 'deno.jsonc']).includes('"include"');
  return { takes: /\/__tests__\/.+\.[cm]?[jt]sx?$/, defaults: isNarrowed ? [] : ['.'] };
}

export function mochaSearch(args: string, folder: string): Search {
  const named = /--(?:config|opts)[ =](\S+)/.exec(args)?.[1];
  const inManifest = /"mocha"\s*:\s*\{[^}]*/.exec(readConfigs(folder, ['package.json']))?.[0];
  const config = `${readConfigs(folder, named ? [named] : MOCHA_CONFIGS)}\n${inManifest ?? ''}`;
  const isRecursive = /\brecursive\b(?!["']?\s*[:=]\s*false)/.test(`${args} ${config}`);
  const namesFiles = /\bspec["']?\s*:|--spec\b/.test(`${args} ${config}`);
  return {
    takes: isRecursive ? /\/[^./][^/]*\.[cm]?[jt]sx?$/ : /^\/[^/]+\/[^./][^/]*\.[cm]?[jt]sx?$/,
    defaults: namesFiles ? [] : ['test'],
  };
}

/** pytest imports every module if it looks for doctests, or is told that any file may hold tests. */
export function pytestSearch(args: string, folder: string): Search | undefined {
  const config = readConfigs(folder, PYTEST_CONFIGS);
  const takesAnyName = listSetting(config, 'python_files').includes('*.py');
  if (!takesAnyName && !`${args} ${config}`.includes('--doctest-modules')) return undefined;
  const testPaths = listSetting(config, 'testpaths');
  return {
    takes: /(?<!\/(__init__|conftest))\.py$/,
    defaults: testPaths.length > 0 ? testPaths : ['.'],
  };
}

/** The items of a list, as an INI or a TOML file writes it. */
function listSetting(config: string, key: string): string[] {
  const setting = new RegExp(String.raw`^${key} *= *(\[[^\]]*|.*(\r?\n[ \t]+.*)*)`, 'm');
  return setting.exec(config)?.[1]?.match(/[^\s"',[\]]+/g) ?? [];
}
