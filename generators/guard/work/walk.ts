// Follows a script as it will most likely run. Unlike shell/walk.ts, it accepts all syntax: it
// looks for accidents, and need not prove that there are none.
import type { Case, For, ParsedScript, Pipeline, Redirection, Select, While } from 'unbash';
import { parse } from 'unbash';
import { exactArg, unknownArg } from '../shell/args.ts';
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
} from '../shell/flow.ts';
import type { Arg, Ends, State } from '../types.ts';
import { assign, changeShell, compare, setVariable, withArguments } from './builtins.ts';
import { fileContents, joinWords, likelyOutput, type WrittenFiles } from './outputs.ts';
import type { Run } from './types.ts';
import { eitherValue, someName } from './values.ts';
import {
  type Expansion,
  followSubstitutions,
  likelyText,
  likelyValue,
  likelyWords,
  wildcardPattern,
} from './words.ts';

const MAX_STEPS = 20_000;
/** More states than this are merged into one for each folder. */
const MAX_STATES = 8;
/** A loop over more words than this is followed once, for any of them. */
const MAX_ROUNDS = 8;

/** Who is told what a script does. Each function may throw a Refusal. */
export interface Observer {
  onRun: (run: Run) => void;
  onRedirect: (file: Arg, folder: string | undefined, output: Arg) => void;
  /** Gives the scripts that this text may be. */
  readCode: (code: Arg) => string[];
  written: WrittenFiles;
  /** Whether a folder is there, or an earlier step makes it. */
  hasFolder: (folder: string) => boolean;
  /** The script is a file of the project, of which only the branches that can run matter. */
  isFile: boolean;
}

interface Walk extends Flow {
  observer: Observer;
  steps: number;
  latest: State;
  stdin: Arg | undefined;
  /** What has been printed since the pipe or substitution began. */
  printed: Arg[];
  /** A function is taken out while it runs, so that recursion ends. */
  functions: Map<string, Node>;
}

export function followScript(source: string, state: State, observer: Observer, stdin?: Arg): void {
  const walk: Walk = {
    observer,
    steps: 0,
    latest: state,
    stdin,
    printed: [],
    functions: new Map(),
    runNode: (node, from) => followNode(node, from, walk),
    runStatement: ({ command, background }, states) => {
      const ends = runFrom(fewStates(states), command, walk);
      return background ? eitherWay(...states) : ends;
    },
    runUnreached: (node) => {
      if (!observer.isFile) followNode(node, walk.latest, walk);
    },
  };
  followParsed(parse(source), state, walk);
}

function followParsed(script: ParsedScript | undefined, state: State, walk: Walk): Ends {
  if (!script || (script.errors?.length && !walk.observer.isFile)) refuseUnparsed(script);
  return runList(script, [state], walk);
}

function followNode(node: Node, state: State, walk: Walk): Ends {
  if (++walk.steps > MAX_STEPS) refuseSize();
  walk.latest = state;
  switch (node.type) {
    case 'Command': {
      const expansion = expansionFor(state, walk);
      const prefix = node.prefix.filter((part) => part.type === 'Assignment');
      const words = [node.name ?? [], node.args].flat();
      const args = words.flatMap((word) => {
        if (word.type === 'Word') return likelyWords(word, expansion);
        const { variables } = assign([word], expansion);
        return { ...exactArg(`${word.name}=`, word.text), contents: variables[word.name] };
      });
      const assigned = assign(prefix, expansion);
      return withRedirects(node.redirects, state, walk, () =>
        args.length === 0 ? eitherWay(assigned) : followCall(args, state, assigned, walk),
      );
    }
    case 'AndOr':
      return runAndOr(node, state, walk);
    case 'If':
      return runIf(node, state, walk);
    case 'Pipeline':
      return followPipe(node, state, walk);
    case 'Subshell':
      runList(node.body, [state], walk);
      return eitherWay(state);
    case 'BraceGroup':
      return runList(node.body, [state], walk);
    case 'Redirected':
      return withRedirects(node.redirects, state, walk, () =>
        followNode(node.command, state, walk),
      );
    case 'For':
    case 'Select':
    case 'While':
      return followLoop(node, state, walk);
    case 'ArithmeticFor':
      followSubstitutions(node, expansionFor(state, walk));
      return eitherWay(state, ...allStates(runList(node.body, [withCounter(node, state)], walk)));
    case 'Case':
      return followCase(node, state, walk);
    case 'Function':
      if (node.body.type !== 'CompoundList') walk.functions.set(node.name.value, node.body);
      return eitherWay(state);
    case 'Coproc':
      if (node.body.type !== 'CompoundList') followNode(node.body, state, walk);
      return eitherWay(state);
    case 'TestCommand':
    case 'ArithmeticCommand': {
      const expansion = expansionFor(state, walk);
      const test = node.expression;
      if (test?.type !== 'TestBinary') {
        followSubstitutions(test, expansion);
        return eitherWay(state);
      }
      const [left, right] = [test.left, test.right].map((word) => likelyValue(word, expansion));
      return compare([left as Arg, exactArg(test.operator), right as Arg], state);
    }
  }
}

/** `assigned` is the state with the command's own `NAME=value` prefixes. */
function followCall(words: Arg[], state: State, assigned: State, walk: Walk): Ends {
  const { observer, functions, stdin } = walk;
  const name = words[0]?.exact ? words[0].text : '';
  const args = words.slice(1);
  const body = functions.get(name);
  if (body) {
    functions.delete(name);
    const ends = allStates(followNode(body, withArguments(assigned, args), walk));
    functions.set(name, body);
    const given = state.variables['@'] ?? unknownArg('$@');
    return eitherWay(state, ...ends.map((end) => setVariable(end, '@', given)));
  }
  const { folder, variables } = assigned;
  const run = { words, settings: [], folder, wrapped: false, stdin, variables };
  observer.onRun(run);
  if (name === 'eval' || name === 'trap') {
    const code = joinWords(name === 'eval' ? args : args.slice(0, 1));
    const ends = observer.readCode(code).map((text) => followParsed(parse(text), state, walk));
    return name === 'eval' && ends.length > 0 ? mergeEnds(ends) : eitherWay(state);
  }
  const ends = changeShell(name, run, state, observer);
  if (!ends) walk.printed.push(likelyOutput(run, observer.written));
  return ends ?? eitherWay(state);
}

function followPipe({ commands, prefixes }: Pipeline, state: State, walk: Walk): Ends {
  const outer = walk.stdin;
  let ends = eitherWay(state);
  for (const step of commands) {
    walk.stdin = capture(walk, () => {
      ends = followNode(step, state, walk);
    });
  }
  if (walk.stdin) walk.printed.push(walk.stdin);
  walk.stdin = outer;
  // `time cd x` moves the shell, and a step of a real pipe does not.
  const isAlone = commands.length === 1 && prefixes.every(({ type }) => type === 'Time');
  return isAlone ? ends : eitherWay(state);
}

function withRedirects(
  redirects: readonly Redirection[],
  state: State,
  walk: Walk,
  follow: () => Ends,
): Ends {
  if (redirects.length === 0) return follow();
  const { observer, stdin: outer } = walk;
  const expansion = expansionFor(state, walk);
  const files: Arg[] = [];
  let stdin = outer;
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') {
      const { text, parts } = redirect.body;
      const expands = parts && !redirect.delimiter?.quoted;
      stdin = expands ? likelyText(parts, 'the here-document', expansion) : exactArg(text);
    } else if (redirect.target) {
      const { operator } = redirect;
      const target = eitherValue(likelyWords(redirect.target, expansion));
      const isDescriptor = operator.endsWith('&') && /^(\d+-?|-|\$.*)$/.test(redirect.target.text);
      if (operator === '<<<') stdin = likelyValue(redirect.target, expansion);
      else if (operator === '<') stdin = fileContents(target, state.folder, observer.written);
      else if (!isDescriptor) files.push(target);
    }
  }
  walk.stdin = stdin;
  let ends = eitherWay(state);
  const output = capture(walk, () => {
    ends = follow();
  });
  walk.stdin = outer;
  for (const file of files) observer.onRedirect(file, state.folder, output);
  walk.printed.push(output);
  return ends;
}

/** One round shows what a loop does, and a second what it does after a `cd` in the first. */
function followLoop(node: For | Select | While, state: State, walk: Walk): Ends {
  const items = node.type === 'While' ? [] : loopItems(node, state, walk);
  const round = (from: State[]): State[] => {
    const entering =
      node.type === 'While'
        ? allStates(runList(node.clause, from, walk))
        : from.flatMap((start) => items.map((item) => setVariable(start, node.name.text, item)));
    return fewStates(entering.flatMap((start) => allStates(runList(node.body, [start], walk))));
  };
  const first = round([state]);
  const moved = first.filter(({ folder }) => folder !== state.folder);
  // A loop that goes into each folder and out again never comes back from where it failed to go.
  const second = moved.length === first.length ? round(moved) : [];
  return eitherWay(...fewStates([state, ...first, ...second]));
}

function loopItems({ wordlist }: For | Select, state: State, walk: Walk): Arg[] {
  const expansion = expansionFor(state, walk);
  const words = wordlist?.flatMap((word) => likelyWords(word, expansion));
  const items = words ?? state.variables['@']?.items ?? [unknownArg('$@')];
  return items.length > MAX_ROUNDS ? [eitherValue(items)] : items;
}

function withCounter(node: Extract<Node, { type: 'ArithmeticFor' }>, state: State): State {
  const start = node.initialize;
  const counter = start?.type === 'ArithmeticBinary' ? start.left : undefined;
  if (counter?.type !== 'ArithmeticWord') return state;
  return setVariable(state, counter.value, someName(counter.value));
}

/** A script that takes `test` or `deploy` is judged by the branch that its argument picks. */
function followCase({ word, items }: Case, state: State, walk: Walk): Ends {
  const expansion = expansionFor(state, walk);
  const value = likelyValue(word, expansion);
  const branches = [eitherWay(state)];
  for (const { pattern, body, terminator } of items) {
    const choices = pattern.map((choice) => likelyValue(choice, expansion));
    const isKnown = walk.observer.isFile && [value, ...choices].every((arg) => arg.exact);
    const matches = ({ text }: Arg): boolean =>
      new RegExp(`^${wildcardPattern(text)}$`, 's').test(value.text);
    if (isKnown && !choices.some(matches)) continue;
    const ends = runList(body, [state], walk);
    if (isKnown && branches.length === 1 && (terminator ?? ';;') === ';;') return ends;
    branches.push(ends);
  }
  return mergeEnds(branches);
}

function expansionFor(state: State, walk: Walk): Expansion {
  const substitute = (script: ParsedScript | undefined): Arg =>
    capture(walk, () => followParsed(script, state, walk));
  return { state, substitute };
}

/** What these steps print. */
function capture(walk: Walk, follow: () => void): Arg {
  const outer = walk.printed;
  walk.printed = [];
  follow();
  const output = eitherValue(walk.printed);
  walk.printed = outer;
  return output;
}

/** Each `if` can double the states. Merged, a variable has the value of any of them. */
function fewStates(all: State[]): State[] {
  if (all.length <= MAX_STATES) return distinct(all);
  const folders = [...new Set(all.map(({ folder }) => folder))];
  return folders.map((folder) => {
    const states = all.filter((state) => state.folder === folder);
    const names = new Set(states.flatMap(({ variables }) => Object.keys(variables)));
    const merged = [...names].map((name) => {
      const values = states.flatMap(({ variables }) => variables[name] ?? []);
      return [name, eitherValue(values)];
    });
    return { folder, variables: Object.fromEntries(merged) };
  });
}
