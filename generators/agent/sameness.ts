// The one answer to "was this file edited?". What a checkout or a formatter does is no edit.

import { isDeepStrictEqual } from 'node:util';
import { splitFrontmatter } from '../claude/frontmatter.ts';
import { readYaml } from '../claude/yaml.ts';
import { parsePolicy } from '../guard/index.ts';
import { normalized } from '../shared/read.ts';
import { digest } from '../shared/values.ts';
import { commentsIn } from './edit/comments.ts';
import { FORMATTER_MARK } from './frontmatter.ts';

/** Whether two texts of the file at `path` say the same. */
export function isSameContent(path: string, left: string, right: string): boolean {
  const texts = [left, right].map(normalized);
  if (texts[0] === texts[1]) return true;
  const [first, second] = texts.map((text) => [
    readPolicy(path, text) ?? withoutFormatting(path, text),
    frontmatterComments(text),
  ]);
  return isDeepStrictEqual(first, second);
}

/** Stands in for a text that is not kept. Export records store these, so they must not change. */
export function contentDigest(path: string, text: string): string {
  const content = withoutFormatting(path, normalized(text));
  return digest(typeof content === 'string' ? content : JSON.stringify(content));
}

function withoutFormatting(path: string, text: string): unknown {
  if (path.endsWith('.json')) return text.replace(/("(?:[^"\\]|\\.)*")|\s+/g, '$1');
  if (!path.endsWith('.md')) return text;
  const parts = splitFrontmatter(text);
  if (!parts) return withoutLayout(text);
  const yaml = readYaml(parts.frontmatter);
  return ['value' in yaml ? yaml.value : parts.frontmatter, withoutLayout(parts.body)];
}

/** Markdown without white space, list and emphasis marks, escapes, and Prettier's pragma. */
function withoutLayout(markdown: string): string {
  return markdown.replace('<!-- @format -->', '').replace(/[\s*_\\-]+/g, '');
}

function readPolicy(path: string, text: string): unknown {
  return path.endsWith('.policy.json') ? parsePolicy(text).policy : undefined;
}

function frontmatterComments(text: string): string[] {
  const comments = commentsIn(splitFrontmatter(text)?.frontmatter ?? '');
  return comments.map(({ text }) => text.trim()).filter((text) => text !== FORMATTER_MARK.trim());
}
