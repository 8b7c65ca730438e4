import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import fs from 'fs-extra';
import { newScratchHome, withScratchSpace } from '../../generators/claude/probe/scratch-space.ts';
import { cleanEnv } from '../support/project.ts';

const INITIALIZE = { type: 'control_request', request_id: '1', request: { subtype: 'initialize' } };

/** The name, description and model of each agent that a real Claude Code loads when started in `cwd`. */
export function agentsSeenBy(claude, cwd, more = {}) {
  return withScratchSpace(cleanEnv(cwd), async (space) => {
    const env = {
      ...newScratchHome(space).env,
      ...more.env,
      CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS: '1',
    };
    const args = [
      '-p',
      '--verbose',
      '--input-format',
      'stream-json',
      '--output-format',
      'stream-json',
      ...(more.args ?? []),
    ];
    const output = join(space.folder, 'output');
    const child = spawn(claude.path, args, {
      cwd,
      env,
      stdio: ['pipe', fs.openSync(output, 'w'), 'inherit'],
      timeout: 120_000,
    });
    child.stdin.end(`${JSON.stringify(INITIALIZE)}\n`);
    await once(child, 'close');
    const answer = fs
      .readFileSync(output, 'utf8')
      .split('\n')
      .find((line) => line.includes('"control_response"'));
    return JSON.parse(answer).response.response.agents;
  });
}
