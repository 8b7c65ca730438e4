import { basename, dirname, join, resolve } from 'node:path';
import type { Place } from '../agent/references/find.ts';
import {
  AGENTS_FOLDER,
  type AgentFolder,
  agentFoldersFrom,
  CONFIG_FOLDER,
  pluginAgentFolders,
  pluginRootAround,
  projectAgentFolder,
  projectRoots,
  userAgentFolder,
} from '../claude/folders.ts';
import type { Disk } from '../shared/disk.ts';
import { UserError } from '../shared/errors.ts';
import { isWithin } from '../shared/paths.ts';
import { distinctBy } from '../shared/values.ts';
import { type Found, namesIn, walk } from '../shared/walk.ts';
import type { LintContext } from './agent.ts';

/** A file that may be an agent. */
export interface CandidateFile extends Found {
  agentFolder: AgentFolder;
  /** False for a file that is read only to find duplicates and shadowing. */
  selected: boolean;
  /** It lies in a folder that Claude Code does not read, such as `.claude/agent`. */
  misplaced?: true;
}

interface FoundFiles {
  /** In order of precedence. */
  candidates: CandidateFile[];
  /** The plugins that were met, with agents or without. */
  pluginRoots: string[];
  /** The `.claude` folders and plugins that are checked as a whole, skills and settings included. */
  places: Place[];
}

interface Search extends LintContext {
  inReach: AgentFolder[];
  pluginRoots: Set<string>;
  places: Place[];
}

const LIKE_AGENTS_FOLDER = /^(?:\.?agents?|sub[-_]?agents?)$/i;
const NOT_IN_COLLECTIONS = ['node_modules', CONFIG_FOLDER, '.github'];

/** Without `paths`, these are the files that Claude Code would read, and the plugin here. */
export function findCandidates(context: LintContext, paths: string[]): FoundFiles {
  const { disk, cwd, env } = context;
  const inReach = agentFoldersFrom(disk, cwd, env);
  const search: Search = { ...context, inReach, pluginRoots: new Set(), places: [] };
  const candidates = paths.length === 0 ? allInReach(search) : namedWithNeighbours(search, paths);
  const places = distinctBy(search.places, ({ folder }) => folder);
  return { candidates, pluginRoots: [...search.pluginRoots], places };
}

function allInReach(search: Search): CandidateFile[] {
  const { disk, cwd, env } = search;
  const read = search.inReach.flatMap((agentFolder) => filesIn(search, agentFolder));
  const projects = projectRoots(disk, cwd, env).map(projectAgentFolder);
  const misplaced = projects.flatMap((project) => misplacedFiles(search, project));
  const pluginRoot = pluginRootAround(disk, cwd, env);
  const ofPlugin = pluginRoot && projectOrPluginAt(search, pluginRoot);
  // A worktree may borrow the main checkout's agents, but those files are not the ones checked.
  for (const project of projects) if (isWithin(cwd, project.root)) addPlace(search, project);
  return distinct(read.concat(misplaced, ofPlugin || [], inPackages(search)));
}

function inPackages(search: Search): CandidateFile[] {
  return (search.packages ?? []).flatMap((root) => projectOrPluginAt(search, root) ?? []);
}

function addPlace({ disk, places }: Search, { scope, folder }: AgentFolder): void {
  const place = dirname(folder);
  if (disk.kind(place)) places.push({ kind: scope === 'user' ? 'user' : 'project', folder: place });
}

function namedWithNeighbours(search: Search, paths: string[]): CandidateFile[] {
  const named = paths.flatMap((path) => candidatesAt(search, existing(search, path)));
  named.push(...inPackages(search));
  const touched = new Map<string, AgentFolder>();
  for (const { agentFolder } of named) {
    if (agentFolder.scope !== 'folder') touched.set(agentFolder.folder, agentFolder);
    if (agentFolder.scope === 'plugin') search.pluginRoots.add(agentFolder.root);
  }
  const folders = [...touched.values()].filter(({ inReach }) => !inReach);
  if (search.inReach.some(({ folder }) => touched.has(folder))) folders.unshift(...search.inReach);

  const neighbours = folders.flatMap((agentFolder) => filesIn(search, agentFolder));
  const chosen = new Set(named.map(({ realPath }) => realPath));
  const all = distinct([...neighbours, ...named]);
  return all.map((file) => ({ ...file, selected: chosen.has(file.realPath) }));
}

function existing({ disk, cwd }: LintContext, path: string): string {
  const absolute = resolve(cwd, path);
  if (disk.kind(absolute)) return absolute;
  throw new UserError(
    `${path} does not exist.`,
    'Name an agent, its file, a folder of agents, a project or a plugin.',
  );
}

/** Claude Code reads a file once, however many links lead to it. */
function distinct(candidates: CandidateFile[]): CandidateFile[] {
  return distinctBy(candidates, ({ realPath }) => realPath);
}

function filesIn(
  { disk }: LintContext,
  agentFolder: AgentFolder,
  top: string = agentFolder.folder,
): CandidateFile[] {
  if (disk.kind(top) === 'file') return [singleFile(disk, top, agentFolder)];
  return asCandidates(
    walk(disk, top, () => true),
    agentFolder,
  );
}

function singleFile(disk: Disk, path: string, agentFolder: AgentFolder): CandidateFile {
  return { path, realPath: disk.realPath(path), agentFolder, selected: true };
}

function asCandidates(files: Found[], agentFolder: AgentFolder): CandidateFile[] {
  return files.map((file) => ({ agentFolder, selected: true, ...file }));
}

/** Files that were meant for `agentFolder` but lie beside it. */
function misplacedFiles(context: LintContext, agentFolder: AgentFolder): CandidateFile[] {
  const { disk } = context;
  const { folder } = agentFolder;
  const parent = dirname(folder);
  if (disk.kind(parent) !== 'folder') return [];
  const entries = namesIn(disk, parent);
  if (entries.includes(AGENTS_FOLDER) && !disk.kind(folder)) {
    return asCandidates([{ path: folder, realPath: folder, obstacle: 'broken-link' }], agentFolder);
  }
  return entries
    .filter((name) => LIKE_AGENTS_FOLDER.test(name) || name.endsWith('.md'))
    .filter((name) => name !== AGENTS_FOLDER && name !== 'CLAUDE.md')
    .flatMap((name) => filesIn(context, agentFolder, join(parent, name)))
    .map((file) => ({ ...file, misplaced: true }));
}

function candidatesAt(search: Search, path: string): CandidateFile[] {
  const enclosing = enclosingAgentFolder(search, path);
  if (enclosing) return filesIn(search, enclosing, path);
  const user = userAgentFolder(search.env);
  if (path === user.root) {
    addPlace(search, user);
    return filesIn(search, user);
  }

  const claudeFolder = ancestors(path).find((folder) => basename(folder) === CONFIG_FOLDER);
  if (claudeFolder) {
    const project = projectAgentFolder(dirname(claudeFolder));
    const misplaced = misplacedFiles(search, project).filter((file) => isWithin(file.path, path));
    if (claudeFolder === path) {
      addPlace(search, project);
      return [...filesIn(search, project), ...misplaced];
    }
    if (misplaced.length > 0) return misplaced;
  }
  const loose: AgentFolder = { scope: 'folder', folder: path, root: path };
  if (search.disk.kind(path) !== 'folder') return [singleFile(search.disk, path, loose)];
  return projectOrPluginAt(search, path) ?? collectionAt(search, loose);
}

/** The agents of a project or a plugin, whose other Markdown files are not checked. */
function projectOrPluginAt(search: Search, root: string): CandidateFile[] | undefined {
  const project = projectAgentFolder(root);
  const files = [...filesIn(search, project), ...misplacedFiles(search, project)];
  addPlace(search, project);
  const pluginFolders = pluginAgentFolders(search.disk, root);
  if (!pluginFolders) return files.length > 0 ? files : undefined;
  search.pluginRoots.add(root);
  search.places.push({ kind: 'plugin', folder: root });
  return [...files, ...pluginFolders.flatMap((agentFolder) => filesIn(search, agentFolder))];
}

/** Any other folder: loose agent files, and the projects and plugins in it. */
function collectionAt(search: Search, agentFolder: AgentFolder): CandidateFile[] {
  const nested: CandidateFile[][] = [];
  const loose = walk(search.disk, agentFolder.folder, (folder) => {
    if (NOT_IN_COLLECTIONS.includes(basename(folder))) return false;
    const files = projectOrPluginAt(search, folder);
    if (files) nested.push(files);
    return !files;
  });
  return asCandidates(loose, agentFolder).concat(nested.flat());
}

function enclosingAgentFolder({ disk, inReach }: Search, path: string): AgentFolder | undefined {
  const holdsPath = ({ folder }: AgentFolder): boolean => isWithin(path, folder);
  const reached = inReach.find(holdsPath);
  if (reached) return reached;
  for (const root of ancestors(dirname(path))) {
    const project = projectAgentFolder(root);
    if (holdsPath(project)) return project;
    const ofPlugin = pluginAgentFolders(disk, root)?.find(holdsPath);
    if (ofPlugin) return ofPlugin;
  }
  return undefined;
}

function ancestors(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...ancestors(dirname(path))];
}
