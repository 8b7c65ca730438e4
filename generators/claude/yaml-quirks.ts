// Where Claude Code's YAML parser differs from the yaml library, as the differential test found.
import { type Document, isAlias, type Node, Scalar, visit, type YAMLError } from 'yaml';
import type { Behaviour } from './versions.ts';

interface Objection {
  problem: string;
  offset: number;
}

const TAB_ONLY_LINE = /^\t[ \t]*(?:#.*)?$/gm;
const TAB_ON_NEXT_LINE = /^[ \t]*(?:#.*)?\s*\n\t[ \t]*(?:#.*)?$/m;
const AFTER_COMMA = /,[ \t]*(?:#.*)?\r?\n[\]}]/;
const HALF_A_CHARACTER = /[\ud800-\udfff]/u;

/** The source with what only Claude Code accepts taken out. Every offset stays the same. */
export function asLibraryInput(source: string): string {
  return source.replace(/\r(?!\n)/g, '\n').replace(TAB_ONLY_LINE, (line) => `#${line.slice(1)}`);
}

/** The library takes an escaped quote at the very end of the source for the closing one. */
function hasOpenQuote(text: string): boolean {
  return text[0] === '"'
    ? !text.replace(/\\./gs, '').slice(1).includes('"')
    : text.split("'").length % 2 === 0;
}

export function isTolerated({ code, pos }: YAMLError, source: string): boolean {
  return code === 'KEY_OVER_1024_CHARS' || (code === 'BAD_SCALAR_START' && source[pos[0]] === ',');
}

/** Whether versions of Claude Code may read this source differently. */
export function dependsOnVersion(source: string): boolean {
  return AFTER_COMMA.test(source);
}

/** What Claude Code rejects in a document that the library accepts. */
export function objectionTo(
  document: Document,
  source: string,
  behaviour: Behaviour,
): Objection | undefined {
  const nul = source.indexOf('\0');
  if (nul >= 0) return { problem: 'it holds a NUL character', offset: nul };
  let objection: Objection | undefined;
  visit(document, {
    Pair(_, { key }) {
      objection ??= objectionToKey(key, source);
    },
    Node(_, node) {
      objection ??= objectionToNode(node, source, behaviour);
    },
  });
  return objection;
}

function objectionToKey(key: unknown, source: string): Objection | undefined {
  const isEmpty = key instanceof Scalar && key.source === '' && key.type === 'PLAIN';
  const offset = isEmpty ? key.range?.[0] : undefined;
  if (offset === undefined) return undefined;
  const fromItsLine = source.slice(source.lastIndexOf('\n', offset));
  if (!/(?:^|\n) +:/.test(fromItsLine)) return undefined;
  return { problem: 'a line of a value starts with ":"', offset };
}

function objectionToNode(node: Node, source: string, behaviour: Behaviour): Objection | undefined {
  const [offset = 0, end = 0] = node.range ?? [];
  const text = source.slice(offset, end);
  const isScalar = node instanceof Scalar;
  // It ends with a quote, a bracket or an alias's name, so no later line can belong to it.
  const isClosed = isScalar ? node.type?.startsWith('QUOTE') : isAlias(node) || node.flow;
  if (isClosed && TAB_ON_NEXT_LINE.exec(source.slice(end, end + 200))?.index === 0) {
    return { problem: 'a line starts with a tab', offset: source.indexOf('\n\t', end) + 1 };
  }
  if (isScalar) {
    if (isClosed && hasOpenQuote(text)) return { problem: 'a quote is never closed', offset };
    if (typeof node.value === 'string' && HALF_A_CHARACTER.test(node.value)) {
      return { problem: 'an escape stands for half a character', offset };
    }
  } else if (isClosed && !behaviour.readsBracketAfterComma && AFTER_COMMA.test(text)) {
    return { problem: 'an unindented closing bracket follows a comma', offset: end - 1 };
  }
  return undefined;
}
