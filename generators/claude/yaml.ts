import { parseDocument } from 'yaml';
import { readSimpleYaml } from './simple-yaml.ts';

export interface YamlFailure {
  problem: string;
  /** Counted from 0 within the source. */
  line: number;
  /** The source is past our limits; it may well be valid. */
  tooComplex?: true;
}

export type YamlResult = { value: unknown } | YamlFailure;

const MAX_PUNCTUATION = 20_000;
const BARE_COLON = 'a value holds ": " without quotes around it';

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads YAML as Claude Code's parser does: version 1.2, with merge keys, and the last of two equal keys winning. */
export function readYaml(source: string): YamlResult {
  const simple = readSimpleYaml(source);
  if (!simple) return readFullYaml(source);
  return 'value' in simple ? simple : { problem: BARE_COLON, line: simple.colonOnLine };
}

export function readFullYaml(source: string): YamlResult {
  if (source.length > MAX_PUNCTUATION && source.split(/[[{,\n*]|[-?:] /, MAX_PUNCTUATION).length === MAX_PUNCTUATION) {
    return tooComplex(`it has over ${MAX_PUNCTUATION} lines and items`);
  }
  const document = parseDocument(source, { uniqueKeys: false, merge: true, prettyErrors: false, logLevel: 'error' });
  if (document.errors.some(({ code }) => code === 'RESOURCE_EXHAUSTION')) return tooComplex('it is nested too deeply');
  const [error] = document.errors;
  if (error) {
    const problem = error.code === 'BLOCK_AS_IMPLICIT_KEY' ? BARE_COLON : error.message.slice(0, 120);
    return { problem, line: source.slice(0, error.pos[0]).split('\n').length - 1 };
  }
  try {
    const value: unknown = document.toJS();
    // Throws on an alias that holds itself, which nothing after this point could walk.
    JSON.stringify(value);
    return { value };
  } catch (thrown) {
    const { message } = thrown as Error;
    if (/alias count|circular|call stack/i.test(message)) return tooComplex('its aliases or nesting expand too far');
    return {
      problem: message.slice(0, 120),
      line: Math.max(
        0,
        source.split('\n').findIndex((line) => /\s\*/.test(line)),
      ),
    };
  }
}

function tooComplex(problem: string): YamlFailure {
  return { problem, line: 0, tooComplex: true };
}
