// The packages of a JavaScript workspace, and which of them a command line reaches.

import picomatch from 'picomatch';
import { stringsAt } from '../shared/values.ts';
import { Folder } from './folder.ts';
import { isBelow } from './repo.ts';

const PICKS_PACKAGES =
  /(?:\s(?:-w|--workspace|--filter|-F|--prefix|-C|--dir|--cwd)[ =]|\b(?:cd|workspace) )['"]?([^\s'"]+)/g;
const RUNS_IN_PACKAGES =
  /\b(turbo|nx|lerna|workspaces)\b|\bpnpm\b.* (-r|--recursive|--filter|-F)\b|\bnpm\b.* -ws\b/;

export function workspaceGlobs(folder: Folder): string[] {
  return folder.repo.remember(`workspace ${folder.path}`, () => readWorkspaceGlobs(folder));
}

function readWorkspaceGlobs(folder: Folder): string[] {
  const manifest = folder.json('package.json');
  const globs = [
    ...stringsAt(manifest, 'workspaces'),
    ...stringsAt(manifest, 'workspaces', 'packages'),
    ...stringsAt(folder.yaml('pnpm-workspace.yaml'), 'packages'),
    ...stringsAt(folder.json('lerna.json'), 'packages'),
  ];
  return globs.map((glob) => glob.replace(/^\.\/|\/$/g, '')).filter((glob) => /^[^!]/.test(glob));
}

/** Matches the packages that these lines pick by name or path or, if they pick none, all members. */
export function packageMatcher(outer: Folder, lines: string): (inner: Folder) => boolean {
  const picked = pickedPackages(lines);
  const isMatch =
    picked.length > 0 ? picomatch(picked, { bash: true }) : picomatch(workspaceGlobs(outer));
  return (inner) => {
    const path = outer.path === '' ? inner.path : inner.path.slice(outer.path.length + 1);
    const names = picked.length > 0 ? stringsAt(inner.json('package.json'), 'name') : [];
    return [path, ...names].some((name) => isMatch(name));
  };
}

/** The packages below `outer` in which these lines start scripts. */
export function packagesReached(outer: Folder, lines: string): Folder[] {
  if (!RUNS_IN_PACKAGES.test(lines) && pickedPackages(lines).length === 0) return [];
  return outer.repo
    .folders()
    .filter((path) => path !== outer.path && isBelow(path, outer.path))
    .map((path) => new Folder(outer.repo, path))
    .filter((folder) => folder.has('package.json'))
    .filter(packageMatcher(outer, lines));
}

function pickedPackages(lines: string): string[] {
  return [...lines.matchAll(PICKS_PACKAGES)]
    .map(([, name = '']) => name.replace(/^\.\/|\/$|\.\.\.$|[{}]/g, ''))
    .filter((name) => /^[^\d!-]/.test(name));
}
