import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { ParsedScript, Word, WordPart } from 'unbash';
import { isFolder } from '../project.ts';
import { quoted, refuse } from '../refusal.ts';
import type { Arg, State } from '../types.ts';
import { exactArg, isNumber, isWord, unknownArg } from './args.ts';
import { variableValue } from './variables.ts';

const MAX_BRACE_WORDS = 256;
const WILDCARD = unknownArg('*', { several: true });
/** Expansions that run nothing and set nothing. */
const HARMLESS_EXPANSIONS = [
  // Trimming, a default and an alternative.
  /^\$\{\w+(##?|%%?|:?[-+])([\w*./:, -]*|<[\w ]+>|\$\w+(\/[\w./-]*)?)\}$/,
  // Replacing, slicing and the length.
  /^\$\{\w+\/\/?[\w*. -]+(\/[\w./ -]*)?\}$/,
  /^\$\{\w+(:\d+){1,2}\}$/,
  /^\$\{#\w+\}$/,
  // The exit code of one step of a pipe.
  /^\$\{(PIPESTATUS|pipestatus)\[\d\]\}$/,
];
const SPELL_IT_OUT = 'Write the values out, and put text that is meant literally in single quotes.';

export interface Expander {
  state: State;
  /** Judges the script of a substitution, and tells what is known of its output. */
  substitute: (script: ParsedScript | undefined) => Arg;
  /** The whole command line. Absent inside a substitution. */
  source?: string;
}

/** The arguments that a word becomes. Only what bash and zsh read in the same way is accepted. */
export function expandWord(word: Word, expander: Expander): Arg[] {
  const parts = word.parts ?? [
    { type: 'Literal', text: word.text, value: word.value, pos: word.pos, end: word.end },
  ];

  if (shellsDisagree(parts) || /^~[^/]/.test(word.text)) refuseSyntax(word.text);
  let words: Arg[][] = [[]];
  for (const [index, part] of parts.entries()) {
    // zsh expands `~` and `=` even after an empty string.
    const afterNothing =
      index > 0 && /^[~=]/.test(part.text) && words[0]?.every((piece) => isWord(piece, ''));
    if (afterNothing) refuseSyntax(word.text);
    const choices =
      part.type === 'BraceExpansion'
        ? braceChoices(part.text)
        : [piecesOf(part, parts[index + 1], false, expander)];
    if (words.length * choices.length > MAX_BRACE_WORDS) {
      refuse('the braces give too many words', SPELL_IT_OUT);
    }
    if (choices.length === 1) for (const pieces of words) pieces.push(...choices.flat());
    else words = words.flatMap((pieces) => choices.map((choice) => [...pieces, ...choice]));
  }
  const args = words.map((pieces) => joinPieces(pieces, word.text, expander.state));
  const startsAtHome = word.text.startsWith('~');
  const bracesGiveOddStart = args.some((arg) => arg.exact && /^$|^[~=]/.test(arg.text));
  if (args.length > 1 && bracesGiveOddStart && !startsAtHome) refuseSyntax(word.text);
  if (startsAtHome) {
    return args.map((arg) => ({
      ...arg,
      text: arg.text.replace(/^~/, () => os.homedir()),
      plain: false,
    }));
  }
  // zsh turns `=name` into the path of that program.
  return /^=[^=]/.test(word.text) ? args.map(() => unknownArg(word.text, { several: true })) : args;
}

/**
 * True for what the parser calls plain text but a shell may not: `{a},b}`, `{a..z}`, `[{a,b}]`, a
 * final backslash.
 */
function shellsDisagree(parts: readonly WordPart[]): boolean {
  const text = parts
    .map((part) => (part.type === 'Literal' ? part.text.replace(/\\./gs, '_') : '_'))
    .join('');
  if (/\[[^[]+\]|\\/.test(text)) return true;
  if (!text.includes('{')) return false;
  const enclosed = text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1);
  const expands = parts.some((part) => part.type === 'BraceExpansion');
  return expands || enclosed.includes(',') || /\{[^{}.]*\.\.[^{}]*\}/.test(text);
}

function piecesOf(
  part: WordPart,
  next: WordPart | undefined,
  inQuotes: boolean,
  expander: Expander,
): Arg[] {
  switch (part.type) {
    case 'Literal':
      // zsh expands `$=x`, `$~x`, `$^x`, `$+x` and accented names. The rest would mean that the
      // parser missed an expansion.
      if (/`|\$[\w=~^+({[\x80-\uffff]/.test(part.text.replace(/\\./gs, ' '))) {
        refuseSyntax(part.text);
      }
      return [exactArg(part.value)];
    case 'SingleQuoted':
      return [exactArg(part.value)];
    case 'AnsiCQuoted':
      if (!/^\$'([^\\]|\\[tnr\\])*'$/.test(part.text)) refuseSyntax(part.text);
      return [exactArg(part.value)];
    case 'DoubleQuoted':
      return part.parts.flatMap((inner, index) =>
        piecesOf(inner, part.parts[index + 1], true, expander),
      );
    case 'Glob':
      if (!/^([*?]+|\[[\w!^.,+-]+\])$/.test(part.text)) refuseSyntax(part.text);
      return [WILDCARD];
    case 'SimpleExpansion':
    case 'ParameterExpansion': {
      const name = /^\$(\w+|[?$])$|^\$\{(\w+)\}$/.exec(part.text)?.slice(1).join('');
      const follows = part.type === 'SimpleExpansion' ? (next?.text ?? '') : '';
      // To zsh, `$x[...]` is a subscript, which can run commands, `$x:t` changes the value, and an
      // accented letter goes on with the name.
      // To bash, `$x{a,b}` is `$xa $xb`.
      if (follows.startsWith('[') || (follows && next?.type === 'BraceExpansion')) {
        refuseSyntax(part.text + follows);
      }
      if (!name && !HARMLESS_EXPANSIONS.some((form) => form.test(part.text))) {
        refuseSyntax(part.text);
      }
      const isUnchanged = name && !/^(:[a-z&]|[\x80-\uffff])/i.test(follows);
      const value = isUnchanged ? variableValue(name, expander.state) : unknownArg(part.text);
      return [inQuotes ? value : afterSplitting(value)];
    }
    case 'CommandExpansion': {
      if (!part.text.startsWith('$(')) {
        refuse('backticks run a command', "Use $(...), or 'single quotes' for text.");
      }
      const output = expander.substitute(part.script);
      return [inQuotes ? output : afterSplitting(output)];
    }
    case 'ArithmeticExpansion':
      return [arithmeticValue(part.text, expander.state)];
    case 'ProcessSubstitution':
      if (part.operator !== '<') refuseSyntax(part.text);
      expander.substitute(part.script);
      return [unknownArg(part.text, { text: '/dev/fd/' })];
    default:
      return refuseSyntax(part.text);
  }
}

/** The shell evaluates a variable's value as an expression too, so each must be a number. */
function arithmeticValue(text: string, state: State): Arg {
  const [, expression = ''] = /^\$\(\(([\w$ ()*/%+-]+)\)\)$/.exec(text) ?? [];
  const withoutNames = expression.replace(/(?<![\w$])\$?([a-z]\w*)\b(?! *\()/gi, (all, name) =>
    isNumber(variableValue(name, state)) ? '1' : all,
  );
  // `++` and `--` would set a variable.
  if (!/^[\d ()*/%+-]+$/.test(withoutNames) || /[-+] *[-+]/.test(expression)) refuseSyntax(text);
  return unknownArg(text, { numeric: true });
}

/** Judges the expansions in text that is read as if it stood in double quotes. */
export function checkQuotedParts(parts: readonly WordPart[], expander: Expander): void {
  for (const [index, part] of parts.entries()) piecesOf(part, parts[index + 1], true, expander);
}

/** Outside quotes a value is split at spaces, and any of the words may be an option. */
function afterSplitting(value: Arg): Arg {
  if (value.exact && /^[^\s*?[(]+$/.test(value.text)) return value;
  if (value.likely && !/[\s*?[(]/.test(value.likely)) return { ...value, several: true };
  if (value.plain || value.numeric) return { ...value, exact: false, several: true };
  return unknownArg(value.source, { several: true, listing: value.listing });
}

/** `*.ts` is as safe as `./*.ts`, unless a file here has a name like `--output=x.ts`. */
function startOfGlob({ folder }: State): string {
  const known = folder !== undefined && isFolder(folder);
  return known && !fs.readdirSync(folder).some((name) => /^[-@]/.test(name)) ? './' : '';
}

/** A loop's variable may go unquoted if no name that its glob can match would split. */
export function asLoopItem(item: Arg, { folder }: State): Arg {
  const [, start] = /^((?:\w[\w.-]*\/|\.\/)*)(?:\w[\w.-]*)?\*[\w.-]*\/?$/.exec(item.source) ?? [];
  if (start === undefined || folder === undefined || item.text === '') return item;
  const searched = path.join(folder, start);
  const isPlain = isFolder(searched) && !/[\s*?[(]/.test(fs.readdirSync(searched).join('/'));
  return isPlain ? { ...item, plain: true } : item;
}

function braceChoices(text: string): Arg[][] {
  const [first, last] = /^\{([1-9]\d?|0)\.\.([1-9]\d?)\}$/.exec(text)?.slice(1).map(Number) ?? [];
  if (first !== undefined && last !== undefined && first < last) {
    return Array.from({ length: last - first + 1 }, (_, index) => [
      exactArg(String(first + index)),
    ]);
  }
  if (!/^\{[\w./*@+=:-]*(,[\w./*@+=:-]*)+\}$/.test(text)) refuseSyntax(text);
  const choices = text.slice(1, -1).split(',');
  return choices.map((choice) =>
    choice.split(/(\*)/).map((bit) => (bit === '*' ? WILDCARD : exactArg(bit))),
  );
}

function joinPieces(allPieces: Arg[], source: string, state: State): Arg {
  const pieces = allPieces.filter((piece) => !isWord(piece, ''));
  if (pieces.some((piece) => piece.likely)) return joinLikelyPath(pieces, source);
  const firstUnknown = pieces.findIndex((piece) => !piece.exact);
  const start = pieces
    .slice(0, firstUnknown < 0 ? undefined : firstUnknown + 1)
    .map((piece) => piece.text);
  if (firstUnknown < 0) return exactArg(start.join(''), source);
  const [only] = pieces;
  if (pieces.length === 1 && (only?.numeric || only?.listing)) return { ...only, source };
  const splits = pieces.some((piece) => piece.several && !piece.plain && piece !== WILDCARD);
  if (splits) return unknownArg(source, { several: true });
  const text = start.join('') || (pieces[firstUnknown] === WILDCARD ? startOfGlob(state) : '');
  // An unknown piece may be empty, so the word is plain only if any piece could safely come first.
  const plain = pieces.every((piece) => piece.plain);
  const several = pieces.includes(WILDCARD) || pieces.every((piece) => piece.several);
  return unknownArg(source, { text, plain, several });
}

/**
 * `$(git rev-parse --show-toplevel)` is empty if it fails, so what follows it must be safe as a
 * word of its own.
 */
function joinLikelyPath(pieces: Arg[], source: string): Arg {
  const [first, ...rest] = pieces;
  const several = pieces.some((piece) => piece.several);
  const below = rest.map((piece) => piece.text).join('');
  const isPath =
    first?.likely && rest.every((piece) => piece.exact) && /^($|\/(?!dev))/.test(below);
  return unknownArg(
    source,
    isPath ? { text: '/.', likely: first.likely + below, several } : { several },
  );
}

function refuseSyntax(text: string): never {
  refuse(`the guard cannot tell what ${quoted(text)} expands to`, SPELL_IT_OUT);
}
