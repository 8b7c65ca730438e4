// The packages of a project on disk: their scripts, and which of them a command selects.
import fs from 'node:fs';
import path from 'node:path';
import { matchesGlob } from '../paths/globs.ts';
import { foldersUpFrom, isFolder, pathBelow } from '../project.ts';
import { quoted, refuse } from '../refusal.ts';
import type { ManagerCall } from './managers.ts';

const MAX_FOLDERS = 20_000;
const STRING_OR_COMMENT = /("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[\s\S]*?\*\//g;
const STRING_OR_LAST_COMMA = /("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])/g;
const MANIFESTS: Record<string, string[]> = {
  composer: ['composer.json'],
  deno: ['deno.json', 'deno.jsonc', 'package.json'],
};

interface Manifest {
  name?: unknown;
  scripts?: Record<string, unknown>;
  tasks?: Record<string, unknown>;
  workspaces?: unknown;
}

export interface Package {
  folder: string;
  manifest: Manifest;
}

/** The package that a manager started in `folder` works on. */
export function nearestPackage(manager: string, folder: string): Package | undefined {
  const names = MANIFESTS[manager] ?? ['package.json'];
  const file = foldersUpFrom(folder)
    .flatMap((above) => names.map((name) => path.join(above, name)))
    .find((candidate) => fs.existsSync(candidate));
  return file === undefined ? undefined : readPackage(file);
}

/** Every package that the call could run in. Where managers differ, it takes too many. */
export function selectedPackages(call: ManagerCall, folder: string): Package[] {
  const nearest = nearestPackage(call.manager, folder);
  if (!call.allPackages && call.selectors.length === 0) return nearest ? [nearest] : [];
  const packages = workspacePackages(folder);
  if (call.selectors.length === 0) return packages;
  return packages.filter((candidate) =>
    call.selectors.some((selector) => selects(selector, candidate, folder)),
  );
}

/** The command lines of a script. Each of them gets the script's arguments. */
export function scriptLines(manager: string, { manifest }: Package, name: string): string[] {
  const scripts = manifest.tasks && manager === 'deno' ? manifest.tasks : manifest.scripts;
  if (!scripts || !Object.hasOwn(scripts, name)) return [];
  const script = scripts[name];
  if (manager !== 'composer') return [String((script as { command?: string })?.command ?? script)];
  return [script]
    .flat()
    .map(String)
    .filter((line) => line !== 'Composer\\Config::disableProcessTimeout')
    .map((line) => line.replace(/^@php /, 'php ').replace(/^@([\w:-]+)/, 'composer run $1 --'));
}

function readPackage(file: string): Package {
  try {
    const text = fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, '');
    // Bun and Deno run the scripts of a manifest with comments and trailing commas.
    const json = text.replace(STRING_OR_COMMENT, '$1').replace(STRING_OR_LAST_COMMA, '$1');
    return { folder: path.dirname(file), manifest: JSON.parse(json) ?? {} };
  } catch {
    return refuse(`${quoted(file)} is not valid JSON, so the guard cannot read its scripts`);
  }
}

/**
 * pnpm can also select by exclusion, or by what depends on what. The guard does not work that out.
 */
export function selectsByRelation(selector: string): boolean {
  return /\.\.\.|[!^{]/.test(selector);
}

function selects(selector: string, { folder, manifest }: Package, from: string): boolean {
  if (selectsByRelation(selector)) return true;
  const name = String(manifest.name ?? '');
  const pattern = new RegExp(`^${selector.replaceAll('.', '\\.').replace(/\*+/g, '.*')}$`);
  if (pattern.test(name) || pattern.test(name.replace(/^@.*\//, ''))) return true;
  const isPath = /^\.|\//.test(selector) || !selector.includes('*');
  const above = path.resolve(from, selector.replace(/[^/]*\*.*/, ''));
  return isPath && pathBelow(above, folder) !== undefined;
}

function workspacePackages(folder: string): Package[] {
  const roots = foldersUpFrom(folder).map((root) => ({ root, globs: workspaceGlobs(root) }));
  // Without a list of workspaces, pnpm searches every folder.
  const { root, globs } = roots.find((found) => found.globs.length > 0) ?? {
    root: folder,
    globs: ['**'],
  };
  const folders = new Set([root, ...globs.flatMap((glob) => foldersMatching(root, glob))]);
  return [...folders]
    .map((candidate) => path.join(candidate, 'package.json'))
    .filter((file) => fs.existsSync(file))
    .map(readPackage);
}

function workspaceGlobs(folder: string): string[] {
  const globs: unknown[] = [];
  const manifest = path.join(folder, 'package.json');
  if (fs.existsSync(manifest)) {
    const { workspaces } = readPackage(manifest).manifest;
    globs.push((workspaces as { packages?: unknown })?.packages ?? workspaces);
  }
  const pnpmFile = path.join(folder, 'pnpm-workspace.yaml');
  if (fs.existsSync(pnpmFile)) {
    const text = fs.readFileSync(pnpmFile, 'utf8').replace(/^\uFEFF|#.*/g, '');
    const list = /^packages:([\s\S]*?)(?=^\w|$(?![\s\S]))/m.exec(text)?.[1] ?? '**';
    globs.push(list.match(/(?:[^\s'",[\]{}]|\{[^}]*\})+/g));
  }
  return globs
    .flat()
    .filter((glob): glob is string => typeof glob === 'string' && !/^(!|-$)/.test(glob));
}

function foldersMatching(root: string, glob: string): string[] {
  let folders = [root];
  for (const name of glob.split('/')) {
    if (name === '**') folders = withAllBelow(folders);
    else if (!/[*?{[]/.test(name)) folders = folders.map((folder) => path.join(folder, name));
    else folders = folders.flatMap(subfolders).filter((at) => matchesGlob(name, path.basename(at)));
  }
  return folders;
}

function withAllBelow(start: string[]): string[] {
  const folders = [...start];
  for (const folder of folders) {
    folders.push(...subfolders(folder));
    if (folders.length > MAX_FOLDERS) refuse('the workspace has too many folders to search');
  }
  return folders;
}

function subfolders(folder: string): string[] {
  if (!isFolder(folder)) return [];
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.isFile() && !/^(\.|node_modules$)/.test(entry.name))
    .map((entry) => path.join(folder, entry.name));
}
