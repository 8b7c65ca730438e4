import type { Case, For, ParsedScript, Pipeline, PipelineNode, TestCommand, While } from 'unbash';
import { parse } from 'unbash';
import { quoted, refuse } from '../refusal.ts';
import { hasControlCharacter } from '../text.ts';
import type { Arg, CallCheck, Ends, State } from '../types.ts';
import { isWord } from './args.ts';
import { checkCondition, MATCH_VARIABLES } from './conditions.ts';
import {
  allStates,
  distinct,
  eitherWay,
  type Flow,
  mergeEnds,
  type Node,
  refuseSize,
  refuseUnparsed,
  runAndOr,
  runFrom,
  runIf,
  runList,
} from './flow.ts';
import { isUndisturbed, listingOf, stepsOfPipe } from './listings.ts';
import { outputOf } from './outputs.ts';
import { checkRedirect } from './redirects.ts';
import { runSimple } from './simple.ts';
import { withoutVariable, withVariable } from './variables.ts';
import { asLoopItem, type Expander, expandWord } from './words.ts';

/** In characters of commands judged: a loop's body counts once for each state. */
const MAX_WORK = 2_000_000;
const WORK_PER_STEP = 100;
const PLAIN_SYNTAX = 'Use plain commands joined by |, && or ;, or a for loop.';

interface Walk extends Flow {
  source: string;
  check: CallCheck;
  work: number;
  /** The states at each `break` and `continue`. */
  jumps: State[];
  inSubstitution: boolean;
}

/** Follows every way through a script, and hands each program that could run to `check`. */
export function checkScript(source: string, folder: string | undefined, check: CallCheck): void {
  if (hasControlCharacter(source.replace(/[\t\n]/g, ''))) {
    refuse('the command holds a control character', 'Send it as plain text.');
  }
  if (/\S\\\n/.test(source)) {
    refuse('a line is continued inside a word', 'Put a space before the backslash.');
  }
  const walk: Walk = {
    source,
    check,
    work: 0,
    jumps: [],
    inSubstitution: false,
    runNode: (node, state) => runNode(node, state, walk),
    runStatement: ({ command, background }, states) => {
      if (background) refuse('`&` leaves a command running', 'Run it in the foreground.');
      return runFrom(states, command, walk);
    },
    // It is judged all the same, knowing nothing.
    runUnreached: (node) => runNode(node, { folder: undefined, variables: {} }, walk),
  };
  runScript(parse(source), { folder, variables: {} }, walk);
}

function runScript(script: ParsedScript | undefined, state: State, walk: Walk): ParsedScript {
  if (!script || script.errors?.length) refuseUnparsed(script);
  runList(script, [state], walk);
  return script;
}

function runNode(node: Node, state: State, walk: Walk): Ends {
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

function refuseNode(node: Node, walk: Walk): never {
  const text = walk.source.slice(node.pos, node.end);
  refuse(`the syntax of ${quoted(text)} is not accepted`, PLAIN_SYNTAX);
}
