import { delimiter, join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { findGitBash } from '../../generators/claude/shell.ts';
import { IS_THOROUGH } from './thorough.ts';
import { NOT_RUN } from './verdict.ts';

export const IS_WINDOWS = process.platform === 'win32';

/** On Windows a bare `bash` is often the launcher of WSL. */
export const BASH = IS_WINDOWS ? findGitBash(process.env) : 'bash';

/** Gives uvu's `test` where `condition` holds. Elsewhere the test is reported as not run. */
export function testIf(condition, need) {
  if (condition) return test;
  return (name) => console.log(`${NOT_RUN}${name} (needs ${need})`);
}

/** For tests of file modes, signals, `#!` scripts, links to files or names that Windows forbids. */
export const posixTest = testIf(!IS_WINDOWS, 'POSIX');

/** For tests that install all dependencies and build again. */
export const ciTest = testIf(IS_THOROUGH, 'CI=true');

/** The full path of a program on the developer's PATH, or undefined. */
export function findProgram(name) {
  const file = IS_WINDOWS ? `${name}.exe` : name;
  const paths = process.env.PATH.split(delimiter).map((folder) => join(folder, file));
  return paths.find((path) => fs.existsSync(path));
}

/** How Claude Code starts a hook's command in PowerShell. */
export const POWERSHELL = [findProgram('pwsh'), '-NoProfile', '-NonInteractive', '-Command'];

/** For tests that need a program which not every machine has. */
export function testWith(program) {
  // zsh is the shell of every Mac, so CI may not go without it.
  if (program === 'zsh' && IS_THOROUGH && !IS_WINDOWS && !findProgram(program)) {
    return (name) => test(name, () => assert.unreachable('With CI set, zsh must be installed.'));
  }
  return testIf(findProgram(program), program);
}
