// The yaml library takes a quarter of a millisecond for a frontmatter, which is most of a large
// check. This reads the everyday subset (block maps, lists, one-line and block scalars) and
// declines all else.

type SimpleResult = { value: Record<string, unknown> } | { colonOnLine: number };

interface Line {
  indent: number;
  text: string;
  number: number;
  /** The value of the block scalar that this line opens. */
  block?: string;
}

const MAX_INDENT = 40;
/** Tabs, control characters and every kind of space but the plain one. */
const UNUSUAL_CHARACTER =
  /[^\n -~\u00a1-\u167f\u1681-\u1fff\u200b-\u2027\u2030-\u205e\u2060-\u2fff\u3001-\ufefe]/;
const ENTRY = /^([A-Za-z][\w-]{0,99}):(?: +(.*))?$/;
const BLOCK_HEADER = /^ *[\w-]+: +([|>]-?)$/;
const KEYWORD = /^(?:true|false|null)$/i;
const PLAIN_START = /^[A-Za-z/$(<\u00a1-\ufefe]/;
const DOUBLE_QUOTED = /^"[^"\\]*(?:\\["\\n][^"\\]*)*"$/;
const SINGLE_QUOTED = /^'[^']*(?:''[^']*)*'$/;
const WORD_LIST = /^\[ *[A-Za-z][\w-]*(?:, *[A-Za-z][\w-]*)* *\]$/;
const MAX_LINE_LENGTH = 20_000;
const DECLINED = Symbol('declined');

/**
 * The map that `source` holds, the line of an unquoted `: ` that makes it invalid, or undefined if
 * it takes a full parser.
 */
export function readSimpleYaml(source: string): SimpleResult | undefined {
  const text = source.includes('\r') ? source.replaceAll('\r\n', '\n') : source;
  if (UNUSUAL_CHARACTER.test(text)) return undefined;
  const lines: Line[] = [];
  const rawLines = text.split('\n');
  for (let number = 0; number < rawLines.length; number++) {
    const raw = rawLines[number] as string;
    const content = raw.trim();
    if (content.length > MAX_LINE_LENGTH) return undefined;
    if (!content || content[0] === '#') continue;
    const style = BLOCK_HEADER.exec(raw)?.[1];
    const indent = raw.indexOf(content[0] ?? '');
    const block = style ? readBlock(rawLines, number + 1, style, indent) : undefined;
    lines.push({
      indent,
      text: content,
      number,
      block: block?.value,
    });
    number += block?.length ?? 0;
  }
  if (lines[0]?.indent !== 0) return undefined;
  const value = readMap(lines.reverse(), 0);
  if (value !== DECLINED) return { value };
  const stoppedAt = lines.at(-1);
  return stoppedAt?.indent === 0 && holdsBareColon(stoppedAt.text)
    ? { colonOnLine: stoppedAt.number }
    : undefined;
}

/** The text of a `|` or `>` block that starts at `from`, and how many lines it takes. */
function readBlock(
  rawLines: string[],
  from: number,
  style: string,
  keyIndent: number,
): { value: string; length: number } | undefined {
  const margin = /^ +(?=\S)/.exec(rawLines[from] ?? '')?.[0];
  let end = from;
  const deeper = ' '.repeat(keyIndent + 1);
  while (rawLines[end]?.trim() === '' || rawLines[end]?.startsWith(deeper)) end++;
  const lines = rawLines.slice(from, end);
  if (!margin || margin.length <= keyIndent) return undefined;
  const fits = (line: string): boolean => {
    if (!line.startsWith(margin) || line.trim() === '') return false;
    // Folding has its own rules for lines that are indented further.
    return style[0] === '|' || line[margin.length] !== ' ';
  };
  const lacksFinalNewline = end === rawLines.length && lines.at(-1) !== '';
  const allFit = lines.every((line) => line === '' || line === margin || fits(line));
  if (lacksFinalNewline || !allFit) return undefined;
  const text = lines
    .slice(0, lines.findLastIndex(fits) + 1)
    .map((line) => line.slice(margin.length))
    .join('\n');
  const value = style[0] === '|' ? text : text.replace(/\n(\n*)/g, (_, blanks) => blanks || ' ');
  return { value: style[1] ? value : `${value}\n`, length: lines.length };
}

function holdsBareColon(line: string): boolean {
  const value = ENTRY.exec(line)?.[2] ?? '';
  return PLAIN_START.test(value) && (value.split(' #', 1)[0] ?? '').includes(': ');
}

/** `pending` holds the unread lines, last first. */
function readMap(pending: Line[], indent: number): Record<string, unknown> | typeof DECLINED {
  const map: Record<string, unknown> = {};
  for (let line = pending.at(-1); line && line.indent >= indent; line = pending.at(-1)) {
    const [, key, inline] = ENTRY.exec(line.text) ?? [];
    if (line.indent > indent || !key || KEYWORD.test(key)) return DECLINED;
    const scalar = line.block ?? (inline ? readScalar(inline) : null);
    if (scalar === DECLINED) return DECLINED;
    pending.pop();
    map[key] = inline ? scalar : readNested(pending, indent);
    if (map[key] === DECLINED) return DECLINED;
  }
  return map;
}

function readNested(pending: Line[], parentIndent: number): unknown {
  const next = pending.at(-1);
  if (!next || next.indent < parentIndent) return null;
  if (next.indent > MAX_INDENT) return DECLINED;
  if (next.text.startsWith('- ')) return readList(pending, next.indent);
  return next.indent > parentIndent ? readMap(pending, next.indent) : null;
}

function readList(pending: Line[], indent: number): unknown[] | typeof DECLINED {
  const list: unknown[] = [];
  for (
    let line = pending.at(-1);
    line?.indent === indent && line.text.startsWith('- ');
    line = pending.at(-1)
  ) {
    pending.pop();
    const text = line.text.slice(2);
    const isMap = ENTRY.test(text);
    pending.push({ ...line, indent: indent + 2, text });
    const item = isMap ? readMap(pending, indent + 2) : readScalar(text);
    if (item === DECLINED) return DECLINED;
    if (!isMap) pending.pop();
    list.push(item);
  }
  return list;
}

function readScalar(text: string): unknown {
  if (PLAIN_START.test(text)) {
    if (text === 'true' || text === 'false') return text === 'true';
    return KEYWORD.test(text) || text.includes(': ') || text.includes(' #') || text.endsWith(':')
      ? DECLINED
      : text;
  }
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  if (/^\d+\.\d+\.\d+$/.test(text)) return text;
  if (DOUBLE_QUOTED.test(text)) return JSON.parse(text);
  if (SINGLE_QUOTED.test(text)) return text.slice(1, -1).replaceAll("''", "'");
  if (!WORD_LIST.test(text)) return DECLINED;
  const words = text.match(/[\w-]+/g) ?? [];
  return words.some((word) => KEYWORD.test(word)) ? DECLINED : [...words];
}
