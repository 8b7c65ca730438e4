import { existsSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { runProgram } from '../shared/process.ts';
import { type Claude, type NoAnswer, notUnderstood, START_TIME_LIMIT_MS } from './claude.ts';
import { newScratchHome, type Sandbox } from './sandbox.ts';

const ABSENT_AGENT = 'create-subagent:probe';
const NOTHING_RUNS = [
  '--settings',
  '{"disableAllHooks":true,"apiKeyHelper":""}',
  '--strict-mcp-config',
];

export interface Listing {
  /** As printed, since a name may hold a comma. */
  line: string;
  /** The debug log, with the real folder in place of the link. */
  log: string;
}

/**
 * Asks for an agent that cannot exist, which makes Claude Code list the ones that do. It starts in a scratch project
 * that only links to the `agents` folder: a project's settings can name programs and hosts, and are never read.
 */
export async function listFolder(
  sandbox: Sandbox,
  claude: Pick<Claude, 'path'>,
  folder: string,
): Promise<Listing | NoAnswer> {
  const { config, env } = newScratchHome(sandbox);
  const cwd = mkdtempSync(join(sandbox.folder, 'project-'));
  const link = join(cwd, '.claude', 'agents');
  for (const name of ['.git', '.claude']) mkdirSync(join(cwd, name));
  if (existsSync(folder)) symlinkSync(folder, link, 'junction');

  const logFile = join(config, 'probe.log');
  const args = ['--agent', ABSENT_AGENT, '--init-only', ...NOTHING_RUNS, '--debug-file', logFile];
  const run = await runProgram(claude.path, args, {
    cwd,
    env: { ...env, CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS: '1' },
    timeLimitMs: START_TIME_LIMIT_MS,
    signal: sandbox.signal,
  });
  const line = /not found\. Available agents:(.*)/s.exec(run.stderr)?.[1];
  if (line === undefined || run.failure) return notUnderstood(claude.path, run);
  const log = existsSync(logFile) ? readFileSync(logFile, 'utf8') : '';
  return { line: line.replace(/^ |\r?\n$/g, ''), log: log.replaceAll(link, () => folder) };
}

export function isListed({ line }: Listing, name: string): boolean {
  return `, ${line}, `.includes(`, ${name}, `);
}

/** What the debug log says about a file, most specific line first. */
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
