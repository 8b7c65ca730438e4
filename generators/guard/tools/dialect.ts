// Other coding tools name their calls differently. A dialect turns them into Claude Code's.
import { refuse } from '../refusal.ts';

export type Input = Record<string, unknown>;

/** A call in Claude Code's terms. Without `cwd`, it runs where the hook says. */
export interface ToolCall {
  tool: string;
  input: Input;
  cwd?: string;
}

export interface Dialect {
  /** The calls that together do what this one does. A harmless one gives none. */
  translate: (tool: string, input: Input, cwd: string) => ToolCall[];
  /** Commands through which an agent could act unseen in this tool. */
  deny?: string[];
  /** The exit code with which the model gets to see a refusal's reason, if that is not 2. */
  refusalStatus?: number;
  /** The tool reads files only through its shell. */
  readsWithShell?: boolean;
}

/** Rust's `trim`, which Codex applies to a header, also drops U+0085. */
const PATCH_HEADER = /^[\s\u0085]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): ?(.*)$/is;

/** On Windows these tools run PowerShell, whatever they call it. */
export function shellCall(command: unknown, cwd?: string): ToolCall {
  return { tool: process.platform === 'win32' ? 'PowerShell' : 'Bash', input: { command }, cwd };
}

export function editCall(file: unknown, cwd?: string): ToolCall {
  return { tool: 'Write', input: { file_path: file }, cwd };
}

/** One call for each file that the patch adds, changes, deletes or moves to. */
export function patchCalls(patch: unknown, cwd?: string): ToolCall[] {
  const lines = String(patch).split(/\r?\n/);
  const files = lines.flatMap((line) => PATCH_HEADER.exec(line)?.[1] ?? []);
  if (files.length === 0) refuse('this patch names no file', 'Start it with `*** Begin Patch`.');
  return files.map((file) => editCall(file, cwd));
}
