// How a coding tool talks to the guard: what it sends, and how it is answered.
import fs from 'node:fs';
import { Refusal, refusalText, refuse } from '../refusal.ts';
import { copilot, isFromCopilot } from '../tools/copilot.ts';
import type { Dialect } from '../tools/dialect.ts';

export const HOOK_USAGE =
  'The hook runs `node guard.cjs <agent>` with the PreToolUse JSON on standard input.';

/** One run of a hook. */
export interface HookCall {
  /** The caller's `agent_type`. The main thread has none. */
  agent: string | undefined;
  /** Tells apart the running agents of one session. */
  agentId: string | undefined;
  /** Undefined when an agent starts. */
  tool: string | undefined;
  input: Record<string, unknown> | undefined;
  cwd: string | undefined;
  /** The transcript of the session. */
  transcript: string | undefined;
  /** All that was sent, for a user's own script. */
  event: Record<string, unknown>;
  /** Undefined for Claude Code. */
  dialect?: Dialect;
}

/** The reason that a user's own script gave, which is passed on with all of its lines. */
export class ScriptRefusal extends Error {}

/** `decide` returns what to print as the call goes on. Any error that it throws refuses the call. */
export function answer(decide: (call: HookCall) => string | undefined): void {
  let call: HookCall | undefined;
  try {
    call = readCall();
    const output = decide(call);
    if (output) process.stdout.write(output);
  } catch (error) {
    // Claude Code lets a call through on any other exit code than 2.
    deny(reasonText(error), call?.dialect?.refusalStatus ?? 2);
  }
}

/** For a wrong command line. It does not wait for input, which a person at a terminal never sends. */
export function denyUsage(why: string): void {
  deny(refusalText(new Refusal(why, HOOK_USAGE)), 2);
}

function readCall(): HookCall {
  let event: Record<string, unknown>;
  try {
    // PowerShell may put a byte-order mark first, which trim() drops.
    event = { ...JSON.parse(fs.readFileSync(0, 'utf8').trim()) };
  } catch (error) {
    refuse(`the hook's input is not JSON (${(error as Error).message})`, HOOK_USAGE);
  }
  const text = (key: string): string | undefined => {
    const value = event[key];
    return typeof value === 'string' && value !== '' ? value : undefined;
  };
  return {
    agent: text('agent_type'),
    agentId: text('agent_id'),
    tool: text('tool_name'),
    input: event.tool_input as HookCall['input'],
    cwd: text('cwd'),
    transcript: text('transcript_path'),
    event,
    dialect: isFromCopilot(event) ? copilot : undefined,
  };
}

function reasonText(error: unknown): string {
  if (!(error instanceof ScriptRefusal)) return refusalText(error);
  const reason = error.message.replace(/^Refused: /, '').replace(/[^\P{Cc}\n]/gu, ' ');
  return `Refused: ${reason}\n`;
}

/** Given the reason as JSON too, Claude Code shows the model that alone, without the command line. */
function deny(reason: string, status: number): void {
  const denial = {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: reason.trim(),
  };
  process.exitCode = status;
  fs.writeSync(2, reason);
  fs.writeSync(1, JSON.stringify({ hookSpecificOutput: denial }));
}
