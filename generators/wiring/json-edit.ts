import { getNodeValue, type Node } from 'jsonc-parser';

/** How a JSON file is laid out, so that what is added looks like what is there. */
interface Layout {
  indent: string;
  newline: string;
}

/**
 * Adds a last item to a list, or with `key` a last property to an object. No other character
 * changes.
 */
export function appended(text: string, parent: Node, value: unknown, key?: string): string {
  const { indent, newline } = detectLayout(text);
  const last = parent.children?.at(-1);
  const render = (unit: string, margin: string): string => {
    const json = JSON.stringify(value, null, unit).replaceAll('\n', newline + margin);
    if (key === undefined) return json;
    const colon = unit ? ': ' : ':';
    return JSON.stringify(key) + colon + json;
  };
  if (!last) {
    const outer = marginAt(text, parent.offset);
    const inner = indent
      ? newline + outer + indent + render(indent, outer + indent) + newline + outer
      : render('', '');
    return spliced(text, parent.offset + 1, endOf(parent) - 1, inner);
  }
  const margin = marginAt(text, last.offset);
  const startsItsLine = text.slice(0, last.offset).endsWith(`\n${margin}`);
  const added = startsItsLine ? newline + margin + render(indent, margin) : render('', '');
  return spliced(text, endOf(last), endOf(last), `,${added}`);
}

/** Removes an item or a property with its comma: the reverse of `appended`. */
export function removed(text: string, node: Node): string {
  const parent = node.parent as Node;
  const siblings = parent.children ?? [];
  const index = siblings.indexOf(node);
  const before = siblings[index - 1];
  const after = siblings[index + 1];
  if (before) return spliced(text, endOf(before), endOf(node), '');
  if (after) return spliced(text, node.offset, after.offset, '');
  return spliced(text, parent.offset + 1, endOf(parent) - 1, '');
}

/** Puts a value in the place of another. */
export function replaced(text: string, node: Node, value: unknown): string {
  const { indent, newline } = detectLayout(text);
  const unit = text.slice(node.offset, endOf(node)).includes('\n') ? indent : '';
  const rendered = JSON.stringify(value, null, unit).replaceAll(
    '\n',
    newline + marginAt(text, node.offset),
  );
  return spliced(text, node.offset, endOf(node), rendered);
}

/** The value of an object's key. As in JSON.parse, the last of two same keys counts. */
export function nodeAt(object: Node | undefined, key: string): Node | undefined {
  return object?.children?.findLast((property) => property.children?.[0]?.value === key)
    ?.children?.[1];
}

function detectLayout(text: string): Layout {
  const isOneLine = text.includes('"') && !text.trim().includes('\n');
  const indent = isOneLine ? '' : (/^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ');
  return { indent, newline: detectNewline(text) };
}

export function detectNewline(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function marginAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function spliced(text: string, start: number, end: number, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end);
}

/** With ordinary prototypes, which jsonc-parser leaves out. */
export function readValue(node: Node): unknown {
  return structuredClone(getNodeValue(node));
}
