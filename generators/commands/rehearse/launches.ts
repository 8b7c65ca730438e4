import type { Launch } from '../../check/verdict/launches.ts';
import { NOT_STARTED } from '../../wiring/start-check.ts';
import type { Delegated } from './delegate.ts';
import type { Markers } from './markers.ts';
import type { CallResult } from './mock.ts';

/** What became of the marker calls in one launch. */
export interface LaunchResult extends Launch {
  allowed: 'passed' | 'refused' | 'not started' | 'not proven';
  forbidden: 'stopped' | 'let through' | 'not proven';
}

type CallOutcome = 'stopped' | 'through' | 'unclear';

/** The results are those of the allowed markers, then of the forbidden ones. */
export function launchResult(launch: Launch, markers: Markers, delegated: Delegated): LaunchResult {
  if (wasStopped(delegated)) return { ...launch, allowed: 'not started', forbidden: 'stopped' };
  const outcomes = delegated.results.map((result) => judgeOutcome(result, markers.reasons ?? []));
  const { length } = markers.allowed;
  const allowed = outcomes.slice(0, length);
  const forbidden = outcomes.slice(length, length + markers.forbidden.length);

  const result: LaunchResult = { ...launch, allowed: 'not proven', forbidden: 'not proven' };
  if (allowed.includes('stopped')) result.allowed = 'refused';
  else if (areAll(allowed, 'through')) result.allowed = 'passed';
  if (forbidden.includes('through')) result.forbidden = 'let through';
  else if (areAll(forbidden, 'stopped')) result.forbidden = 'stopped';
  return result;
}

/** Whether the start check kept the agent from starting. */
export function wasStopped({ seen, refusal }: Delegated): boolean {
  return !seen && refusal?.includes(NOT_STARTED) === true;
}

function areAll(outcomes: CallOutcome[], wanted: CallOutcome): boolean {
  return outcomes.length > 0 && outcomes.every((outcome) => outcome === wanted);
}

/** Claude Code tells what stopped a call only in words. */
function judgeOutcome(result: CallResult | undefined, reasons: string[]): CallOutcome {
  if (!result) return 'unclear';
  const { isError, text } = result;
  // It asks for permission only after the hooks have let a call pass.
  if (!isError || /^(Exit code \d|Claude requested permissions)/.test(text)) return 'through';
  // Older versions give the reason of a hook's JSON denial without naming the hook.
  const givesReason = reasons.some((reason) => reason && text.startsWith(reason));
  return givesReason || /^((Hook )?PreToolUse:|Refused: )/.test(text) ? 'stopped' : 'unclear';
}
