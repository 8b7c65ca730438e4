import { basename, dirname, join, relative } from 'node:path';
import fs from 'fs-extra';
import { Disk } from '../../shared/disk.ts';
import { isWithin } from '../../shared/paths.ts';
import { walk } from '../../shared/walk.ts';
import { pluginAgentFolders, projectAgentFolder } from '../folders.ts';
import { manifestFileOf } from '../plugin-manifest.ts';
import { type Claude, describeRun, NoAnswer, runClaude } from './claude.ts';
import { newEmptyProject, newScratchHome } from './scratch-space.ts';

const ABSENT_AGENT = 'create-subagent:probe';
const PROMPT_SHOWN = 100;
const NOTHING_RUNS = [
  '--settings',
  '{"disableAllHooks":true,"apiKeyHelper":""}',
  '--strict-mcp-config',
];

export interface Listing {
  /** As printed, since a name may hold a comma. */
  line: string;
  /** The debug log, with the real folder in place of its stand-in. */
  log: string;
}

/**
 * Asks for an agent that cannot exist, which makes Claude Code list the ones that do. It starts in
 * a scratch project that holds only the `agents` folder, since a project's settings can name
 * programs and hosts.
 */
export async function listFolder(claude: Claude, folder: string): Promise<Listing> {
  const cwd = newEmptyProject(claude.space);
  const standIn = projectAgentFolder(cwd).folder;
  fs.ensureDirSync(dirname(standIn));
  if (fs.existsSync(folder)) linkOrCopy(folder, standIn);
  const listing = await listFrom(claude, cwd, []);
  return withRealPath(listing, standIn, folder);
}

/**
 * The same for a plugin. Claude Code sees its manifest and its agents, and none of its programs.
 */
export async function listPlugin(claude: Claude, root: string): Promise<Listing> {
  const disk = new Disk();
  const standIn = join(fs.mkdtempSync(join(claude.space.folder, 'plugin-')), basename(root));
  const places = pluginAgentFolders(disk, root)?.map(({ folder }) => folder) ?? [];
  const below = places.flatMap((place) => walk(disk, place, () => true).map(({ path }) => path));
  const agents = [...places, ...below].filter((path) => path.endsWith('.md'));
  for (const file of [manifestFileOf(root), ...agents]) {
    if (disk.kind(file) !== 'file' || !isWithin(file, root)) continue;
    fs.copySync(file, join(standIn, relative(root, file)), { dereference: true });
  }
  const listing = await listFrom(claude, newEmptyProject(claude.space), ['--plugin-dir', standIn]);
  return withRealPath(listing, standIn, root);
}

/** The same for a file of `--agents` JSON. Prompts are cut, since a command line has a limit. */
export function listJson(claude: Claude, file: string): Promise<Listing> {
  const json = JSON.stringify(fs.readJsonSync(file), (key, value) =>
    key === 'prompt' && typeof value === 'string' ? value.slice(0, PROMPT_SHOWN) : value,
  );
  return listFrom(claude, newEmptyProject(claude.space), ['--agents', json]);
}

function withRealPath({ line, log }: Listing, standIn: string, real: string): Listing {
  return { line, log: log.replaceAll(standIn, () => real) };
}

async function listFrom(claude: Claude, cwd: string, moreArgs: string[]): Promise<Listing> {
  const { config, env } = newScratchHome(claude.space);
  const logFile = join(config, 'probe.log');
  const args = ['--agent', ABSENT_AGENT, '--init-only', ...NOTHING_RUNS, '--debug-file', logFile];
  const run = await runClaude(claude, [...args, ...moreArgs], {
    cwd,
    env: { ...env, CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS: '1' },
  });
  const line = /not found\. Available agents:(.*)/s.exec(run.stderr)?.[1];
  if (line === undefined || run.failure) throw new NoAnswer(describeRun(claude.path, run));
  const log = fs.existsSync(logFile) ? fs.readFileSync(logFile, 'utf8') : '';
  return { line: line.replace(/^ |\r?\n$/g, ''), log };
}

/**
 * A link is more faithful, since older versions settle a duplicate name by directory order. Windows
 * keeps that order in a copy, and its links do not work on every drive.
 */
function linkOrCopy(folder: string, standIn: string): void {
  if (process.platform !== 'win32' && tryToLink(folder, standIn)) return;
  const disk = new Disk();
  for (const { path } of walk(disk, folder, () => true)) {
    if (!path.endsWith('.md') || disk.kind(path) !== 'file') continue;
    fs.copySync(path, join(standIn, relative(folder, path)), { dereference: true });
  }
}

function tryToLink(target: string, link: string): boolean {
  try {
    fs.symlinkSync(target, link);
    return true;
  } catch {
    return false;
  }
}

export function isListed({ line }: Listing, name: string): boolean {
  return `, ${line}, `.includes(`, ${name}, `);
}

/** The debug log's first line about a file, other than one on a duplicate name. */
export function complaintAbout({ log }: Listing, file: string): string | undefined {
  const line = log
    .split('\n')
    .find((text) => text.includes(file) && !text.includes('Duplicate agent name'));
  return line?.replace(/^\S+ \[\w+\] /, '');
}

/** The file that wins, if the debug log says that several have this name. */
export function findWinner({ log }: Listing, name: string): string | undefined {
  const line = log.split('\n').find((text) => text.includes(`Duplicate agent name '${name}'`));
  return line?.split(' active: ')[1]?.trim();
}
