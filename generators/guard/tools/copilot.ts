import { type Dialect, editCall, type Input, patchCalls, shellCall } from './dialect.ts';

/** Copilot CLI runs Claude Code's hooks, so only the input tells the two apart. */
export function isFromCopilot(event: Input): boolean {
  return 'timestamp' in event && !('transcript_path' in event);
}

/** It sends Claude Code's names for its tools, but its own arguments. */
export const copilot: Dialect = {
  translate(tool, input) {
    if (tool === 'Bash') return [shellCall(input.command)];
    if (tool !== 'Edit' && tool !== 'Write') return [{ tool, input }];
    // A GPT model sends a bare patch.
    return typeof input === 'string' ? patchCalls(input) : [editCall(input.path)];
  },
  refusalStatus: 0,
};
