import {
  Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Pair,
  parseDocument,
  Scalar,
  visit,
  type YAMLMap,
} from 'yaml';
import { type Fields, splitFrontmatter } from '../claude/frontmatter.ts';
import { loadAgent } from '../claude/loader.ts';
import { unicodeEscape } from '../shared/terminal/text.ts';
import { identifyCommand } from '../wiring/identify.ts';
import { carryComments } from './edit/comments.ts';

// Claude Code ends the frontmatter at `---` anywhere, and YAML parsers disagree on these characters
// when raw.
const NEEDS_ESCAPE = /(?<=-)-(?=-)|[\u007f-\u00a0\u2028\u2029\ufeff\ufffe\uffff]/g;
// Narrower than YAML allows, so that no parser, and no repair by Claude Code, reads the text
// another way.
const SAFE_UNQUOTED = /^[A-Za-z][\w .,;()/'"?+=-]*(?<![ ,;])$/;
const SAFE_UNQUOTED_IN_BRACKETS = /^[A-Za-z][\w-]*$/;
// Biome formats frontmatter as Markdown, which flattens nested YAML so that the agent stops
// loading. This line protects the map below it. It does not protect a list, so lists are written on
// one line.
export const FORMATTER_MARK = '# <!-- biome-ignore format: keeps the YAML -->\n';

/** YAML that every version of Claude Code reads back as exactly these fields. */
export function frontmatterOf(fields: Fields): string {
  const texts = Object.entries(fields).map(([key, value]) => fieldText(key, value));
  return texts.map(withFormatterMark).join('');
}

/** The YAML for one field, or '' for a field that is to go. */
export function fieldText(key: string, value: unknown): string {
  if (value === undefined) return '';
  return yamlOf({ [key]: value }, Array.isArray(value) ? 'brackets' : 'lines');
}

/** With `lines`, each value of a list or map has a line of its own. */
export function yamlOf(fields: Fields, style: 'lines' | 'brackets'): string {
  const document = new Document(fields, { aliasDuplicateObjects: false });
  const safe = style === 'lines' ? SAFE_UNQUOTED : SAFE_UNQUOTED_IN_BRACKETS;
  visit(document, {
    Seq(_, node): void {
      if (style === 'brackets') node.flow = true;
    },
    Scalar(_, node): void {
      const { value } = node;
      if (typeof value !== 'string' || (safe.test(value) && !value.includes('---'))) return;
      if (identifyCommand(value)?.form === 'current') {
        node.type = Scalar.BLOCK_LITERAL;
        return;
      }
      const readsBetterSingle =
        /^[ -&(-~]*$/.test(value) && value.includes('"') && !value.includes('---');
      node.type = readsBetterSingle ? Scalar.QUOTE_SINGLE : Scalar.QUOTE_DOUBLE;
    },
  });
  const options = { lineWidth: 0, doubleQuotedAsJSON: true, flowCollectionPadding: false };
  return document.toString(options).replace(NEEDS_ESCAPE, unicodeEscape);
}

function withFormatterMark(field: string): string {
  const isNested = /^\S+:\n /.test(field);
  return isNested ? FORMATTER_MARK + field : field;
}

/** The fields as Claude Code reads them; none if the file does not load. */
export function fieldsOf(text: string): Fields {
  const agent = loadAgent(text);
  return agent.loads ? agent.fields : {};
}

/**
 * An agent file as its frontmatter, ending in a line break, and all that follows the closing
 * dashes.
 */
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
 * Puts new YAML in the place of some fields, or none for ''. Every other line stays as it is, and
 * so do comments. `current` is how Claude Code reads the frontmatter: one that is not a plain list
 * of keys is rewritten from that.
 */
export function spliceFields(
  frontmatter: string,
  current: Fields,
  replacements: Map<string, string>,
): string {
  if (replacements.size === 0) return frontmatter;
  const map = editableMap(frontmatter);
  if (!map) {
    const comments = frontmatter.replaceAll(FORMATTER_MARK, '').match(/^#.*\n/gm) ?? [];
    return spliceFields(comments.join('') + frontmatterOf(current), current, replacements);
  }
  const pending = new Map(replacements);
  let text = frontmatter;
  for (const pair of map.items.toReversed()) {
    const key = pair.key as Scalar.Parsed;
    const name = String(key.value);
    if (!replacements.has(name)) continue;
    const valueEnd = (isNode(pair.value) && pair.value.range?.[1]) || key.range[1];
    const end = text.indexOf('\n', valueEnd - 1) + 1;
    let field = pending.get(name) ?? '';
    if (isSeq(pair.value) && !pair.value.flow) field = inLines(field);
    let above = text.slice(0, key.range[0]);
    if (field === '' && above.trimEnd().endsWith(FORMATTER_MARK.trimEnd())) {
      above = above.slice(0, above.lastIndexOf(FORMATTER_MARK));
    }
    text = above + carryComments(text.slice(key.range[0], end), field) + text.slice(end);
    pending.delete(name);
  }
  return text + [...pending.values()].map(withFormatterMark).join('');
}

/**
 * A list stays in the form that its author chose. A field with conflict markers is left as it is.
 */
function inLines(field: string): string {
  const document = parseDocument(field);
  const isYaml = document.errors.length === 0 && isMap(document.contents);
  return isYaml ? yamlOf(document.toJS(), 'lines') : field;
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
