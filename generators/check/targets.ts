import { basename, dirname, join, resolve } from 'node:path';
import {
  type Home,
  homesFrom,
  pluginHomes,
  projectHome,
  projectRoots,
  userHome,
} from '../claude/tree.ts';
import { entriesOf, type Found, walk } from '../claude/walk.ts';
import { Refusal } from '../errors.ts';
import { isWithin } from '../files/paths.ts';
import type { World } from './subject.ts';

export interface Target extends Found {
  home: Home;
  /** False for a file that is read only to find duplicates and shadowing. */
  selected: boolean;
  /** It lies in a folder that Claude Code does not read, such as `.claude/agent`. */
  strayed?: true;
}

const NEAR_FOLDERS = /^(?:\.?agents?|sub[-_]?agents?)$/i;

/** The files to read, in order of precedence: those that `paths` name or, without paths, all that Claude Code would. */
export function findTargets(world: World, paths: string[]): Target[] {
  const { disk, cwd, env } = world;
  const inReach = homesFrom(disk, cwd, env);
  if (paths.length === 0) {
    const strays = projectRoots(disk, cwd, env).flatMap((root) =>
      straysIn(world, projectHome(root)),
    );
    return distinct([...inReach.flatMap((home) => filesIn(world, home)), ...strays]);
  }
  const named = paths.flatMap((path) => targetsAt(world, existing(world, path), inReach));
  const homes = new Map(
    named.filter(({ home }) => home.scope !== 'folder').map(({ home }) => [home.folder, home]),
  );
  const context = inReach.some(({ folder }) => homes.has(folder)) ? inReach : [];
  const neighbours = [...context, ...[...homes.values()].filter((home) => !home.inReach)];
  const others = neighbours
    .flatMap((home) => filesIn(world, home))
    .map((file) => ({ ...file, selected: false }));
  const chosen = new Set(named.map(({ realPath }) => realPath));
  return distinct([...others, ...named]).map((file) => ({
    ...file,
    selected: chosen.has(file.realPath),
  }));
}

function existing({ disk, cwd }: World, path: string): string {
  const absolute = resolve(cwd, path);
  if (disk.kind(absolute)) return absolute;
  throw new Refusal(
    `${path} does not exist.`,
    'Name an agent file, a folder of agents, a project or a plugin.',
  );
}

/** Claude Code reads a file once, however many links lead to it. */
function distinct(targets: Target[]): Target[] {
  const seen = new Set<string>();
  return targets.filter(({ realPath }) => !seen.has(realPath) && seen.add(realPath));
}

function filesIn({ disk }: World, home: Home, top: string = home.folder): Target[] {
  const found =
    disk.kind(top) === 'file'
      ? [{ path: top, realPath: disk.realPath(top) }]
      : walk(disk, top, () => true);
  return found.map((file) => ({ home, selected: true, ...file }));
}

/** Files that were meant for `home` but lie beside it. */
function straysIn(world: World, home: Home): Target[] {
  const parent = dirname(home.folder);
  if (world.disk.kind(parent) !== 'folder') return [];
  const entries = [...(entriesOf(world.disk, parent)?.keys() ?? [])];
  if (entries.includes('agents') && !world.disk.kind(home.folder)) {
    return [
      { path: home.folder, realPath: home.folder, obstacle: 'broken-link', home, selected: true },
    ];
  }
  const names = entries.filter((name) => NEAR_FOLDERS.test(name) || name.endsWith('.md'));
  return names
    .filter((name) => name !== 'agents' && name !== 'CLAUDE.md')
    .flatMap((name) => filesIn(world, home, join(parent, name)))
    .map((file) => ({ ...file, strayed: true }));
}

function targetsAt(world: World, path: string, inReach: Home[]): Target[] {
  const { disk, env } = world;
  const home = enclosingHome(world, path, inReach);
  if (home) return filesIn(world, home, path);
  if (path === userHome(env).root) return filesIn(world, userHome(env));
  const above = ancestors(path).find((folder) => basename(folder) === '.claude');
  const strays = above
    ? straysIn(world, projectHome(dirname(above))).filter((file) => isWithin(file.path, path))
    : [];
  if (above === path) return [...filesIn(world, projectHome(dirname(path))), ...strays];
  if (strays.length > 0) return strays;
  const loose: Home = { scope: 'folder', folder: path, root: path };
  if (disk.kind(path) !== 'folder')
    return [{ path, realPath: disk.realPath(path), home: loose, selected: true }];
  return packageAt(world, path) ?? collectionAt(world, loose);
}

/** The agents of a project or a plugin, whose other Markdown files are none of our business. */
function packageAt(world: World, root: string): Target[] | undefined {
  const project = projectHome(root);
  const plugin = pluginHomes(world.disk, root);
  const own = [...filesIn(world, project), ...straysIn(world, project)];
  if (!plugin && own.length === 0) return undefined;
  return [...own, ...(plugin ?? []).flatMap((home) => filesIn(world, home))];
}

/** Any other folder: loose agent files, and the projects and plugins in it. */
function collectionAt(world: World, home: Home): Target[] {
  const packaged: Target[][] = [];
  const loose = walk(world.disk, home.folder, (folder) => {
    if (['node_modules', '.claude', '.github'].includes(basename(folder))) return false;
    const inner = packageAt(world, folder);
    if (inner) packaged.push(inner);
    return !inner;
  });
  return [...loose.map((file) => ({ ...file, home, selected: true })), ...packaged.flat()];
}

function enclosingHome({ disk }: World, path: string, inReach: Home[]): Home | undefined {
  const holds = ({ folder }: Home): boolean => isWithin(path, folder);
  const around = (root: string): Home[] => [projectHome(root), ...(pluginHomes(disk, root) ?? [])];
  return inReach.find(holds) ?? ancestors(dirname(path)).flatMap(around).find(holds);
}

function ancestors(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...ancestors(dirname(path))];
}
