import type {
  AndOr,
  CompoundList,
  For,
  If,
  ParsedScript,
  PipelineNode,
  TestExpression,
  While,
} from 'unbash';
import { parse } from 'unbash';
import { quoted, refuse } from '../refusal.ts';
import type { CallCheck, Ends, State } from '../types.ts';
import { isWord } from './args.ts';
import { outputOf } from './outputs.ts';
import { checkRedirect } from './redirects.ts';
import { eitherWay, runSimple } from './simple.ts';
import { withoutVariable, withVariable } from './variables.ts';
import { type Expander, expandWord } from './words.ts';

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
}

/**
 * Follows every way through a script, and hands each program that could run to `check`.
 * A state is the working folder and the variables. Each step gives the states in which it can succeed or fail.
 */
export function checkScript(source: string, folder: string | undefined, check: CallCheck): void {
  if (/(?![\t\n])\p{Cc}/u.test(source))
    refuse('the command holds a control character', 'Send it as plain text.');
  if (/\S\\\n/.test(source))
    refuse('a line is continued inside a word', 'Put a space before the backslash.');
  runScript(parse(source), { folder, variables: {} }, { source, check, work: 0, jumps: [] });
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
        if (isWord(call.words[0], 'break') || isWord(call.words[0], 'continue'))
          walk.jumps.push(state);
        walk.check(call);
      });
    case 'AndOr':
      return runAndOr(node, state, walk);
    case 'Pipeline': {
      // The last command of a pipeline runs in the shell itself under zsh, and apart from it under bash.
      const last = node.commands.map((command) => runNode(command, state, walk)).at(-1);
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
      return eitherWay(state);
    default:
      return refuse(
        `the syntax of ${quoted(walk.source.slice(node.pos, node.end))} is not accepted`,
        PLAIN_SYNTAX,
      );
  }
}

function expanderFor(state: State, walk: Walk): Expander {
  return { state, substitute: (script) => outputOf(runScript(script, state, walk), state) };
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
  if (node.type === 'For' && !node.wordlist?.length)
    refuse('this loop has no list', 'Write: for f in a b; do …; done');
  const items =
    node.type === 'For'
      ? node.wordlist?.flatMap((word) => expandWord(word, expanderFor(state, walk)))
      : [];
  const earlierJumps = walk.jumps.length;
  let reached = [state];
  for (let fresh = reached; fresh.length > 0; ) {
    const entering =
      node.type === 'For'
        ? fresh.flatMap((from) =>
            (items ?? []).map((item) => withVariable(from, node.name.text, item)),
          )
        : allStates(runList(node.clause, fresh, walk));
    const leaving = allStates(runList(node.body, distinct(entering), walk));
    const stopping = [...entering, ...leaving, ...walk.jumps.splice(earlierJumps)];
    // Forgetting the loop's variable keeps the states few.
    const forgetful = stopping.map((end) =>
      node.type === 'For' ? withoutVariable(end, node.name.text) : end,
    );
    const grown = distinct([...reached, ...forgetful]);
    fresh = grown.slice(reached.length);
    reached = grown;
  }
  return eitherWay(...reached);
}

/** Inside `[[ ]]`, `-v` and the comparisons of numbers evaluate their operands, which can run commands. */
function checkCondition(test: TestExpression, expander: Expander): void {
  if (test.type === 'TestLogical') {
    for (const operand of test.operands) checkCondition(operand, expander);
  } else if (test.type === 'TestNot') {
    checkCondition(test.operand, expander);
  } else if (test.type === 'TestUnary' && /^-[defhLnrswxz]$/.test(test.operator)) {
    expandWord(test.operand, expander);
  } else if (
    test.type === 'TestBinary' &&
    /^(==?|!=)$/.test(test.operator) &&
    !/[(<>]/.test(test.right.text)
  ) {
    for (const word of [test.left, test.right]) expandWord(word, expander);
  } else {
    refuse(
      'this test is not accepted inside [[ ]]',
      'Use single brackets: [ -f "$f" ] or [ "$n" -gt 1 ].',
    );
  }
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
