import { type CST, isPair, isScalar, isSeq, Parser, parseDocument, visit } from 'yaml';

/** A scalar that a comment can belong to. */
interface Anchor {
  firstLine: number;
  lastLine: number;
  /** Ways to know it again in the rewritten field, the most exact first. */
  ids: string[];
}

interface Comment {
  text: string;
  line: number;
}

/**
 * The YAML of a rewritten field, with the comments of the old one beside the values that they were
 * about. A comment whose value is gone stands above the field. `rewritten` has a value to a line.
 */
export function carryComments(old: string, rewritten: string): string {
  const comments = commentsIn(old);
  if (comments.length === 0) return rewritten;
  const oldAnchors = anchorsIn(old);
  const newAnchors = anchorsIn(rewritten);
  const lines = rewritten.split('\n');
  const above = lines.map((): string[] => []);
  for (const { text, line } of comments) {
    const beside = oldAnchors.findLast((each) => each.firstLine <= line && line <= each.lastLine);
    const anchor = beside ?? oldAnchors.find(({ firstLine }) => firstLine > line);
    const place = anchor && counterpart(anchor, oldAnchors, newAnchors);
    if (place && beside) lines[place.firstLine] += ` ${text}`;
    else above[place?.firstLine ?? 0]?.push(text);
  }
  const withAbove = (line: string, index: number): string[] => {
    const indent = /^ */.exec(line)?.[0];
    return [...(above[index] ?? []).map((text) => indent + text), line];
  };
  return lines.flatMap(withAbove).join('\n');
}

/** Of several anchors with one id, the nth of the old field answers to the nth of the new. */
function counterpart(anchor: Anchor, old: Anchor[], rewritten: Anchor[]): Anchor | undefined {
  for (const id of anchor.ids) {
    const hasId = ({ ids }: Anchor): boolean => ids.includes(id);
    const found = rewritten.filter(hasId)[old.filter(hasId).indexOf(anchor)];
    if (found) return found;
  }
  return undefined;
}

/** Text with conflict markers is no YAML, and has no anchors. */
function anchorsIn(yaml: string): Anchor[] {
  const document = parseDocument(yaml);
  if (document.errors.length > 0) return [];
  const anchors: Anchor[] = [];
  visit(document, {
    Scalar(role, node, path): void {
      const [start = 0, end = start] = node.range ?? [];
      const keys = path.filter(isPair).map(({ key }) => String(key));
      const listAt = path.findLastIndex(isSeq);
      const item = listAt < 0 ? '' : String(path[listAt + 1] ?? node);
      const parent = path.at(-1);
      // A key with a plain value is known by that value.
      const value = isPair(parent) && isScalar(parent.value) ? parent.value.value : node.value;
      const ids = [
        [keys, role === 'key', value, item],
        [keys, role === 'key', value],
      ];
      // A map's value is the same thing when it changes, but a list's item is another one.
      if (isPair(parent)) ids.push([keys, role === 'key']);
      anchors.push({
        firstLine: lineAt(yaml, start),
        lastLine: lineAt(yaml, Math.max(start, end - 1)),
        ids: ids.map((id) => JSON.stringify(id)),
      });
    },
  });
  return anchors;
}

export function commentsIn(yaml: string): Comment[] {
  const comments: Comment[] = [];
  const collect = (token: unknown): void => {
    if (typeof token !== 'object' || token === null) return;
    const { type, source, offset } = token as CST.SourceToken;
    if (type === 'comment') comments.push({ text: source, line: lineAt(yaml, offset) });
    else Object.values(token).forEach(collect);
  };
  for (const token of new Parser().parse(yaml)) collect(token);
  return comments.sort((left, right) => left.line - right.line);
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length - 1;
}
