// Asks the guard in-process. The shipped guard needs none of this.
import path from 'node:path';
import { editGlobProblem, runEntryProblem } from './allow.ts';
import { isKnownWriter } from './commands/breadth.ts';
import { entryText, exactEntry, stepsOf } from './commands/entries.ts';
import { filterExamples } from './commands/examples.ts';
import type { Context } from './context.ts';
import { decide } from './decide.ts';
import type { Policy } from './policy.ts';
import { locateProject, pathBelow, realPath } from './project.ts';
import { type Refusal, refusalOf } from './refusal.ts';
import { CHECKERS } from './runners/checkers.ts';
import type { Runner } from './runners/runner.ts';
import { sourceOf } from './shell/args.ts';
import type { Call } from './types.ts';

const MAX_SUGGESTIONS = 5;

export interface GuardQuestion {
  policy: Policy;
  agent: string;
  /** Where Claude Code starts. */
  folder: string;
  /** The agent's working folder, if it is another. */
  cwd?: string;
  tool: string;
  input: Record<string, unknown>;
}

export interface GuardRefusal {
  /** A clause, such as "`rm a` is not a command that this agent may run". */
  reason: string;
  /** A sentence that shows an accepted way. */
  way: string;
  /** The guard knows that the call changes something. Otherwise it only cannot tell. */
  writes: boolean;
  /** The simple command that was refused, unless the fault is in the syntax around it. */
  command: string | undefined;
  /** The narrowest values of `--allow-command` and `--allow-path` with which the call passes. */
  allowWith: { run: string[]; edit: string[] } | undefined;
}

/** The guard's refusal of a tool call, or undefined if it may run. Nothing is run. */
export function askGuard(question: GuardQuestion): GuardRefusal | undefined {
  const { policy, agent, folder, cwd = folder, tool, input } = question;
  const project = locateProject(agent, path.resolve(folder), path.resolve(cwd));
  const hooksFolder = path.join(project.root, '.claude', 'hooks');
  const context = { policy, agent, project, hooksFolder };
  const refusal = refusalOf(() => decide(tool, input, context));
  if (!refusal) return undefined;
  const { refusals, allowWith } = widen(refusal, question, context);
  return {
    reason: refusal.message,
    way: refusal.way ?? '',
    writes: refusals.some(isWrite),
    command: refusal.call && callText(refusal.call),
    allowWith,
  };
}

/** Commands that run only some of the tests of an allowed command, in forms that the guard accepts. */
export function suggestFilters(entry: string, root: string): string[] {
  const start = realPath(root);
  const last = stepsOf(entry).at(-1);
  const isTestRunner = (runner: Runner): boolean => !CHECKERS.includes(runner);
  return last ? filterExamples(last, { root: start, start, cwd: start }, isTestRunner) : [];
}

/** Adds one entry for each refusal in turn, until the call passes or no entry helps. */
function widen(
  first: Refusal,
  { tool, input }: GuardQuestion,
  context: Context,
): { refusals: Refusal[]; allowWith: GuardRefusal['allowWith'] } {
  const refusals = [first];
  const added = { run: [] as string[], edit: [] as string[] };
  for (let refusal = first; refusals.length <= MAX_SUGGESTIONS; refusals.push(refusal)) {
    const exact = refusal.call && entryFor(refusal.call, context.project.root);
    let entry = refusal.pattern ?? exact;
    // `docker compose up *` does not match `docker compose -f a.yml up`.
    if (exact && refusal.pattern && refusal.pattern === added.run.at(-1)) {
      added.run.pop();
      entry = exact;
    }
    if (entry && added.run.includes(entry)) break;
    const glob = globFor(input.file_path ?? input.notebook_path, context);
    if (entry) added.run.push(entry);
    else if (glob) added.edit.push(glob);
    else break;
    const run = [...context.policy.run, ...added.run];
    const edit = [...context.policy.edit, ...added.edit];
    const policy = { ...context.policy, run, edit };
    const next = refusalOf(() => decide(tool, input, { ...context, policy }));
    if (!next) return { refusals, allowWith: added };
    refusal = next;
  }
  return { refusals, allowWith: undefined };
}

function entryFor(call: Call, root: string): string | undefined {
  const folder = call.folder && pathBelow(root, realPath(call.folder));
  if (folder === undefined) return undefined;
  const quotedFolder = /^[\w./@-]*$/.test(folder) ? folder : `'${folder.replaceAll("'", "'\\''")}'`;
  const line = folder ? `cd ${quotedFolder} && ${callText(call)}` : callText(call);
  const entry = entryText(exactEntry(line));
  return runEntryProblem(entry) ? undefined : entry;
}

function globFor(file: unknown, { project }: Context): string | undefined {
  if (typeof file !== 'string') return undefined;
  const glob = pathBelow(project.root, path.resolve(realPath(project.cwd), file));
  return glob && !/[*?{]/.test(glob) && !editGlobProblem(glob) ? glob : undefined;
}

function callText({ settings, words }: Call): string {
  return sourceOf([...settings, ...words]);
}

function isWrite({ writes, call }: Refusal): boolean {
  return writes || (call !== undefined && isKnownWriter(call.words.map((word) => word.text)));
}
