import { once, setMaxListeners } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import fs from 'fs-extra';
import { Cancelled } from '../../shared/errors.ts';
import { CONFIG_FOLDER } from '../folders.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** All that is passed on of the user's environment, beside PATH: what programs need to start. */
const PASSED_ON = [
  'LANG',
  'LC_ALL',
  'SystemRoot',
  'ComSpec',
  'PATHEXT',
  'ProgramFiles',
  'CLAUDE_CODE_GIT_BASH_PATH',
];
const HOME_VARIABLES = ['HOME', 'USERPROFILE', 'APPDATA', 'LOCALAPPDATA'];
const TEMP_VARIABLES = ['TMPDIR', 'TEMP', 'TMP', 'CLAUDE_CODE_TMPDIR'];

/** A scratch folder and an API address on loopback, which are all that Claude Code gets to see. */
export interface ScratchSpace {
  folder: string;
  url: string;
  /** Fires on Ctrl-C, and when the work is over. */
  signal: AbortSignal;
  /** The user's own environment. */
  outside: NodeJS.ProcessEnv;
}

export interface ScratchHome {
  /** Stands in for `~/.claude`. */
  config: string;
  env: NodeJS.ProcessEnv;
}

/** Runs `work` in a new scratch space, and removes that afterwards, also on Ctrl-C. */
export async function withScratchSpace<T>(
  outside: NodeJS.ProcessEnv,
  work: (space: ScratchSpace) => Promise<T>,
  api: RequestListener = (_, response) => response.writeHead(404).end(),
): Promise<T> {
  const controller = new AbortController();
  const { signal } = controller;
  const interrupt = (): void =>
    controller.abort(new Cancelled('The run was stopped and its scratch folder removed.'));
  const server = createServer(api);
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'subagent-')));
  setMaxListeners(0, signal);
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    // After Ctrl-C the interruption is thrown, whatever the work returned or threw.
    return await work({ folder, url, signal, outside }).finally(() => signal.throwIfAborted());
  } finally {
    controller.abort();
    server.close().closeAllConnections();
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}

/**
 * As Promise.all, but a failure waits for the others, so that no process outlives its scratch
 * space.
 */
export async function allEnded<T extends unknown[] | []>(
  work: T,
): Promise<{ [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/**
 * An empty home folder, and an allowlisted environment with a dummy key and the scratch space's
 * API.
 */
export function newScratchHome({ folder, url, outside }: ScratchSpace): ScratchHome {
  const home = fs.mkdtempSync(join(folder, 'home-'));
  const config = join(home, CONFIG_FOLDER);
  fs.mkdirSync(config);
  const env: NodeJS.ProcessEnv = {
    // A version manager's `node` is a shim that needs the real home folder.
    PATH: [dirname(process.execPath), ...pathFolders(outside)].join(delimiter),
    CLAUDE_CONFIG_DIR: config,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'dummy-key-for-a-mock',
    CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
    DISABLE_AUTOUPDATER: '1',
    ENABLE_TOOL_SEARCH: 'false',
  };
  for (const name of [...HOME_VARIABLES, ...TEMP_VARIABLES]) env[name] = home;
  for (const name of PASSED_ON) {
    if (outside[name]) env[name] = outside[name];
  }
  return { config, env };
}

/** An empty folder that Claude Code takes for the root of a repo. */
export function newEmptyProject({ folder }: ScratchSpace): string {
  const project = fs.mkdtempSync(join(folder, 'project-'));
  fs.ensureDirSync(join(project, '.git'));
  return project;
}

/** Makes a folder a repo without running git, so that no program looks at the folders above it. */
export function markAsRepo(repo: string): void {
  for (const name of ['objects', 'refs']) fs.ensureDirSync(join(repo, '.git', name));
  fs.writeFileSync(join(repo, '.git', 'HEAD'), 'ref: refs/heads/main\n');
}

export function pathFolders(env: NodeJS.ProcessEnv): string[] {
  return (env.PATH ?? env.Path ?? '').split(delimiter).filter(Boolean);
}
