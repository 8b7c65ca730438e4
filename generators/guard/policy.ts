import fs from 'node:fs';
import {
  allowProblem,
  denyEntryProblem,
  denyGlobProblem,
  editGlobProblem,
  runEntryProblem,
} from './allow.ts';
import { exactEntry, type RunEntry } from './commands/entries.ts';
import { FORMAT_1_KINDS, type GuardKind } from './kinds.ts';
import { quoted, refuse } from './refusal.ts';

const FIX_POLICY = 'Every call is refused until the user fixes that file. Stop and tell them.';
const MUST_BE_ENTRIES = 'must be a list of strings, or of objects like { "exact": "ls *" }';
const SHELLS = ['read-only', 'sql', 'work'] as const;
export const MEMORY_SCOPES = ['project', 'local', 'user'] as const;

export type MemoryScope = (typeof MEMORY_SCOPES)[number];

/** What one agent may do. */
export interface Policy {
  /** Format 1 is read as 2. Only from 3 on may the shell move and delete the files of `edit`. */
  version: 2 | 3;
  /** What the shell may do beside `run`. */
  shell: (typeof SHELLS)[number];
  run: RunEntry[];
  /** Commands that never run. This list beats `run`, which beats the shell's own refusals. */
  deny: RunEntry[];
  /** Globs, from the project root. */
  edit: string[];
  /** Globs that are never written. The file has them in `edit`, each after a `!`. */
  denyPaths: string[];
  /** Where the agent's own memory folder is, if it may write one. */
  memory?: MemoryScope;
}

export type ParsedPolicy =
  { policy: Policy; problem?: undefined } | { policy?: undefined; problem: string };

/** Users edit this file, so any mistake in it is named, and nothing runs on a guess. */
export function readPolicy(file: string): Policy {
  const parsed = parsePolicy(fs.readFileSync(file, 'utf8'));
  return parsed.policy ?? refuse(`in the policy ${file}, ${parsed.problem}`, FIX_POLICY);
}

/** Reads any format. A problem is a clause, such as `"run" must be a list`. */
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
  if (stored.version === 1) {
    return { policy: { ...presetPolicy(stored.kind, stored.allow), version: 2 } };
  }
  return { policy: readStored(stored) };
}

function readStored(stored: Partial<Policy>): Policy {
  return { ...presetPolicy('read-only'), ...stored, ...splitGlobs(stored.edit ?? []) };
}

export function needsFormat3({ shell, deny, denyPaths }: Policy): boolean {
  return shell === 'work' || deny.length > 0 || denyPaths.length > 0;
}

/** Parts the globs that allow from those that exclude with `!`. */
export function splitGlobs(globs: string[]): Pick<Policy, 'edit' | 'denyPaths'> {
  const excludes = (glob: string): boolean => glob.trim().startsWith('!');
  return {
    edit: globs.filter((glob) => !excludes(glob)),
    denyPaths: globs.filter(excludes).map((glob) => glob.trimStart().slice(1)),
  };
}

/** Whether the shell may create, move, delete and format the files of `edit`. */
export function managesFiles({ version, edit }: Policy): boolean {
  return version >= 3 && edit.length > 0;
}

/** The policy of a preset. `allow` is the one list that it had in format 1. */
export function presetPolicy(kind: GuardKind, allow: string[] = []): Policy {
  return {
    version: 3,
    shell: SHELLS.find((shell) => shell === kind) ?? 'read-only',
    run: kind === 'commands' ? allow.map(exactEntry) : [],
    deny: [],
    edit: kind === 'paths' ? [...allow] : [],
    denyPaths: [],
  };
}

/** Why the guard would not accept this parsed policy file, if it would not. */
function policyProblem(data: unknown): string | undefined {
  if (!isObject(data)) return 'the top level must be an object';
  if (data.version === 1) return format1Problem(data);
  if (data.version === 2) return format2Problem(data);
  if (data.version === 3) return format3Problem(data);
  return '"version" must be 1, 2 or 3';
}

function format1Problem(data: Record<string, unknown>): string | undefined {
  const { allow = [] } = data;
  const keyProblem = unknownKeyProblem(data, ['version', 'kind', 'allow']);
  if (keyProblem) return keyProblem;
  const kind = FORMAT_1_KINDS.find((name) => name === data.kind);
  if (!kind) return `"kind" must be one of ${FORMAT_1_KINDS.join(', ')}`;
  if (!isTextList(allow)) return '"allow" must be a list of strings';
  return listProblem(allow, (entry) => allowProblem(kind, entry));
}

/** Format 2 is format 3 without `work`, `deny` and `!`. */
function format2Problem(data: Record<string, unknown>): string | undefined {
  const problem = format3Problem(data);
  if (problem) return problem;
  return needsFormat3(readStored(data))
    ? '"version" must be 3 to use "work", "deny" or a glob with !'
    : undefined;
}

function format3Problem(data: Record<string, unknown>): string | undefined {
  const { shell = 'read-only', run = [], deny = [], edit = [], memory } = data;
  const keyProblem = unknownKeyProblem(data, ['version', 'shell', 'run', 'deny', 'edit', 'memory']);
  if (keyProblem) return keyProblem;
  if (!SHELLS.some((name) => name === shell)) return `"shell" must be one of ${SHELLS.join(', ')}`;
  if (memory !== undefined && !MEMORY_SCOPES.some((name) => name === memory)) {
    return `"memory" must be one of ${MEMORY_SCOPES.join(', ')}`;
  }
  if (!isEntryList(run)) return `"run" ${MUST_BE_ENTRIES}`;
  if (!isEntryList(deny)) return `"deny" ${MUST_BE_ENTRIES}`;
  if (!isTextList(edit)) return '"edit" must be a list of strings';
  const globs = splitGlobs(edit);
  return (
    listProblem(run, runEntryProblem) ??
    listProblem(deny, denyEntryProblem) ??
    listProblem(globs.edit, editGlobProblem) ??
    listProblem(globs.denyPaths, denyGlobProblem)
  );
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

function isEntryList(value: unknown): value is RunEntry[] {
  return Array.isArray(value) && value.every(isRunEntry);
}

function isRunEntry(value: unknown): value is RunEntry {
  if (typeof value === 'string') return true;
  return isObject(value) && typeof value.exact === 'string' && Object.keys(value).length === 1;
}
