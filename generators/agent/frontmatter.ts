import { Document, Scalar, visit } from 'yaml';
import { type Fields, splitFrontmatter } from '../claude/frontmatter.ts';
import { loadAgent } from '../claude/loader.ts';
import { unicodeEscape } from '../shared/terminal/text.ts';
import { identifyCommand } from '../wiring/identify.ts';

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
// Prettier would spread it over lines, which Biome then flattens.
const LONG_SERVER_LIST = /^mcpServers: \[.{68}/;

/** YAML that every version of Claude Code reads back as exactly these fields. */
export function writeFrontmatter(fields: Fields): string {
  const texts = Object.entries(fields).map(([key, value]) => fieldText(key, value));
  // Biome makes a heading of a single line between a comment and the closing dashes.
  if (LONG_SERVER_LIST.test(texts.at(-1) ?? '')) texts.push(...texts.splice(-2, 1));
  return texts.map(withFormatterMark).join('');
}

/** The YAML for one field, or '' for a field that is to go. */
export function fieldText(key: string, value: unknown): string {
  if (value === undefined) return '';
  return writeYaml({ [key]: value }, Array.isArray(value) ? 'brackets' : 'lines');
}

/** With `lines`, each value of a list or map has a line of its own. */
export function writeYaml(fields: Fields, style: 'lines' | 'brackets'): string {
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
  if (LONG_SERVER_LIST.test(field)) return `# prettier-ignore\n${field}`;
  const isNested = /^\S+:\n /.test(field);
  return isNested ? FORMATTER_MARK + field : field;
}

/** Several questions in a row are usually about one text. */
let lastRead: { text: string; fields: Fields } | undefined;

/** The fields as Claude Code reads them; none if the file does not load. Do not change them. */
export function fieldsOf(text: string): Fields {
  if (lastRead?.text !== text) {
    const agent = loadAgent(text);
    lastRead = { text, fields: agent.loads ? agent.fields : {} };
  }
  return lastRead.fields;
}

/** The file up to and including the dashes that close its frontmatter. */
export function headOf(text: string): string {
  return text.slice(0, (splitFrontmatter(text)?.end ?? 0) + '---'.length);
}

/** A new agent file. */
export function agentText(fields: Fields, prompt: string): string {
  return `---\n${writeFrontmatter(fields)}---\n\n${prompt}\n`;
}
