import './failsafe.ts';
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import { decide } from './decide.ts';
import { readPolicy } from './policy.ts';
import { locateProject } from './project.ts';
import { refuse } from './refusal.ts';

const TIME_LIMIT_MS = 10_000;
const HOOK_USAGE =
  'The hook runs `node guard.cjs <agent>` with the PreToolUse JSON on standard input.';

interface HookInput {
  tool_name: string;
  tool_input: Record<string, unknown>;
  cwd?: string;
}

function readHookInput(): HookInput {
  let input: HookInput | null;
  try {
    input = JSON.parse(fs.readFileSync(0, 'utf8'));
  } catch (error) {
    refuse(`the hook's input is not JSON (${(error as Error).message})`, HOOK_USAGE);
  }
  if (typeof input?.tool_name !== 'string' || !input.tool_input) {
    refuse("the hook's input is no tool call", HOOK_USAGE);
  }
  return input;
}

function guard(script: string, agent: string | undefined): void {
  if (!agent || /[/\\]/.test(agent)) refuse("the hook gave no agent's name", HOOK_USAGE);
  const input = readHookInput();
  // The path as the hook gave it: were the guard's folder a link, its real path would lead away
  // from the policy.
  const hooksFolder = path.resolve(script, '..', '..');
  // A plugin's agent is `plugin:name`. Its memory folder goes by all of that, and its policy by the
  // name.
  const policy = readPolicy(path.join(hooksFolder, `${agent.split(':').at(-1)}.policy.json`));
  const launchFolder = process.env.CLAUDE_PROJECT_DIR || input.cwd;
  if (!launchFolder) refuse("the hook's input has no cwd", HOOK_USAGE);
  const project = locateProject(
    agent,
    path.resolve(launchFolder),
    path.resolve(input.cwd || launchFolder),
  );
  const judge = (): void =>
    decide(input.tool_name, input.tool_input, { policy, agent, project, hooksFolder });
  // Some versions of Claude Code let the call through when a hook times out, so the guard gives up
  // first.
  Object.assign(globalThis, { judge });
  vm.runInThisContext('judge()', { timeout: TIME_LIMIT_MS, displayErrors: false });
}

guard(process.argv[1] as string, process.argv[2]);
