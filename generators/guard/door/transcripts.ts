// What Claude Code records of a running agent, beside the transcript of its session.
import fs from 'node:fs';
import { readFile, readJson } from './files.ts';
import { hasProofFile, proofLine } from './proofs.ts';
import type { HookCall } from './protocol.ts';

/** Claude Code writes the first rows of a transcript with a delay. */
const WRITE_DELAY_MS = 300;
const OPENING_ROWS = 8;

/** A teammate's `agent_type` is the name that it was given, so its real type is looked up. */
export function teammateType(call: HookCall): string | undefined {
  return readJson<{ customAgentType: string }>(recordFile(call, 'meta.json')).customAgentType;
}

/** Whether the agent's transcript opens with what the start check prints when it passes. */
export function passedStartCheck(call: HookCall, proof: string): boolean {
  if (!hasProofFile(proof)) return false;
  const file = recordFile(call, 'jsonl');
  let transcript = readFile(file);
  if (!transcript && fs.existsSync(recordFile(call, 'meta.json'))) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, WRITE_DELAY_MS);
    transcript = readFile(file);
  }
  return transcript.split('\n', OPENING_ROWS).some((row) => row.includes(proofLine(proof)));
}

function recordFile({ transcript = '', agentId }: HookCall, ending: string): string {
  return `${transcript.replace(/\.jsonl$/, '')}/subagents/agent-${agentId}.${ending}`;
}
