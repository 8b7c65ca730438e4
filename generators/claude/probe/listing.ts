import { basename, dirname, join, relative } from 'node:path';
import fs from 'fs-extra';
import { Disk } from '../../shared/disk.ts';
import { isWithin } from '../../shared/paths.ts';
import { runProgram } from '../../shared/process.ts';
import { walk } from '../../shared/walk.ts';
import { pluginAgentFolders, projectAgentFolder } from '../folders.ts';
import { manifestFileOf } from '../plugin-manifest.ts';
import { type Claude, type NoAnswer, notUnderstood, startTimeLimitMs } from './claude.ts';
import { newEmptyProject, newScratchHome, type ScratchSpace } from './scratch-space.ts';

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
export async function listFolder(
  space: ScratchSpace,
  claude: Pick<Claude, 'path'>,
  folder: string,
): Promise<Listing | NoAnswer> {
  const cwd = newEmptyProject(space);
  const standIn = projectAgentFolder(cwd).folder;
  fs.ensureDirSync(dirname(standIn));
  if (fs.existsSync(folder)) linkOrCopy(folder, standIn);
  const listing = await listFrom(space, claude, cwd, []);
  return 'reason' in listing ? listing : withRealPath(listing, standIn, folder);
}

/**
 * The same for a plugin. Claude Code sees its manifest and its agents, and none of its programs.
 */
export async function listPlugin(
  space: ScratchSpace,
  claude: Pick<Claude, 'path'>,
  root: string,
): Promise<Listing | NoAnswer> {
  const disk = new Disk();
  const standIn = join(fs.mkdtempSync(join(space.folder, 'plugin-')), basename(root));
  const places = pluginAgentFolders(disk, root)?.map(({ folder }) => folder) ?? [];
  const below = places.flatMap((place) => walk(disk, place, () => true).map(({ path }) => path));
  const agents = [...places, ...below].filter((path) => path.endsWith('.md'));
  for (const file of [manifestFileOf(root), ...agents]) {
    if (disk.kind(file) !== 'file' || !isWithin(file, root)) continue;
    fs.copySync(file, join(standIn, relative(root, file)), { dereference: true });
  }
  const listing = await listFrom(space, claude, newEmptyProject(space), ['--plugin-dir', standIn]);
  return 'reason' in listing ? listing : withRealPath(listing, standIn, root);
}

/** The same for a file of `--agents` JSON. Prompts are cut, since a command line has a limit. */
export function listJson(
  space: ScratchSpace,
  claude: Pick<Claude, 'path'>,
  file: string,
): Promise<Listing | NoAnswer> {
  const json = JSON.stringify(fs.readJsonSync(file), (key, value) =>
    key === 'prompt' && typeof value === 'string' ? value.slice(0, PROMPT_SHOWN) : value,
  );
  return listFrom(space, claude, newEmptyProject(space), ['--agents', json]);
}

function withRealPath({ line, log }: Listing, standIn: string, real: string): Listing {
  return { line, log: log.replaceAll(standIn, () => real) };
}

async function listFrom(
  space: ScratchSpace,
  claude: Pick<Claude, 'path'>,
  cwd: string,
  moreArgs: string[],
): Promise<Listing | NoAnswer> {
  const { config, env } = newScratchHome(space);
  const logFile = join(config, 'probe.log');
  const args = ['--agent', ABSENT_AGENT, '--init-only', ...NOTHING_RUNS, '--debug-file', logFile];
  const run = await runProgram(claude.path, [...args, ...moreArgs], {
    cwd,
    env: { ...env, CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS: '1' },
    timeLimitMs: startTimeLimitMs(space),
    signal: space.signal,
  });
  const line = /not found\. Available agents:(.*)/s.exec(run.stderr)?.[1];
  if (line === undefined || run.failure) return notUnderstood(claude.path, run);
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
export function winnerOf({ log }: Listing, name: string): string | undefined {
  const line = log.split('\n').find((text) => text.includes(`Duplicate agent name '${name}'`));
  return line?.split(' active: ')[1]?.trim();
}
