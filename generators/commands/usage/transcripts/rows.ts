import fs from 'fs-extra';
import { parseJsonMap } from '../../../shared/values.ts';

const CHUNK_BYTES = 1024 * 1024;
const MAX_LINE_BYTES = 32 * CHUNK_BYTES;
const START_BYTES = 64 * 1024;
const NEWLINE = 10;

/** The tool that starts a subagent, by its present and its former name. */
export const AGENT_TOOLS: unknown[] = ['Agent', 'Task'];

/** The parts of a transcript's row that are read. Claude Code promises none of them. */
export interface TranscriptRow {
  type?: unknown;
  timestamp?: unknown;
  cwd?: unknown;
  sessionId?: unknown;
  isSidechain?: unknown;
  attributionAgent?: unknown;
  toolDenialKind?: unknown;
  permissionDecision?: { source?: unknown; decision?: unknown };
  parentToolUseID?: unknown;
  data?: { agentId?: unknown };
  toolUseResult?: { agentId?: unknown; agentType?: unknown; status?: unknown };
  message?: {
    id?: unknown;
    model?: unknown;
    stop_reason?: unknown;
    content?: unknown;
    usage?: Record<string, unknown>;
  };
}

export interface Block {
  type?: unknown;
  id?: unknown;
  name?: unknown;
  input?: Record<string, unknown>;
  text?: unknown;
  tool_use_id?: unknown;
  is_error?: unknown;
  content?: unknown;
}

// One buffer serves all files, since allocating one for each would cost more than reading it.
let buffer = Buffer.allocUnsafe(CHUNK_BYTES);

/**
 * Calls `onLine` with the bytes of each line, which are valid only during that call. A line over
 * the limit comes in pieces, none of which is a row.
 */
export function forEachLine(file: string, onLine: (line: Buffer) => void): void {
  const descriptor = fs.openSync(file, 'r');
  let kept = 0;
  try {
    for (;;) {
      if (kept === buffer.length) buffer = Buffer.concat([buffer], buffer.length * 2);
      const added = fs.readSync(descriptor, buffer, kept, buffer.length - kept, null);
      const filled = buffer.subarray(0, kept + added);
      let start = 0;
      for (
        let end = filled.indexOf(NEWLINE, kept);
        end >= 0;
        end = filled.indexOf(NEWLINE, start)
      ) {
        onLine(filled.subarray(start, end));
        start = end + 1;
      }
      if (added === 0 || filled.length - start >= MAX_LINE_BYTES) {
        if (start < filled.length) onLine(filled.subarray(start));
        start = filled.length;
      }
      if (added === 0) return;
      kept = filled.copy(buffer, 0, start);
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

/**
 * Searches a file's bytes, which is much faster than splitting it into lines. Node is about twenty
 * times faster with a text of under eight bytes that starts with a rare one.
 */
export function holdsText(file: string, text: string): boolean {
  const descriptor = fs.openSync(file, 'r');
  try {
    // The chunks overlap, so that no text is cut in two.
    for (let position = 0; ; position += buffer.length - text.length) {
      const length = fs.readSync(descriptor, buffer, 0, buffer.length, position);
      if (buffer.subarray(0, length).includes(text)) return true;
      if (length < buffer.length) return false;
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

/** The first working folder that a transcript names, if it does so near its start. */
export function firstCwd(file: string): string | undefined {
  const descriptor = fs.openSync(file, 'r');
  try {
    const length = fs.readSync(descriptor, buffer, 0, START_BYTES, 0);
    const field = /"cwd": ?"(?:[^"\\]|\\.)*"/.exec(buffer.toString('utf8', 0, length))?.[0];
    return stringOf(parseRow(`{${field}}`)?.cwd);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Content is a list of blocks, or one text. */
export function blocksOf(content: unknown): Block[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.filter(Boolean) : [];
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** Undefined for a line that is no JSON object, as when it is half written. */
export function parseRow(text: string): TranscriptRow | undefined {
  return parseJsonMap(text.trim());
}
