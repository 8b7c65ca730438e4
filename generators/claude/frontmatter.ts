import { mapAt } from '../shared/values.ts';
import type { Behaviour } from './versions.ts';
import { readYaml, type YamlFailure } from './yaml.ts';

export type Fields = Record<string, unknown>;

export interface FrontmatterSplit {
  frontmatter: string;
  body: string;
  /** Where the frontmatter starts and ends in the text. */
  start: number;
  end: number;
}

interface ParsedFrontmatter {
  /** Undefined if even the retry failed. */
  fields?: Fields;
  /** Why the frontmatter is not YAML as it is written. */
  failure?: YamlFailure;
}

const ONE_LINE_FIELD = /^([A-Za-z_-]+):\s+(\S.*)$/;
const NEEDS_QUOTES = /: |[{}[\]*&#!|>%@`]/;
const COMMENTED = /^("(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|\[.*\])[ \t]+(?:#|$)/;
const UNSAFE_WITH_CRLF = /[ \t]#|^[#&!|>"']|^\[(?!.*\]\s*$)|^\*[\w-]|^\{[^}]*(?:\}+\s*)?$/;

/**
 * Splits where Claude Code does: the frontmatter ends at the next `---`, even in the middle of a
 * line.
 */
export function splitFrontmatter(text: string): FrontmatterSplit | undefined {
  const start = /^\uFEFF?---\s*\n/.exec(text)?.[0].length;
  const end = start === undefined ? -1 : text.indexOf('---', start);
  if (start === undefined || end < 0) return undefined;
  return { frontmatter: text.slice(start, end), body: text.slice(end + 3).trimStart(), start, end };
}

/**
 * Claude Code gives invalid YAML a second chance, with quotes put around the values that look
 * risky.
 */
export function readFrontmatter(source: string, behaviour: Behaviour): ParsedFrontmatter {
  const first = readYaml(source, behaviour);
  if ('value' in first) return { fields: mapAt(first.value) };
  if (first.tooComplex) return { failure: first };
  let fields = retry(source.split('\n'), behaviour);
  if (behaviour.quotesCrlfLines && source.includes('\r\n')) {
    fields ??= retryWithoutCr(source, behaviour);
  }
  return { fields, failure: first };
}

function retry(lines: string[], behaviour: Behaviour): Fields | undefined {
  const source = lines.map((line) => quoted(line, behaviour)).join('\n');
  const result = readYaml(
    source.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length)),
    behaviour,
  );
  return 'value' in result ? mapAt(result.value) : undefined;
}

function retryWithoutCr(source: string, behaviour: Behaviour): Fields | undefined {
  const lines = source.split(/\r?\n/);
  const givesUp = lines.some((line) => UNSAFE_WITH_CRLF.test(valueToQuote(line, behaviour) ?? ''));
  return givesUp ? undefined : retry(lines, behaviour);
}

function quoted(line: string, behaviour: Behaviour): string {
  const value = valueToQuote(line, behaviour);
  if (value === undefined) return line;
  const key = line.slice(0, line.indexOf(':'));
  return `${key}: "${value.replace(/["\\]/g, '\\$&')}"`;
}

function valueToQuote(line: string, behaviour: Behaviour): string | undefined {
  const value = ONE_LINE_FIELD.exec(line)?.[2];
  if (value === undefined || !NEEDS_QUOTES.test(value)) return undefined;
  const bare = (behaviour.sparesCommentedValues && COMMENTED.exec(value)?.[1]) || value;
  const isQuoted = /^["']/.test(bare) && bare.at(-1) === bare[0];
  return isQuoted || isFlowList(bare) ? undefined : value;
}

function isFlowList(value: string): boolean {
  if (!value.startsWith('[') || !value.endsWith(']')) return false;
  const result = readYaml(value);
  return 'value' in result && Array.isArray(result.value);
}
