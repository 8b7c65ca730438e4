import { existsSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { type Claude, type NoAnswer, notUnderstood, START_TIME_LIMIT_MS } from './claude.ts';
import { runProgram } from './process.ts';
import { newHome, type Sandbox } from './sandbox.ts';

const ABSENT_AGENT = 'create-subagent:probe';
const NOTHING_RUNS = ['--settings', '{"disableAllHooks":true,"apiKeyHelper":""}', '--strict-mcp-config'];

/** The `agents` folders that Claude Code is shown. */
export interface View {
  /** Nearest first. */
  project: string[];
  builtIns: boolean;
}

export interface Listing {
  /** As printed, since a name may hold a comma. */
  line: string;
  /** The debug log, with the real folders in place of the links. */
  log: string;
}

/**
 * Asks for an agent that cannot exist, which makes Claude Code list the ones that do. It starts in a scratch project
 * that only links to the `agents` folders: a project's settings can name programs and hosts, and are never read.
 */
export async function listView(
  sandbox: Sandbox,
  claude: Pick<Claude, 'path'>,
  view: View,
): Promise<Listing | NoAnswer> {
  const { config, env } = newHome(sandbox);
  const links = new Map<string, string>();
  let cwd = mkdtempSync(join(sandbox.folder, 'project-'));
  mkdirSync(join(cwd, '.git'));
  for (const [depth, folder] of view.project.toReversed().entries()) {
    if (depth > 0) cwd = join(cwd, 'inner');
    mkdirSync(join(cwd, '.claude'), { recursive: true });
    links.set(join(cwd, '.claude', 'agents'), folder);
  }
  for (const [link, folder] of links) if (existsSync(folder)) symlinkSync(folder, link, 'junction');

  const logFile = join(config, 'probe.log');
  const args = ['--agent', ABSENT_AGENT, '--init-only', ...NOTHING_RUNS, '--debug-file', logFile];
  const run = await runProgram(claude.path, args, {
    cwd,
    env: view.builtIns ? env : { ...env, CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS: '1' },
    timeLimitMs: START_TIME_LIMIT_MS,
    signal: sandbox.signal,
  });
  const line = /not found\. Available agents:(.*)/s.exec(run.stderr)?.[1];
  if (line === undefined || run.failure) return notUnderstood(claude.path, run);
  let log = existsSync(logFile) ? readFileSync(logFile, 'utf8') : '';
  for (const [link, folder] of links) log = log.replaceAll(link, () => folder);
  return { line: line.replace(/^ |\r?\n$/g, ''), log };
}

export function isListed({ line }: Listing, name: string): boolean {
  return `, ${line}, `.includes(`, ${name}, `);
}

/** What the debug log says about a file, most specific line first. */
export function complaintAbout({ log }: Listing, file: string): string | undefined {
  const line = log.split('\n').find((text) => text.includes(file) && !text.includes('Duplicate agent name'));
  return line?.replace(/^\S+ \[\w+\] /, '');
}

/** The file that wins, if the debug log says that several have this name. */
export function winnerOf({ log }: Listing, name: string): string | undefined {
  const line = log.split('\n').find((text) => text.includes(`Duplicate agent name '${name}'`));
  return line?.split(' active: ')[1]?.trim();
}
