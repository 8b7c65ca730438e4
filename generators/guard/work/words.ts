// Expands words as the shell most likely will. Unlike shell/words.ts, it refuses no syntax.
import os from 'node:os';
import type { ParameterExpansionPart, ParsedScript, Word, WordPart } from 'unbash';
import { expandGlob } from '../paths/disk.ts';
import { expandBraces } from '../paths/globs.ts';
import { exactArg, unknownArg } from '../shell/args.ts';
import { variableValue } from '../shell/variables.ts';
import type { Arg, State } from '../types.ts';
import {
  combinations,
  eachLine,
  lazyArg,
  mapValue,
  possibleValues,
  someName,
  UNKNOWN_VALUE,
} from './values.ts';

/** The keys under which a test, a sum or an expansion can hold a substitution. */
const CHILD_KEYS = `parts expression operand operands left right test consequent alternate operation
  pattern replacement index offset length initialize update`.split(/\s+/);

const WHOLE_LIST = /^"?\$(?:[@*]|\{[@*]\}|\{(\w+)\[[@*]\]\})"?$/;
const WILDCARD = unknownArg('*', { values: () => ['*'] });
const ONE_CHARACTER = unknownArg('?', { values: () => ['?'] });

export interface Expansion {
  state: State;
  /** Follows the script of a substitution, and gives its output. */
  substitute: (script: ParsedScript | undefined) => Arg;
}

/** The arguments that a word becomes. */
export function likelyWords(word: Word, expansion: Expansion): Arg[] {
  const { parts, text } = word;
  const list = WHOLE_LIST.exec(text);
  if (list) return expansion.state.variables[list[1] ?? '@']?.items ?? [unknownArg(text)];
  const [only, ...others] = parts ?? [];
  if (only && others.length === 0 && /^(Simple|Parameter|Command)Expansion$/.test(only.type)) {
    return splitValue({ ...expandPart(only, expansion), source: text }, expansion.state);
  }
  let words: Arg[][] = [[]];
  for (const piece of pieceChoices(word, expansion)) {
    words = words.flatMap((pieces) => piece.map((choice) => [...pieces, ...choice])).slice(0, 256);
  }
  return words.map((pieces) => joinPieces(pieces, text, expansion.state));
}

/** The value of a word that is not split, as in an assignment. */
export function likelyValue(word: Word, expansion: Expansion): Arg {
  const pieces = word.parts?.map((part) =>
    part.type === 'Glob' ? exactArg(part.text) : expandPart(part, expansion),
  );
  const value = joinPieces(pieces ?? [exactArg(word.value)], word.text, expansion.state);
  return word.text.startsWith('~') ? mapValue(value, withHome) : value;
}

/** Text in which a value that is not known still leaves the rest readable, as for `sh -c`. */
export function likelyText(parts: readonly WordPart[], source: string, expansion: Expansion): Arg {
  const pieces = parts.map((part) => expandPart(part, expansion));
  return joinPieces(pieces, source, expansion.state);
}

/** Follows the substitutions in a piece of syntax whose own value does not matter. */
export function followSubstitutions(node: unknown, expansion: Expansion): void {
  if (typeof node !== 'object' || node === null) return;
  if (Array.isArray(node)) {
    for (const child of node) followSubstitutions(child, expansion);
    return;
  }
  const fields = node as Record<string, unknown>;
  if (fields.script) expansion.substitute(fields.script as ParsedScript);
  for (const key of CHILD_KEYS) followSubstitutions(fields[key], expansion);
}

/** For each part of the word, the pieces of each choice that braces give. */
function pieceChoices({ parts, text, value }: Word, expansion: Expansion): Arg[][][] {
  const literal = (piece: string, isFirst: boolean): Arg[] => [
    exactArg(isFirst && text.startsWith('~') ? withHome(piece) : piece),
  ];
  if (!parts) return [[literal(value, true)]];
  return parts.map((part, index) => {
    if (part.type === 'Literal') return [literal(part.value, index === 0)];
    if (part.type !== 'BraceExpansion') return [[expandPart(part, expansion)]];
    followSubstitutions(part, expansion);
    if (/^\{\w+\.\.[\w.]+\}$/.test(part.text)) return [[someName(part.text)]];
    if (/[$`]/.test(part.text)) return [[unknownArg(part.text)]];
    return expandBraces(part.text.replace(/["']/g, '')).map(globPieces);
  });
}

function expandPart(part: WordPart, expansion: Expansion): Arg {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return exactArg(part.value);
    case 'DoubleQuoted':
    case 'LocaleString':
      return likelyText(part.parts, part.text, expansion);
    case 'Glob':
      followSubstitutions(part, expansion);
      if (part.kind !== 'star') return ONE_CHARACTER;
      return part.text === '*' ? WILDCARD : { ...WILDCARD, values: () => [part.text] };
    case 'SimpleExpansion':
      return likelyVariable(part.text.slice(1), expansion.state);
    case 'ParameterExpansion':
      return expandParameter(part, expansion);
    case 'CommandExpansion':
      return mapOutput(expansion.substitute(part.script));
    case 'ProcessSubstitution':
      return { ...exactArg('/dev/fd/63'), contents: expansion.substitute(part.script) };
    default:
      followSubstitutions(part, expansion);
      return part.type === 'ArithmeticExpansion' ? someName(part.text) : unknownArg(part.text);
  }
}

function mapOutput(output: Arg): Arg {
  return output.exact ? exactArg(output.text.replace(/\n+$/, '')) : output;
}

function likelyVariable(name: string, state: State): Arg {
  const { variables } = state;
  const given = variables['@']?.items;
  if (Object.hasOwn(variables, name)) return variables[name] as Arg;
  if (/^[1-9]$/.test(name) && given) return given[Number(name) - 1] ?? exactArg('');
  if (name === '#' && given) return exactArg(String(given.length));
  if (/^([$!?#]|RANDOM|USER|UID|PPID|BASHPID|SECONDS)$/.test(name)) return someName(`$${name}`);
  if (/^(TMPDIR|TMP|TEMP)$/.test(name)) return exactArg(os.tmpdir());
  return variableValue(name === 'BASH_SOURCE' ? '0' : name, state);
}

function expandParameter(part: ParameterExpansionPart, expansion: Expansion): Arg {
  const { parameter, operation, prefix, index, text } = part;
  const value = likelyVariable(parameter, expansion.state);
  const isPlain = !prefix && (!index || parameter === 'BASH_SOURCE');
  if (isPlain && !operation) return value;
  if (isPlain && operation?.type === 'Default' && !operation.operator.endsWith('+')) {
    const fallback = likelyValue(operation.operand, expansion);
    const isSetHere = Object.hasOwn(expansion.state.variables, parameter);
    const isEmpty = value.exact ? value.text === '' : !isSetHere && !value.values;
    return isEmpty && !operation.operator.endsWith('?') ? fallback : value;
  }
  followSubstitutions(part, expansion);
  if (prefix === '#') return someName(text);
  const change = isPlain ? textChange(part) : undefined;
  return change ? mapValue(value, change) : unknownArg(text);
}

/** What `${f%.js}`, `${f##*.}` or `${f/old/new}` does to a value, if its pattern is plain. */
function textChange({ operation }: ParameterExpansionPart): ((text: string) => string) | undefined {
  if (operation?.type !== 'Remove' && operation?.type !== 'Replace') return undefined;
  const words =
    operation.type === 'Remove' ? [operation.operand] : [operation.pattern, operation.replacement];
  if (words.some((word) => /[$`[]/.test(word.text))) return undefined;
  const [pattern = '', replacement = ''] = words.map((word) => word.value);
  const longest = wildcardPattern(pattern);
  const forms: Record<string, [RegExp, string]> = {
    '#': [new RegExp(`^${longest.replaceAll('.*', '.*?')}`), ''],
    '##': [new RegExp(`^${longest}`), ''],
    '%': [new RegExp(`^(.*)${longest}$`), '$1'],
    '%%': [new RegExp(`${longest}$`), ''],
    '/': [new RegExp(longest), replacement],
    '//': [new RegExp(longest, 'g'), replacement],
  };
  const form = forms[operation.operator];
  return form && ((text) => text.replace(...form));
}

/** A regular expression for a pattern in which `*` and `?` also match a slash. */
export function wildcardPattern(pattern: string): string {
  return pattern
    .replace(/[.+^$(){}|\\]/g, '\\$&')
    .replace(/\[[^\]]+\]|\?/g, '.')
    .replace(/[[\]]/g, '\\$&')
    .replace(/\*+/g, '.*');
}

/** Outside quotes, a value is split at blanks and its globs are expanded. */
function splitValue(value: Arg, state: State): Arg[] {
  if (!value.exact) return [{ ...eachLine(value), several: true }];
  const words = value.text.split(/\s+/).filter(Boolean);
  return words.map((word) => joinPieces(globPieces(word), value.source, state));
}

function globPieces(text: string): Arg[] {
  return text.split(/(\*)/).map((piece) => (piece === '*' ? WILDCARD : exactArg(piece)));
}

function joinPieces(allPieces: Arg[], source: string, { folder }: State): Arg {
  const pieces = allPieces.filter((piece) => !piece.exact || piece.text !== '');
  const isGlob = pieces.some((piece) => piece.source === '*' || piece === ONE_CHARACTER);
  const [first = exactArg('')] = pieces;
  if (pieces.length <= 1 && !isGlob) return { ...first, source };
  const firstUnknown = pieces.findIndex((piece) => !piece.exact);
  const known = pieces.slice(0, firstUnknown < 0 ? undefined : firstUnknown + 1);
  const text = known.map((piece) => piece.text).join('');
  if (firstUnknown < 0) return exactArg(text, source);

  const joined = lazyArg(source, () => {
    const choices = pieces.map(possibleValues);
    // After a known start, as in `logs/$name`, a value is taken for any one name.
    if (!choices[0]) return undefined;
    const texts = combinations(choices.map((values) => values ?? ['*']));
    const expands = isGlob || choices.includes(undefined);
    if (!expands || folder === undefined) return texts;
    return texts?.flatMap((glob) => expandGlob(glob, folder));
  });
  const script = pieces.map(asScript).join('');
  return { ...joined, text, script, several: isGlob, downloaded: first.downloaded };
}

function asScript(piece: Arg): string {
  if (piece.exact) return piece.text;
  return piece.script ?? (/^[*?]$/.test(piece.source) ? piece.source : UNKNOWN_VALUE);
}

function withHome(text: string): string {
  // `~name` is another user's home.
  return text.replace(/^~([\w.-]*)/, (_, user) => os.homedir() + (user && `/../${user}`));
}
