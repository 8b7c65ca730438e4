import { type Command, parse, type SyntaxNode, type Word } from 'unbash';

const MAX_SOURCE_LENGTH = 100_000;
const MAX_DEPTH = 200;

/** Every node of a shell script, in the order written. A script past the limits gives none. */
export function shellNodes(source: string): SyntaxNode[] {
  const nodes: SyntaxNode[] = [];
  if (source.length <= MAX_SOURCE_LENGTH) collect(parse(source), nodes, 0);
  return nodes;
}

function collect(value: unknown, nodes: SyntaxNode[], depth: number): void {
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return;
  if ('type' in value) nodes.push(value as SyntaxNode);
  for (const child of listChildren(value)) collect(child, nodes, depth + 1);
}

/** unbash computes a node's parts on demand, and `toJSON` is its way to list them all. */
function listChildren(node: object): unknown[] {
  const { toJSON } = node as { toJSON?: () => object };
  return Object.values(toJSON ? toJSON.call(node) : node);
}

/** A simple command's program and arguments. */
export function wordsOf({ name, args }: Command): Word[] {
  return [name, ...args].filter((word) => word?.type === 'Word');
}
