// Runs another coding tool as we run Claude Code: in a scratch home, against a mock on loopback.

import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import fs from 'fs-extra';
import { explainNoAnswer, findProgram, followShim, NoAnswer } from '../claude/probe/claude.ts';
import { markAsRepo, newScratchHome, withScratchSpace } from '../claude/probe/scratch-space.ts';
import type { Context } from '../shared/command.ts';
import { excerpt, readTimeLimitMs, runProgram } from '../shared/process.ts';
import type { Adapter, RunnableAdapter, RunTool, Scratch } from './adapter.ts';

/** On its first start in a home, Copilot CLI unpacks itself and OpenCode builds a database. */
const TIME_LIMIT_SECONDS = 180;
const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY'];

/** The user's project and environment. */
type Place = Pick<Context, 'cwd' | 'env'>;

export interface RunningTool {
  scratch: Scratch;
  run: RunTool;
}

export interface ToolProbe {
  status: 'listed' | 'missing' | 'skipped';
  version?: string;
  /** Why it was skipped. */
  reason?: string;
  /** The agents that do not load. */
  missing?: string[];
}

export async function withTool<Result>(
  { id, program }: RunnableAdapter,
  { cwd, env: outside }: Place,
  work: (tool: RunningTool) => Promise<Result>,
  mock?: RequestListener,
): Promise<Result> {
  const onPath = findProgram(id, outside);
  if (!onPath) throw new NoAnswer(`There is no \`${id}\` on PATH.`);
  const path = await followShim(onPath, cwd, outside);
  return withScratchSpace(
    outside,
    (space) => {
      const { url, signal } = space;
      const { env } = newScratchHome(space);
      const scratch = { home: env.HOME as string, project: join(space.folder, 'project'), url };
      markAsRepo(scratch.project);
      // Codex does not work from a home that lies in the temporary folder.
      const temporary = fs.mkdtempSync(join(space.folder, 'tmp-'));
      Object.assign(env, { TMPDIR: temporary, TEMP: temporary, TMP: temporary });
      // Whatever a later version may want from the network, it asks the mock, which refuses.
      for (const name of PROXY_VARIABLES) env[name] = url;
      Object.assign(env, { NO_PROXY: '127.0.0.1', DO_NOT_TRACK: '1', NO_COLOR: '1' });
      Object.assign(env, program.configure(scratch));
      const timeLimitMs = readTimeLimitMs(
        outside.CREATE_SUBAGENT_CLAUDE_TIMEOUT,
        TIME_LIMIT_SECONDS,
      );
      const run: RunTool = (args, options) =>
        runProgram(path, args, { cwd: scratch.project, env, timeLimitMs, signal, ...options });
      return work({ scratch, run });
    },
    mock,
  );
}

/** Whether the user has trusted our hook in the project. Undefined if the tool cannot be asked. */
export async function isHookTrusted(
  adapter: Adapter,
  { cwd, env }: Place,
): Promise<boolean | undefined> {
  const { program } = adapter;
  const trust = program?.trust;
  if (!program || !trust) return undefined;
  const answer = await withTool({ ...adapter, program }, { cwd, env }, ({ run, scratch }) =>
    trust.isGiven(run, scratch, cwd, env),
  ).catch(explainNoAnswer);
  return typeof answer === 'boolean' ? answer : undefined;
}

/** Asks the tool whether it loads these agents from its scratch project. No model is called. */
export async function probeTool(
  { id, program }: RunnableAdapter,
  { run }: RunningTool,
  names: string[],
): Promise<ToolProbe> {
  const version = /\d+\.\d+\.\d+/.exec((await run(['--version'])).stdout)?.[0];
  const listing = await run(program.listArgs);
  const loaded = program.readList(listing.stdout + listing.stderr);
  if (!loaded) {
    const cause = listing.failure ?? `gave no list of agents: ${excerpt(listing)}`;
    return { status: 'skipped', version, reason: `\`${id}\` ${cause}.` };
  }
  const missing = names.filter((name) => !loaded.includes(name));
  return missing.length > 0
    ? { status: 'missing', version, missing }
    : { status: 'listed', version };
}
