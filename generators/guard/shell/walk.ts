import type {
  AndOr,
  Case,
  CompoundList,
  For,
  If,
  ParsedScript,
  Pipeline,
  PipelineNode,
  TestCommand,
  While,
} from 'unbash';
import { parse } from 'unbash';
import { quoted, refuse } from '../refusal.ts';
import { hasControlCharacter } from '../text.ts';
import type { Arg, CallCheck, Ends, State } from '../types.ts';
import { isWord } from './args.ts';
import { checkCondition, MATCH_VARIABLES } from './conditions.ts';
import { isUndisturbed, listingOf, stepsOfPipe } from './listings.ts';
import { outputOf } from './outputs.ts';
import { checkRedirect } from './redirects.ts';
import { eitherWay, runSimple } from './simple.ts';
import { withoutVariable, withVariable } from './variables.ts';
import { asLoopItem, type Expander, expandWord } from './words.ts';

/** In characters of commands judged: a loop's body counts once for each state. */
const MAX_WORK = 2_000_000;
const WORK_PER_STEP = 100;
const MAX_STATES = 300;
const PLAIN_SYNTAX = 'Use plain commands joined by |, && or ;, or a for loop.';

interface Walk {
  source: string;
  check: CallCheck;
  work: number;
  /** The states at each `break` and `continue`. */
  jumps: State[];
  inSubstitution: boolean;
}

/**
 * Follows every way through a script, and hands each program that could run to `check`.
 * A state is the working folder and the variables. Each step gives the states in which it can
 * succeed or fail.
 */
export function checkScript(source: string, folder: string | undefined, check: CallCheck): void {
  if (hasControlCharacter(source.replace(/[\t\n]/g, ''))) {
    refuse('the command holds a control character', 'Send it as plain text.');
  }
  if (/\S\\\n/.test(source)) {
    refuse('a line is continued inside a word', 'Put a space before the backslash.');
  }
  const walk = { source, check, work: 0, jumps: [], inSubstitution: false };
  runScript(parse(source), { folder, variables: {} }, walk);
}

function runScript(script: ParsedScript | undefined, state: State, walk: Walk): ParsedScript {
  if (!script || script.errors?.length) {
    refuse(
      `the command does not parse (${script?.errors?.[0]?.message ?? 'too deeply nested'})`,
      'Check its quotes and brackets.',
    );
  }
  runList(script, [state], walk);
  return script;
}

function runList(list: CompoundList | ParsedScript, states: State[], walk: Walk): Ends {
  let ends = eitherWay(...states);
  for (const statement of list.commands) {
    if (statement.background) refuse('`&` leaves a command running', 'Run it in the foreground.');
    ends = runFrom(allStates(ends), statement.command, walk);
  }
  return ends;
}

function runFrom(states: State[], node: PipelineNode | AndOr, walk: Walk): Ends {
  // A branch that seems out of reach is judged all the same, knowing nothing.
  if (states.length === 0) runNode(node, { folder: undefined, variables: {} }, walk);
  return mergeEnds(states.map((state) => runNode(node, state, walk)));
}

function runNode(node: PipelineNode | AndOr, state: State, walk: Walk): Ends {
  walk.work += WORK_PER_STEP + (node.type === 'Command' ? node.end - node.pos : 0);
  if (walk.work > MAX_WORK) refuseSize();
  const expander = expanderFor(state, walk);
  switch (node.type) {
    case 'Command':
      return runSimple(node, expander, (call) => {
        if (isWord(call.words[0], 'break') || isWord(call.words[0], 'continue')) {
          walk.jumps.push(state);
        }
        walk.check(call);
      });
    case 'AndOr':
      return runAndOr(node, state, walk);
    case 'Pipeline': {
      // The last command of a pipeline runs in the shell itself under zsh, and apart from it under
      // bash.
      const last = node.commands.map((_, index) => runPipeStep(node, index, state, walk)).at(-1);
      return last ? eitherWay(state, ...allStates(last)) : refuse('a command has no program');
    }
    case 'Subshell':
      runList(node.body, [state], walk);
      return eitherWay(state);
    case 'BraceGroup':
      return runList(node.body, [state], walk);
    case 'Redirected':
      for (const redirect of node.redirects) checkRedirect(redirect, expander);
      return mergeEnds([runNode(node.command, state, walk), { ok: [], failed: [state] }]);
    case 'If':
      return runIf(node, state, walk);
    case 'For':
    case 'While':
      return runLoop(node, state, walk);
    case 'TestCommand':
      checkCondition(node.expression, expander);
      return eitherWay(afterCondition(node, state, walk));
    case 'Case':
      return runCase(node, state, walk);
    default:
      return refuseNode(node, walk);
  }
}

/** xargs is told if its input is a listing of files. */
function runPipeStep(pipe: Pipeline, index: number, state: State, walk: Walk): Ends {
  const step = pipe.commands[index] as PipelineNode;
  if (!isUndisturbed(step) || step.name?.text !== 'xargs') return runNode(step, state, walk);
  const input = listingOf(stepsOfPipe(pipe).slice(0, index), state);
  const { check } = walk;
  walk.check = (call) => check({ ...call, input });
  const ends = runNode(step, state, walk);
  walk.check = check;
  return ends;
}

function expanderFor(state: State, walk: Walk): Expander {
  const substitute = (script: ParsedScript | undefined): Arg => {
    const wasInSubstitution = walk.inSubstitution;
    walk.inSubstitution = true;
    const output = outputOf(runScript(script, state, walk), state);
    walk.inSubstitution = wasInSubstitution;
    return output;
  };
  return walk.inSubstitution ? { state, substitute } : { state, substitute, source: walk.source };
}

function afterCondition(node: TestCommand, state: State, walk: Walk): State {
  const matches = walk.source.slice(node.pos, node.end).includes('=~');
  return matches ? MATCH_VARIABLES.reduce(withoutVariable, state) : state;
}

function runAndOr({ commands, operators }: AndOr, state: State, walk: Walk): Ends {
  let ends: Ends = { ok: [state], failed: [] };
  for (const [index, command] of commands.entries()) {
    const onFailure = operators[index - 1] === '||';
    const skipped = onFailure ? { ok: ends.ok, failed: [] } : { ok: [], failed: ends.failed };
    ends = mergeEnds([skipped, runFrom(onFailure ? ends.failed : ends.ok, command, walk)]);
  }
  return ends;
}

function runIf(node: If, state: State, walk: Walk): Ends {
  const branches: Ends[] = [];
  let remaining = [state];
  for (const branch of [node, ...node.elif]) {
    const tested = runList(branch.clause, remaining, walk);
    branches.push(runList(branch.then, tested.ok, walk));
    remaining = tested.failed;
  }
  return mergeEnds([
    ...branches,
    node.else ? runList(node.else, remaining, walk) : eitherWay(...remaining),
  ]);
}

/** Goes round until no new state turns up. */
function runLoop(node: For | While, state: State, walk: Walk): Ends {
  const enter = loopEntry(node, state, walk);
  const earlierJumps = walk.jumps.length;
  let reached = [state];
  let fresh = reached;
  while (fresh.length > 0) {
    const entering = enter(fresh);
    const leaving = allStates(runList(node.body, distinct(entering), walk));
    let stopping = [...entering, ...leaving, ...walk.jumps.splice(earlierJumps)];
    // Forgetting the loop's variable keeps the states few.
    if (node.type === 'For') stopping = stopping.map((end) => withoutVariable(end, node.name.text));
    const grown = distinct([...reached, ...stopping]);
    fresh = grown.slice(reached.length);
    reached = grown;
  }
  return eitherWay(...reached);
}

/** Gives the states in which a round of the loop can start. */
function loopEntry(node: For | While, state: State, walk: Walk): (from: State[]) => State[] {
  if (node.type === 'While') return (from) => allStates(runList(node.clause, from, walk));
  if (!node.wordlist?.length) refuse('this loop has no list', 'Write: for f in a b; do ...; done');
  const words = node.wordlist.flatMap((word) => expandWord(word, expanderFor(state, walk)));
  const items = words.map((word) => asLoopItem(word, state));
  return (from) =>
    from.flatMap((start) => items.map((item) => withVariable(start, node.name.text, item)));
}

/** Any item may be the one that matches, or none. */
function runCase(node: Case, state: State, walk: Walk): Ends {
  const expander = expanderFor(state, walk);
  expandWord(node.word, expander);
  const branches = node.items.map(({ pattern, body, terminator }) => {
    // The bash of macOS ends a substitution at the `)` of a pattern.
    if (walk.inSubstitution || (terminator ?? ';;') !== ';;') refuseNode(node, walk);
    for (const word of pattern) expandWord(word, expander);
    return runList(body, [state], walk);
  });
  return mergeEnds([...branches, eitherWay(state)]);
}

function refuseNode(node: PipelineNode | AndOr, walk: Walk): never {
  const text = walk.source.slice(node.pos, node.end);
  refuse(`the syntax of ${quoted(text)} is not accepted`, PLAIN_SYNTAX);
}

function mergeEnds(all: Ends[]): Ends {
  return {
    ok: distinct(all.flatMap((ends) => ends.ok)),
    failed: distinct(all.flatMap((ends) => ends.failed)),
  };
}

function allStates({ ok, failed }: Ends): State[] {
  return distinct([...ok, ...failed]);
}

function distinct(states: State[]): State[] {
  const objects = [...new Set(states)];
  if (objects.length < 2) return objects;
  const unique = [...new Map(objects.map((state) => [JSON.stringify(state), state])).values()];
  if (unique.length > MAX_STATES) refuseSize();
  return unique;
}

function refuseSize(): never {
  refuse(
    'the command has too many steps to follow',
    'Split it into several calls, and put `cd` in a loop inside ( ).',
  );
}
