import { parseDocument } from 'yaml';
import { readSimpleYaml } from './simple-yaml.ts';
import { type Behaviour, behaviourOf } from './versions.ts';
import { asLibraryInput, isTolerated, objectionTo } from './yaml-quirks.ts';

export interface YamlFailure {
  problem: string;
  /** Counted from 0 within the source. */
  line: number;
  /** The source is past our limits; it may well be valid. */
  tooComplex?: true;
}

type YamlResult = { value: unknown } | YamlFailure;

const MAX_PUNCTUATION = 20_000;
const BARE_COLON = 'a value holds ": " without quotes around it';
const OPTIONS = {
  uniqueKeys: false,
  merge: true,
  resolveKnownTags: false,
  prettyErrors: false,
  logLevel: 'error',
} as const;
/** The library's messages for the usual mistakes, in words that need no knowledge of YAML. */
const PLAIN_WORDS: [RegExp, string][] = [
  [/^Nested mappings/, BARE_COLON],
  [/^Implicit (?:map )?keys/, 'a line is neither a "key: value" nor indented under one'],
  [/^Tabs are not/, 'a line is indented with a tab'],
  [/multiple documents/, 'a line of "..." ends it early'],
  [/at node end/, 'text follows a closing quote or bracket, or a leading "*" or "!"'],
  [/^Missing closing/, 'a quote is never closed, or its text runs on without indent'],
  [/^Alias cannot|^Unresolved alias/, 'a value starts with "*" without quotes around it'],
];

/** Creating an agent asks about one frontmatter a dozen times in a row, and the library is slow. */
let lastRead: { source: string; behaviour: Behaviour; result: YamlResult } | undefined;

/**
 * Reads YAML as Claude Code's parser does: version 1.2, with merge keys, and the last of two equal
 * keys winning.
 */
export function readYaml(source: string, behaviour: Behaviour = behaviourOf()): YamlResult {
  if (
    source.length > MAX_PUNCTUATION &&
    source.split(/[[\]{},\n*]|[-?:] /, MAX_PUNCTUATION).length === MAX_PUNCTUATION
  ) {
    return tooComplex(`it has over ${MAX_PUNCTUATION} lines and items`);
  }
  const simple = readSimpleYaml(source);
  if (simple) return 'value' in simple ? simple : { problem: BARE_COLON, line: simple.colonOnLine };
  if (lastRead?.source !== source || lastRead.behaviour !== behaviour) {
    lastRead = { source, behaviour, result: readFullYaml(source, behaviour) };
  }
  return structuredClone(lastRead.result);
}

export function readFullYaml(source: string, behaviour: Behaviour = behaviourOf()): YamlResult {
  const document = parseDocument(asLibraryInput(source), OPTIONS);
  if (document.errors.some(({ code }) => code === 'RESOURCE_EXHAUSTION')) {
    return tooComplex('it is nested too deeply');
  }
  const failure = (problem: string, offset: number): YamlFailure => ({
    problem,
    line: source.slice(0, offset).split('\n').length - 1,
  });
  const error = document.errors.find((each) => !isTolerated(each, source));
  if (error) return failure(asClause(error.message), error.pos[0]);
  try {
    const value: unknown = document.toJS();
    // Throws on an alias that holds itself, which nothing after this point could walk.
    JSON.stringify(value);
    const objection = objectionTo(document, source, behaviour);
    return objection ? failure(objection.problem, objection.offset) : { value };
  } catch (thrown) {
    const { message } = thrown as Error;
    if (/alias count|circular|call stack/i.test(message)) {
      return tooComplex('its aliases or nesting expand too far');
    }
    return failure(asClause(message), Math.max(0, source.search(/ \*/)));
  }
}

function asClause(message: string): string {
  const known = PLAIN_WORDS.find(([pattern]) => pattern.test(message));
  return known?.[1] ?? message.slice(0, 120).replace(/^./, (first) => first.toLowerCase());
}

function tooComplex(problem: string): YamlFailure {
  return { problem, line: 0, tooComplex: true };
}
