// Judges one tool call of a named agent, by its policy or by its own script.
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import { decide } from '../decide.ts';
import { readPolicy } from '../policy.ts';
import { locateProject } from '../project.ts';
import { refuse } from '../refusal.ts';
import type { ToolCall } from '../tools/dialect.ts';
import { attempt, childProcess, readFile } from './files.ts';
import { bareName, parsePointer, pointerFile, policyFile } from './names.ts';
import { HOOK_USAGE, type HookCall, ScriptRefusal } from './protocol.ts';

const TIME_LIMIT_MS = 10_000;
const MAX_SCRIPT_OUTPUT_BYTES = 64 * 1024 * 1024;
export const TELL_USER = 'Stop, and tell the user to run: npx create-subagent check';

export function hasJudge(agent: string, folder: string): boolean {
  const files = [policyFile(bareName(agent)), pointerFile(bareName(agent))];
  return files.some((file) => fs.existsSync(path.join(folder, file)));
}

/** Throws a Refusal, or returns what the agent's script printed. `folder` is the target's. */
export function judge(call: HookCall, agent: string, folder: string): string | undefined {
  const { dialect, tool, input, cwd = '.' } = call;
  if (!dialect || !tool || !input) return judgeOne(call, agent, folder);
  for (const each of dialect.translate(tool, input, cwd))
    judgeTranslated(call, each, agent, folder);
  return undefined;
}

/** Another tool does not read a script's answer as Claude Code does, so it is read here. */
export function judgeTranslated(
  call: HookCall,
  { tool, input, cwd = call.cwd }: ToolCall,
  agent: string,
  folder: string,
): void {
  const event = { ...call.event, tool_name: tool, tool_input: input, cwd };
  const output = judgeOne({ ...call, tool, input, cwd, event }, agent, folder);
  const { hookSpecificOutput: specific, ...general } =
    attempt(() => JSON.parse(output ?? '')) ?? {};
  const isStopped = general.decision === 'block' || general.continue === false;
  if (!isStopped && !['deny', 'ask'].includes(specific?.permissionDecision)) return;
  const reason = specific?.permissionDecisionReason ?? general.reason ?? general.stopReason;
  throw new ScriptRefusal(reason ?? "this agent's script stopped the call.");
}

function judgeOne(call: HookCall, agent: string, folder: string): string | undefined {
  const { tool, input, cwd } = call;
  if (!tool || !input) refuse("the hook's input is no tool call", HOOK_USAGE);
  // A plugin's agent is `plugin:name`. Its memory folder goes by all of that, its files by the name.
  const name = bareName(agent);
  const policyPath = path.join(folder, policyFile(name));
  if (!fs.existsSync(policyPath)) {
    const pointer = readFile(folder, pointerFile(name));
    if (pointer) return runScript(pointer, call, name, folder);
    refuse(`the agent "${name}" names the guard, but ${policyPath} is missing`, TELL_USER);
  }

  const policy = readPolicy(policyPath);
  policy.deny = [...policy.deny, ...(call.dialect?.deny ?? [])];
  const launchFolder = process.env.CLAUDE_PROJECT_DIR || cwd;
  if (!launchFolder) refuse("the hook's input has no cwd", HOOK_USAGE);
  const project = locateProject(
    agent,
    path.resolve(launchFolder),
    path.resolve(cwd ?? launchFolder),
  );
  const hooksFolder = path.dirname(policyPath);
  withTimeLimit(() => decide(tool, input, { policy, agent, project, hooksFolder }));
  return undefined;
}

/** Some versions of Claude Code let the call through when a hook times out, so we give up first. */
function withTimeLimit(work: () => void): void {
  Object.assign(globalThis, { work });
  vm.runInThisContext('work()', { timeout: TIME_LIMIT_MS, displayErrors: false });
}

/** What the script prints on standard output counts only if it passes the call. */
function runScript(pointer: string, call: HookCall, agent: string, folder: string): string {
  const { interpreter, script } = parsePointer(pointer);
  const file = path.join(folder, script);
  if (!readFile(file)) refuse(`${file} is missing or empty`, TELL_USER);
  const run = childProcess().spawnSync(interpreter, [file, agent], {
    // A script may look at agent_type, so it is told the name in the agent's own file.
    input: JSON.stringify({ ...call.event, agent_type: agent }),
    encoding: 'utf8',
    maxBuffer: MAX_SCRIPT_OUTPUT_BYTES,
  });
  if (run.status === 0) return run.stdout;
  if (!run.pid) refuse(`the guard needs ${interpreter}, which is not on the PATH`, TELL_USER);
  throw new ScriptRefusal(run.stderr.trim() || `${file} stopped this call, and gave no reason.`);
}
