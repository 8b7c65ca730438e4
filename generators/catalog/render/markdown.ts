import { fillLines } from '../../shared/terminal/text.ts';

const WIDTH = 80;
const LONG_LINES_ALLOWED = '<!-- markdownlint-disable-file line-length -->';

const FENCE = /^ *```\w*$/;
const HEADING = /^#+ /;
const LINE_START = /^( *)((?:-|\d+\.) )?/;
const CODE_SPAN = /(?<![`\\])(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;
const WORD = new RegExp(`(?:${CODE_SPAN.source}|\\S)+`, 'g');
// What Markdown would read as HTML, a link, emphasis or an escape.
const MARKUP = /[`*[\]\\~]|<\S|:\/\/|www\.|\S@\S|&#?\w+;|(?<![a-z\d])_|_(?![a-z\d])/i;
const PUNCTUATION = /^([("']*)(.*?)([)"'.,;:!?]*)$/;
// At the start of a line, these would open a list, a quote, a heading or a table.
const OPENS_BLOCK = /^(?:[>#|]|[-+=:]+(?:$|\|)|\d+[.)]$)/;

/**
 * Lays out a built-in prompt so that it passes markdownlint's defaults, whatever answers were put
 * into it. Our prompts use only headings, lists, fences and code spans, with a paragraph to a line.
 */
export function formatPrompt(prompt: string): string {
  const text = wrapProse(prompt);
  // A command stays on one line however long it is, since the agent has to copy it.
  const hasLongCommand = text.split('\n').some((line) => /\s/.test(line.slice(WIDTH - 1)));
  return hasLongCommand ? `${text}\n\n${LONG_LINES_ALLOWED}` : text;
}

/** Wraps paragraphs and list items. Code spans and fenced lines are never broken. */
export function wrapProse(text: string): string {
  let isFenced = false;
  const lines = text.trim().split('\n');
  const wrapped = lines.map((line) => {
    if (FENCE.test(line)) isFenced = !isFenced;
    const isProse = !isFenced && !FENCE.test(line) && !HEADING.test(line);
    return isProse ? wrapLine(line) : line;
  });
  return wrapped.join('\n');
}

function wrapLine(line: string): string {
  const [start = ''] = LINE_START.exec(line) ?? [];
  const [first, ...rest] = unbreakableParts(line.slice(start.length));
  if (first === undefined) return '';
  return fillLines([start + first, ...rest], WIDTH, start.length).join('\n');
}

function unbreakableParts(text: string): string[] {
  const parts: string[] = [];
  for (const [word] of text.matchAll(WORD)) {
    const part = quoteMarkup(word);
    if (!OPENS_BLOCK.test(part)) parts.push(part);
    else if (parts.length === 0) parts.push(codeSpan(part));
    else parts.push(`${parts.pop()} ${part}`);
  }
  return parts;
}

/** A word such as `<div>`, `*.ts` or a URL becomes code, which keeps every character of it. */
function quoteMarkup(word: string): string {
  if (!MARKUP.test(word.replace(CODE_SPAN, ' '))) {
    return word.replace(CODE_SPAN, (span, _, code) => (code.trim() ? codeSpan(code.trim()) : span));
  }
  const [, before, core = '', after] = PUNCTUATION.exec(word) ?? [];
  return `${before}${codeSpan(core)}${after}`;
}

export function codeSpan(text: string): string {
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const ticks = '`'.repeat(longestRun + 1);
  const space = /^`|`$/.test(text) ? ' ' : '';
  return `${ticks}${space}${text}${space}${ticks}`;
}
