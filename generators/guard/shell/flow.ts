// Follows lists, `&&`, `||` and `if`. A state is the working folder and the variables, and each
// step gives the states in which it can succeed or fail.
import type { AndOr, CompoundList, If, ParsedScript, PipelineNode, Statement } from 'unbash';
import { refuse } from '../refusal.ts';
import type { Ends, State } from '../types.ts';

const MAX_STATES = 300;

export type Node = PipelineNode | AndOr;

/** What a walk through a script does at each step. */
export interface Flow {
  runNode: (node: Node, state: State) => Ends;
  runStatement: (statement: Statement, states: State[]) => Ends;
  /** For a branch that seems out of reach. */
  runUnreached: (node: Node) => void;
}

export function runList(list: CompoundList | ParsedScript, states: State[], flow: Flow): Ends {
  let ends = eitherWay(...states);
  for (const statement of list.commands) ends = flow.runStatement(statement, allStates(ends));
  return ends;
}

export function runFrom(states: State[], node: Node, flow: Flow): Ends {
  if (states.length === 0) flow.runUnreached(node);
  return mergeEnds(states.map((state) => flow.runNode(node, state)));
}

export function runAndOr({ commands, operators }: AndOr, state: State, flow: Flow): Ends {
  let ends: Ends = { ok: [state], failed: [] };
  for (const [index, command] of commands.entries()) {
    const onFailure = operators[index - 1] === '||';
    const skipped = onFailure ? { ok: ends.ok, failed: [] } : { ok: [], failed: ends.failed };
    ends = mergeEnds([skipped, runFrom(onFailure ? ends.failed : ends.ok, command, flow)]);
  }
  return ends;
}

export function runIf(node: If, state: State, flow: Flow): Ends {
  const branches: Ends[] = [];
  let remaining = [state];
  for (const branch of [node, ...node.elif]) {
    const tested = runList(branch.clause, remaining, flow);
    branches.push(runList(branch.then, tested.ok, flow));
    remaining = tested.failed;
  }
  return mergeEnds([
    ...branches,
    node.else ? runList(node.else, remaining, flow) : eitherWay(...remaining),
  ]);
}

export function eitherWay(...states: State[]): Ends {
  return { ok: states, failed: states };
}

export function mergeEnds(all: Ends[]): Ends {
  return {
    ok: distinct(all.flatMap((ends) => ends.ok)),
    failed: distinct(all.flatMap((ends) => ends.failed)),
  };
}

export function allStates({ ok, failed }: Ends): State[] {
  return distinct([...ok, ...failed]);
}

export function distinct(states: State[]): State[] {
  const objects = [...new Set(states)];
  if (objects.length < 2) return objects;
  const unique = [...new Map(objects.map((state) => [JSON.stringify(state), state])).values()];
  if (unique.length > MAX_STATES) refuseSize();
  return unique;
}

export function refuseSize(): never {
  refuse(
    'the command has too many steps to follow',
    'Split it into several calls, and put `cd` in a loop inside ( ).',
  );
}

export function refuseUnparsed(script: ParsedScript | undefined): never {
  refuse(
    `the command does not parse (${script?.errors?.[0]?.message ?? 'too deeply nested'})`,
    'Check its quotes and brackets.',
  );
}
