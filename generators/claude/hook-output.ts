// What Claude Code makes of a PreToolUse hook's answer.

import { isMap, isText, mapAt, parseJsonMap } from '../shared/values.ts';

const DECISIONS: unknown[] = [undefined, 'approve', 'block'];
const PERMISSION_DECISIONS: unknown[] = [undefined, 'allow', 'deny', 'ask', 'defer'];
const SEEMS_TO_DENY = /"(?:decision|permissionDecision)"\s*:\s*"(?:deny|denied|block|reject|ask)"/i;

interface HookOutcome {
  /** The call does not run unasked. */
  blocks: boolean;
  /** The reason in the hook's JSON, if that is what blocks. */
  reason?: string;
  /** Set for a denial that Claude Code ignores: a clause that says why. */
  defect?: string;
}

/** Exit code 2 always blocks. JSON blocks with any exit code, but only if all of it is valid. */
export function judgeHookOutput(status: number | undefined, stdout: string): HookOutcome {
  const output = parseJsonMap(stdout);
  const defect = output ? jsonDefect(output) : 'its standard output holds more than the JSON';
  const reason = output && !defect ? denialIn(output) : undefined;
  if (status === 2 || reason !== undefined) return { blocks: true, reason };
  if (!SEEMS_TO_DENY.test(stdout)) return { blocks: false };
  const misplaced = '"permissionDecision" must stand inside "hookSpecificOutput"';
  return { blocks: false, defect: defect ?? misplaced };
}

function jsonDefect(output: Record<string, unknown>): string | undefined {
  const { decision, reason, hookSpecificOutput: specific } = output;
  const isAbsentOrText = (value: unknown): boolean => value === undefined || isText(value);
  if (!DECISIONS.includes(decision)) return '"decision" must be "block"';
  if (!isAbsentOrText(reason)) return '"reason" must be text';
  if (specific === undefined) return undefined;
  if (!isMap(specific) || specific.hookEventName !== 'PreToolUse') {
    return '"hookSpecificOutput" lacks "hookEventName": "PreToolUse"';
  }
  if (!PERMISSION_DECISIONS.includes(specific.permissionDecision)) {
    return '"permissionDecision" must be "deny"';
  }
  if (isAbsentOrText(specific.permissionDecisionReason)) return undefined;
  return '"permissionDecisionReason" must be text';
}

function denialIn(output: Record<string, unknown>): string | undefined {
  const specific = mapAt(output, 'hookSpecificOutput');
  if (specific.permissionDecision === 'deny' || specific.permissionDecision === 'ask') {
    return String(specific.permissionDecisionReason ?? '');
  }
  return output.decision === 'block' ? String(output.reason ?? '') : undefined;
}
