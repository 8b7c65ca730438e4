import {
  Document,
  isMap,
  isNode,
  isScalar,
  type Pair,
  parseDocument,
  Scalar,
  visit,
  type YAMLMap,
} from 'yaml';
import { type Fields, splitFrontmatter } from '../claude/frontmatter.ts';
import { loadAgent } from '../claude/loader.ts';
import { carryComments } from './comments.ts';

// Claude Code ends the frontmatter at `---` anywhere, and YAML parsers disagree on these characters when raw.
const NEEDS_ESCAPE = /(?<=-)-(?=-)|[\u007f-\u00a0\u2028\u2029\ufeff\ufffe\uffff]/g;
// Narrower than YAML allows, so that no parser, and no repair by Claude Code, reads the text another way.
const SAFE_UNQUOTED = /^[A-Za-z][\w .,;()/'"?+=-]*(?<![ ,;])$/;

/** YAML that every version of Claude Code reads back as exactly these fields. */
export function frontmatterOf(fields: Fields): string {
  const document = new Document(fields, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node): void {
      const { value } = node;
      if (typeof value !== 'string' || (SAFE_UNQUOTED.test(value) && !value.includes('---')))
        return;
      const readsBetterSingle =
        /^[ -&(-~]*$/.test(value) && value.includes('"') && !value.includes('---');
      node.type = readsBetterSingle ? Scalar.QUOTE_SINGLE : Scalar.QUOTE_DOUBLE;
    },
  });
  const text = document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
  return text.replace(
    NEEDS_ESCAPE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The fields as Claude Code reads them; none if the file does not load. */
export function fieldsOf(text: string): Fields {
  const agent = loadAgent(text);
  return agent.loads ? agent.fields : {};
}

/** An agent file as its frontmatter, ending in a line break, and all that follows the closing dashes. */
export interface AgentParts {
  frontmatter: string;
  rest: string;
}

export function partsOf(text: string): AgentParts {
  const end = splitFrontmatter(text)?.end;
  if (!end) return { frontmatter: '\n', rest: '' };
  // From the first line break, so that blank lines at the top stay.
  const frontmatter = text.slice(text.indexOf('\n') + 1, end);
  const rest = text.slice(end + '---'.length);
  return { frontmatter: frontmatter.endsWith('\n') ? frontmatter : `${frontmatter}\n`, rest };
}

export function joinParts({ frontmatter, rest }: AgentParts): string {
  return `---\n${frontmatter}---${rest}`;
}

/**
 * Puts new YAML in the place of some fields, or none for ''. Every other line stays as it is, and so do comments.
 * `current` is how Claude Code reads the frontmatter: one that is not a plain list of keys is rewritten from that.
 */
export function spliceFields(
  frontmatter: string,
  current: Fields,
  replacements: Map<string, string>,
): string {
  if (replacements.size === 0) return frontmatter;
  const map = editableMap(frontmatter);
  if (!map) {
    const comments = frontmatter.match(/^#.*\n/gm)?.join('') ?? '';
    return spliceFields(comments + frontmatterOf(current), current, replacements);
  }
  const pending = new Map(replacements);
  let text = frontmatter;
  for (const pair of map.items.toReversed()) {
    const key = pair.key as Scalar.Parsed;
    const name = String(key.value);
    if (!replacements.has(name)) continue;
    const valueEnd = (isNode(pair.value) && pair.value.range?.[1]) || key.range[1];
    const end = text.indexOf('\n', valueEnd - 1) + 1;
    const replacement = carryComments(text.slice(key.range[0], end), pending.get(name) ?? '');
    text = text.slice(0, key.range[0]) + replacement + text.slice(end);
    pending.delete(name);
  }
  return text + [...pending.values()].join('');
}

/** The YAML for one field, or '' for a field that is to go. */
export function fieldText(key: string, value: unknown): string {
  return value === undefined ? '' : frontmatterOf({ [key]: value });
}

function editableMap(frontmatter: string): YAMLMap | undefined {
  const { contents, errors } = parseDocument(frontmatter, { uniqueKeys: false });
  const startsLine = ({ key }: Pair): boolean =>
    isScalar(key) &&
    key.value !== '<<' &&
    (frontmatter[(key.range?.[0] ?? 0) - 1] ?? '\n') === '\n';
  return errors.length === 0 && isMap(contents) && contents.items.every(startsLine)
    ? contents
    : undefined;
}
