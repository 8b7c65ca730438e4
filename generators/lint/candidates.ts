import { basename, dirname, join, resolve } from 'node:path';
import {
  type AgentFolder,
  agentFoldersFrom,
  pluginAgentFolders,
  projectAgentFolder,
  projectRoots,
  userAgentFolder,
} from '../claude/folders.ts';
import { UserError } from '../shared/errors.ts';
import { isWithin } from '../shared/paths.ts';
import { entriesOf, type Found, walk } from '../shared/walk.ts';
import type { LintContext } from './agent.ts';

export interface Candidate extends Found {
  agentFolder: AgentFolder;
  /** False for a file that is read only to find duplicates and shadowing. */
  selected: boolean;
  /** It lies in a folder that Claude Code does not read, such as `.claude/agent`. */
  misplaced?: true;
}

const NEAR_FOLDERS = /^(?:\.?agents?|sub[-_]?agents?)$/i;

/** The files to read, in order of precedence: those that `paths` name or, without paths, all that Claude Code would. */
export function findCandidates(context: LintContext, paths: string[]): Candidate[] {
  const { disk, cwd, env } = context;
  const inReach = agentFoldersFrom(disk, cwd, env);
  if (paths.length === 0) {
    const misplaced = projectRoots(disk, cwd, env).flatMap((root) =>
      misplacedFiles(context, projectAgentFolder(root)),
    );
    return distinct([
      ...inReach.flatMap((agentFolder) => filesIn(context, agentFolder)),
      ...misplaced,
    ]);
  }
  const named = paths.flatMap((path) => candidatesAt(context, existing(context, path), inReach));
  const agentFolders = new Map(
    named
      .filter(({ agentFolder }) => agentFolder.scope !== 'folder')
      .map(({ agentFolder }) => [agentFolder.folder, agentFolder]),
  );
  const reachable = inReach.some(({ folder }) => agentFolders.has(folder)) ? inReach : [];
  const neighbours = [
    ...reachable,
    ...[...agentFolders.values()].filter((agentFolder) => !agentFolder.inReach),
  ];
  const others = neighbours
    .flatMap((agentFolder) => filesIn(context, agentFolder))
    .map((file) => ({ ...file, selected: false }));
  const chosen = new Set(named.map(({ realPath }) => realPath));
  return distinct([...others, ...named]).map((file) => ({
    ...file,
    selected: chosen.has(file.realPath),
  }));
}

function existing({ disk, cwd }: LintContext, path: string): string {
  const absolute = resolve(cwd, path);
  if (disk.kind(absolute)) return absolute;
  throw new UserError(
    `${path} does not exist.`,
    'Name an agent file, a folder of agents, a project or a plugin.',
  );
}

/** Claude Code reads a file once, however many links lead to it. */
function distinct(candidates: Candidate[]): Candidate[] {
  const seen = new Set<string>();
  return candidates.filter(({ realPath }) => !seen.has(realPath) && seen.add(realPath));
}

function filesIn(
  { disk }: LintContext,
  agentFolder: AgentFolder,
  top: string = agentFolder.folder,
): Candidate[] {
  const found =
    disk.kind(top) === 'file'
      ? [{ path: top, realPath: disk.realPath(top) }]
      : walk(disk, top, () => true);
  return found.map((file) => ({ agentFolder, selected: true, ...file }));
}

/** Files that were meant for `agentFolder` but lie beside it. */
function misplacedFiles(context: LintContext, agentFolder: AgentFolder): Candidate[] {
  const parent = dirname(agentFolder.folder);
  if (context.disk.kind(parent) !== 'folder') return [];
  const entries = [...(entriesOf(context.disk, parent)?.keys() ?? [])];
  if (entries.includes('agents') && !context.disk.kind(agentFolder.folder)) {
    return [
      {
        path: agentFolder.folder,
        realPath: agentFolder.folder,
        obstacle: 'broken-link',
        agentFolder,
        selected: true,
      },
    ];
  }
  const names = entries.filter((name) => NEAR_FOLDERS.test(name) || name.endsWith('.md'));
  return names
    .filter((name) => name !== 'agents' && name !== 'CLAUDE.md')
    .flatMap((name) => filesIn(context, agentFolder, join(parent, name)))
    .map((file) => ({ ...file, misplaced: true }));
}

function candidatesAt(context: LintContext, path: string, inReach: AgentFolder[]): Candidate[] {
  const { disk, env } = context;
  const agentFolder = enclosingAgentFolder(context, path, inReach);
  if (agentFolder) return filesIn(context, agentFolder, path);
  if (path === userAgentFolder(env).root) return filesIn(context, userAgentFolder(env));
  const above = ancestors(path).find((folder) => basename(folder) === '.claude');
  const misplaced = above
    ? misplacedFiles(context, projectAgentFolder(dirname(above))).filter((file) =>
        isWithin(file.path, path),
      )
    : [];
  if (above === path) return [...filesIn(context, projectAgentFolder(dirname(path))), ...misplaced];
  if (misplaced.length > 0) return misplaced;
  const loose: AgentFolder = { scope: 'folder', folder: path, root: path };
  if (disk.kind(path) !== 'folder')
    return [{ path, realPath: disk.realPath(path), agentFolder: loose, selected: true }];
  return packageAt(context, path) ?? collectionAt(context, loose);
}

/** The agents of a project or a plugin, whose other Markdown files are none of our business. */
function packageAt(context: LintContext, root: string): Candidate[] | undefined {
  const project = projectAgentFolder(root);
  const plugin = pluginAgentFolders(context.disk, root);
  const own = [...filesIn(context, project), ...misplacedFiles(context, project)];
  if (!plugin && own.length === 0) return undefined;
  return [...own, ...(plugin ?? []).flatMap((agentFolder) => filesIn(context, agentFolder))];
}

/** Any other folder: loose agent files, and the projects and plugins in it. */
function collectionAt(context: LintContext, agentFolder: AgentFolder): Candidate[] {
  const packaged: Candidate[][] = [];
  const loose = walk(context.disk, agentFolder.folder, (folder) => {
    if (['node_modules', '.claude', '.github'].includes(basename(folder))) return false;
    const inner = packageAt(context, folder);
    if (inner) packaged.push(inner);
    return !inner;
  });
  return [...loose.map((file) => ({ ...file, agentFolder, selected: true })), ...packaged.flat()];
}

function enclosingAgentFolder(
  { disk }: LintContext,
  path: string,
  inReach: AgentFolder[],
): AgentFolder | undefined {
  const holds = ({ folder }: AgentFolder): boolean => isWithin(path, folder);
  const around = (root: string): AgentFolder[] => [
    projectAgentFolder(root),
    ...(pluginAgentFolders(disk, root) ?? []),
  ];
  return inReach.find(holds) ?? ancestors(dirname(path)).flatMap(around).find(holds);
}

function ancestors(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...ancestors(dirname(path))];
}
