// Asks the proposed policy about the commands and files that a prompt shows.

import { detect } from '../../catalog/detect/index.ts';
import { EDIT_TOOLS, GUARDED_TOOLS, holdsAny, SHELL_TOOLS } from '../../claude/tools.ts';
import {
  askGuard,
  canChangeFiles,
  entryText,
  type GuardRefusal,
  opensEverything,
  runEntryProblem,
} from '../../guard/index.ts';
import { withoutExamples } from '../../install/adopt/intent.ts';
import { isSubcommand, startsProgram } from '../../shared/command-names.ts';
import { findRunOrders, ordersChanges } from './plain-orders.ts';
import type { AdoptionProposal } from './prepare.ts';
import { findCommands, type PromptCommand } from './prompt-commands.ts';
import { findWriteOrders } from './prompt-needs.ts';

export interface RefusedCommand extends PromptCommand {
  /** The guard knows that it changes something. */
  writes: boolean;
  /** The values of `--allow-command` that let it run. Empty if none can. */
  allowWith: string[];
}

interface RefusedWrite {
  glob: string;
  /** Whether `--allow-path` with this glob lets it through. */
  canAllow: boolean;
}

const PLACEHOLDER =
  /<[\w ./:-]+>|\{\{[^}]*\}\}|(?<![$@])\{[\w-]+\}|(?<=\s)\[[\w -]+\]|(?<=\s)\.\.\.(?=\s|$)|…/g;
/** Stands for a placeholder, so that the command parses. */
const VALUE = 'VALUE';
const CHANGES_BY_SUBCOMMAND = /^(git|gh|kubectl|helm|terraform|aws|docker([ -]compose)?|podman)$/;
/** Other tests, such as load tests, need other programs than the project's test command. */
const OWN_TESTS = /^\S+ (?:(?:the|all|full|unit|existing|relevant|affected|project's) )*tests?$/;

export function refusedInPrompt(proposal: AdoptionProposal, root: string): RefusedCommand[] {
  const { body } = proposal.loaded;
  return refusedAmong(findCommands(body), proposal, root);
}

/** The project's test commands that the policy refuses. */
export function refusedTests(proposal: AdoptionProposal, root: string): RefusedCommand[] {
  const tests = detect('testCommand', root).filter(({ selected }) => selected);
  const commands = tests.map(({ value }) => ({ command: value, isOrdered: true }));
  return refusedAmong(commands, proposal, root);
}

/**
 * Orders such as "run the linter", for a shell that only reads. They are taken to mean the programs
 * that the policy or the `shown` commands name, if there are any.
 */
export function refusedRuns(
  proposal: AdoptionProposal,
  root: string,
  shown: PromptCommand[],
): RefusedCommand[] {
  const { fields, body } = proposal.loaded;
  const { policy } = proposal;
  if (policy?.shell !== 'read-only' || !holdsAny(fields, SHELL_TOOLS)) return [];
  const named = [...policy.run.map(entryText), ...shown.map(({ command }) => command)];
  if (named.some((command) => !/^(git|gh) /.test(command))) return [];

  // A description says "Runs the tests".
  const job = withoutExamples(fields.description).replace(/\b(run|execute)s\b/gi, '$1');
  const orders = findRunOrders(`${job}\n\n${body}`);
  const isForTests = orders.length > 0 && orders.every((words) => OWN_TESTS.test(words));
  const tests = isForTests ? refusedTests(proposal, root) : [];
  if (tests.length > 0) return tests;
  return orders.map((command) => ({ command, isOrdered: true, writes: false, allowWith: [] }));
}

function refusedAmong(
  commands: PromptCommand[],
  proposal: AdoptionProposal,
  root: string,
): RefusedCommand[] {
  if (!holdsAny(proposal.loaded.fields, SHELL_TOOLS)) return [];
  return commands.flatMap(({ command, isOrdered }) => {
    const input = { command: command.replace(PLACEHOLDER, VALUE) };
    const refusal = ask(proposal, root, 'Bash', input);
    if (!refusal) return [];
    const allowWith = [...new Set(refusal.allowWith?.run.map(toPattern))];
    const isUsable = allowWith.every((entry) => !entry.includes(VALUE) && !runEntryProblem(entry));
    return { command, isOrdered, writes: refusal.writes, allowWith: isUsable ? allowWith : [] };
  });
}

/** The files that the prompt orders to be written, and that the agent could write until now. */
export function refusedWrites(proposal: AdoptionProposal, root: string): RefusedWrite[] {
  const { fields, body } = proposal.loaded;
  if (!holdsAny(fields, GUARDED_TOOLS)) return [];
  const hasWriter = holdsAny(fields, EDIT_TOOLS) || proposal.record.hook?.kind === 'work';
  const unnamed = proposal.policy?.edit.length === 0 && ordersChanges(body) ? ['**'] : [];
  return [...findWriteOrders(body), ...unnamed].flatMap((glob) => {
    if (glob === '') return [];
    const input = { file_path: glob.replace(/\*+/g, VALUE) };
    const refusal = ask(proposal, root, 'Write', input);
    return refusal ? { glob, canAllow: hasWriter && refusal.allowWith !== undefined } : [];
  });
}

/** What the user denied with a flag is meant to be refused, and is left out. */
function ask(
  { change, policy }: AdoptionProposal,
  folder: string,
  tool: string,
  input: Record<string, unknown>,
): GuardRefusal | undefined {
  if (!policy) return undefined;
  const question = { agent: change.name, folder, tool, input };
  const refusal = askGuard({ ...question, policy });
  const hasDenials = policy.deny.length + policy.denyPaths.length > 0;
  if (!refusal || refusal.allowWith || !hasDenials) return refusal;
  const otherwise = askGuard({ ...question, policy: { ...policy, deny: [], denyPaths: [] } });
  return !otherwise || otherwise.allowWith ? undefined : refusal;
}

/**
 * A prompt shows an example, and the agent will choose its own arguments. So `git commit -m "x"`
 * becomes `git commit *`. The entry stays where a pattern would open any program or file.
 */
export function toPattern(entry: string): string {
  const [prefix = ''] = /^(?:cd \S+ && )?(?:\w+=\S* )*/.exec(entry) ?? [];
  const words = entry.slice(prefix.length).split(' ');
  let leading: string[] = [];
  for (const [index, word] of words.entries()) {
    const pattern = `${prefix}${words.slice(0, index).join(' ')} *`;
    if (index === 0 || startsProgram(leading)) leading = [word.replace(/.*\//, '')];
    else if (isSubcommand(word, leading) && word !== VALUE) leading.push(word);
    // The subcommand comes later, and `kubectl *` would allow every other one.
    else if (word.startsWith('-') && CHANGES_BY_SUBCOMMAND.test(leading.join(' '))) return entry;
    else if (!opensEverything(pattern)) return canChangeFiles(pattern) ? entry : pattern;
    // The script of `python x.py` belongs to the name.
    else if (/^[\w./-]+\.\w+$/.test(word)) leading.push(word);
    else return entry;
  }
  // Nobody runs these without arguments for long.
  return /^(git (commit|push)|gh \w+ \w+)$/.test(entry) ? `${entry} *` : entry;
}
