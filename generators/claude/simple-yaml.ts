// The yaml library takes a quarter of a millisecond for a frontmatter, which is most of a large check.
// This reads the everyday subset (block maps and lists of one-line scalars) and declines all else.

export type SimpleResult = { value: Record<string, unknown> } | { colonOnLine: number };

interface Line {
  indent: number;
  text: string;
  number: number;
}

const MAX_INDENT = 40;
const UNUSUAL_CHARACTER = /[^\n -~\u00a1-\u2027\u202a-\ufefe]/;
const ENTRY = /^([A-Za-z][\w-]{0,99}):(?: +(.*))?$/;
const KEYWORD = /^(?:true|false|null)$/i;
const PLAIN_START = /^[A-Za-z/$(<\u00a1-\ufefe]/;
const DOUBLE_QUOTED = /^"[^"\\]*(?:\\["\\n][^"\\]*)*"$/;
const SINGLE_QUOTED = /^'[^']*(?:''[^']*)*'$/;
const WORD_LIST = /^\[ *[A-Za-z][\w-]*(?:, *[A-Za-z][\w-]*)* *\]$/;
const MAX_LINE_LENGTH = 20_000;
const DECLINED = Symbol('declined');

/** The map that `source` holds, the line of an unquoted `: ` that makes it invalid, or undefined if it takes a full parser. */
export function readSimpleYaml(source: string): SimpleResult | undefined {
  const text = source.includes('\r') ? source.replaceAll('\r\n', '\n') : source;
  if (UNUSUAL_CHARACTER.test(text)) return undefined;
  const lines: Line[] = [];
  for (const [index, raw] of text.split('\n').entries()) {
    const content = raw.trim();
    if (content.length > MAX_LINE_LENGTH) return undefined;
    if (content && content[0] !== '#')
      lines.push({ indent: raw.indexOf(content[0] ?? ''), text: content, number: index });
  }
  if (lines[0]?.indent !== 0) return undefined;
  const value = readMap(lines.reverse(), 0);
  if (value !== DECLINED) return { value };
  const stoppedAt = lines.at(-1);
  return stoppedAt?.indent === 0 && holdsBareColon(stoppedAt.text) ? { colonOnLine: stoppedAt.number } : undefined;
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
    const scalar = inline ? readScalar(inline) : null;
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
  for (let line = pending.at(-1); line?.indent === indent && line.text.startsWith('- '); line = pending.at(-1)) {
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
    return KEYWORD.test(text) || text.includes(': ') || text.includes(' #') || text.endsWith(':') ? DECLINED : text;
  }
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  if (DOUBLE_QUOTED.test(text)) return JSON.parse(text);
  if (SINGLE_QUOTED.test(text)) return text.slice(1, -1).replaceAll("''", "'");
  if (!WORD_LIST.test(text)) return DECLINED;
  const words = text.match(/[\w-]+/g) ?? [];
  return words.some((word) => KEYWORD.test(word)) ? DECLINED : [...words];
}
