import { splitFrontmatter } from '../claude/frontmatter.ts';

/**
 * A top-level key, some text at or after that key, or an offset. A line is worked out on demand.
 */
export interface Locator {
  key?: string;
  text?: string;
  offset?: number;
}

interface Position {
  line: number;
  column: number;
  source?: string;
}

const WORD_CHARACTER = /[\w-]/;

export function locate(text: string, locator: Locator | undefined): Position {
  if (!locator) return { line: 1, column: 1 };
  const { key, text: word } = locator;
  let offset = locator.offset ?? (key === undefined ? 0 : keyOffset(text, key));
  if (word) offset = wordOffset(text, word, offset) ?? offset;
  const lines = text.slice(0, offset).split('\n');
  const column = (lines.at(-1)?.length ?? 0) + 1;
  const end = text.indexOf('\n', offset);
  return {
    line: lines.length,
    column,
    source: text.slice(offset - column + 1, end < 0 ? undefined : end).trimEnd(),
  };
}

/** Where a key is written last, since that is the one that counts. */
export function keyOffset(text: string, key: string): number {
  const end = splitFrontmatter(text)?.end ?? text.length;
  const plain = text.lastIndexOf(`\n${key}:`, end);
  return plain >= 0 ? plain + 1 : (wordOffset(text.slice(0, end), key, 0) ?? 0);
}

/** The offset at which a line of the frontmatter starts. */
export function lineOffset(text: string, frontmatterStart: number, line: number): number {
  let offset = frontmatterStart;
  for (let passed = 0; passed < line && text.includes('\n', offset); passed++) {
    offset = text.indexOf('\n', offset) + 1;
  }
  return offset;
}

function wordOffset(text: string, word: string, from: number): number | undefined {
  const continuesWord = (inner: string | undefined, outer: string | undefined): boolean =>
    WORD_CHARACTER.test(inner ?? '') && WORD_CHARACTER.test(outer ?? '');
  for (let at = text.indexOf(word, from); at >= 0 && word; at = text.indexOf(word, at + 1)) {
    if (
      !continuesWord(word[0], text[at - 1]) &&
      !continuesWord(word.at(-1), text[at + word.length])
    ) {
      return at;
    }
  }
  return undefined;
}
