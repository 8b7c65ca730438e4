import fs from 'node:fs';
import { allowProblem, editGlobProblem, runEntryProblem } from './allow.ts';
import { exactEntry, type RunEntry } from './commands/entries.ts';
import { GUARD_KINDS, type GuardKind } from './kinds.ts';
import { quoted, refuse } from './refusal.ts';

const MEND_POLICY = 'Every call is refused until the user mends that file. Stop and tell them.';
const SHELLS = ['read-only', 'sql'] as const;
export const MEMORY_SCOPES = ['project', 'local', 'user'] as const;

export type MemoryScope = (typeof MEMORY_SCOPES)[number];

/** What one agent may do. */
export interface Policy {
  version: 2;
  /** What the shell may do beside `run`. */
  shell: (typeof SHELLS)[number];
  run: RunEntry[];
  /** Globs, from the project root. */
  edit: string[];
  /** Where the agent's own memory folder is, if it may write one. */
  memory?: MemoryScope;
}

export type ParsedPolicy =
  { policy: Policy; problem?: undefined } | { policy?: undefined; problem: string };

/** Users edit this file, so any mistake in it is named, and nothing runs on a guess. */
export function readPolicy(file: string): Policy {
  if (!fs.existsSync(file)) refuse(`the policy ${file} is missing`, MEND_POLICY);
  const parsed = parsePolicy(fs.readFileSync(file, 'utf8'));
  return parsed.policy ?? refuse(`in the policy ${file}, ${parsed.problem}`, MEND_POLICY);
}

/** Reads either format. A problem is a clause, such as `"run" must be a list`. */
export function parsePolicy(text: string): ParsedPolicy {
  if (text.includes('\uFFFD')) return { problem: 'the text is not UTF-8' };
  let data: unknown;
  try {
    data = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    return { problem: `the text is not JSON (${(error as Error).message})` };
  }
  const problem = policyProblem(data);
  if (problem) return { problem };
  const stored = data as Partial<Policy> | { version: 1; kind: GuardKind; allow?: string[] };
  if (stored.version === 1) return { policy: presetPolicy(stored.kind, stored.allow) };
  return { policy: { ...presetPolicy('read-only'), ...stored } };
}

/** The policy that a kind and its `allow` list meant in format 1. */
export function presetPolicy(kind: GuardKind, allow: string[] = []): Policy {
  return {
    version: 2,
    shell: kind === 'sql' ? 'sql' : 'read-only',
    run: kind === 'commands' ? allow.map(exactEntry) : [],
    edit: kind === 'paths' ? [...allow] : [],
  };
}

/** Why the guard would not accept this parsed policy file, if it would not. */
function policyProblem(data: unknown): string | undefined {
  if (!isObject(data)) return 'the top level must be an object';
  if (data.version === 1) return format1Problem(data);
  if (data.version === 2) return format2Problem(data);
  return '"version" must be 1 or 2';
}

function format1Problem(data: Record<string, unknown>): string | undefined {
  const { allow = [] } = data;
  const keyProblem = unknownKeyProblem(data, ['version', 'kind', 'allow']);
  if (keyProblem) return keyProblem;
  const kind = GUARD_KINDS.find((name) => name === data.kind);
  if (!kind) return `"kind" must be one of ${GUARD_KINDS.join(', ')}`;
  if (!isTextList(allow)) return '"allow" must be a list of strings';
  return listProblem(allow, (entry) => allowProblem(kind, entry));
}

function format2Problem(data: Record<string, unknown>): string | undefined {
  const { shell = 'read-only', run = [], edit = [], memory } = data;
  const keyProblem = unknownKeyProblem(data, ['version', 'shell', 'run', 'edit', 'memory']);
  if (keyProblem) return keyProblem;
  if (!SHELLS.some((name) => name === shell)) return `"shell" must be ${SHELLS.join(' or ')}`;
  if (memory !== undefined && !MEMORY_SCOPES.some((name) => name === memory)) {
    return `"memory" must be one of ${MEMORY_SCOPES.join(', ')}`;
  }
  if (!Array.isArray(run) || !run.every(isRunEntry)) {
    return '"run" must be a list of strings, or of objects like { "exact": "ls *" }';
  }
  if (!isTextList(edit)) return '"edit" must be a list of strings';
  return listProblem(run, runEntryProblem) ?? listProblem(edit, editGlobProblem);
}

function unknownKeyProblem(data: object, keys: string[]): string | undefined {
  const unknown = Object.keys(data).find((key) => !keys.includes(key));
  if (unknown === undefined) return undefined;
  return `the key ${quoted(unknown)} is not one of ${keys.join(', ')}`;
}

function listProblem<Entry extends RunEntry>(
  entries: Entry[],
  problemOf: (entry: Entry) => string | undefined,
): string | undefined {
  for (const entry of entries) {
    const problem = problemOf(entry);
    const text = typeof entry === 'string' ? entry : entry.exact;
    if (problem) return `the entry ${quoted(text)} cannot work: ${problem}`;
  }
  return undefined;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((entry) => typeof entry === 'string');
}

function isRunEntry(value: unknown): value is RunEntry {
  if (typeof value === 'string') return true;
  return isObject(value) && typeof value.exact === 'string' && Object.keys(value).length === 1;
}
