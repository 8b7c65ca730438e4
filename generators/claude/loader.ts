import {
  type Fields,
  type FrontmatterSplit,
  readFrontmatter,
  splitFrontmatter,
} from './frontmatter.ts';
import { hookDefect } from './hook-shape.ts';
import { type Behaviour, behaviourOf } from './versions.ts';
import type { YamlFailure } from './yaml.ts';

export const MAX_FILE_BYTES = 1024 * 1024;

type RejectionCause =
  | 'too-large'
  | 'byte-order-mark'
  | 'no-frontmatter'
  | 'yaml'
  | 'missing-name'
  | 'invalid-name'
  | 'description'
  | 'hooks';

interface ParsedFile {
  /** As written, bad values included. Empty if the frontmatter cannot be read. */
  fields: Fields;
  body: string;
  split?: FrontmatterSplit;
  /**
   * Set if the frontmatter is not YAML as written, also where Claude Code's retry then reads it.
   */
  yamlFailure?: YamlFailure;
}

interface Rejection {
  cause: RejectionCause;
  /** A sentence for users. */
  reason: string;
}

export type LoadResult = ParsedFile &
  ({ loads: true; name: string; description: string } | ({ loads: false } & Rejection));

/** What Claude Code makes of the text of a project or user agent. */
export function loadAgent(text: string, version?: string): LoadResult {
  const behaviour = behaviourOf(version);
  const parsed = parseFile(text, behaviour);
  const rejection =
    sizeRejection(text) ??
    textRejection(text, parsed, behaviour) ??
    fieldRejection(parsed.fields, behaviour);
  if (rejection) return { loads: false, ...rejection, ...parsed };
  const { name, description } = parsed.fields as { name: string; description: string };
  return { loads: true, name, description: description.replaceAll('\\n', '\n'), ...parsed };
}

/**
 * A plugin's agent loads whatever it holds. `namespace` is the plugin's name and the folders below
 * `agents`.
 */
export function loadPluginAgent(
  text: string,
  namespace: string[],
  fileStem: string,
  version?: string,
): LoadResult {
  const parsed = parseFile(text, behaviourOf(version));
  const rejection = sizeRejection(text);
  if (rejection) return { loads: false, ...rejection, ...parsed };
  const { name, description } = parsed.fields;
  const own = typeof name === 'object' ? '' : String(name ?? '');
  const summary = typeof description === 'string' ? description : '';
  return {
    loads: true,
    name: [...namespace, own || fileStem].join(':'),
    description: summary,
    ...parsed,
  };
}

function parseFile(text: string, behaviour: Behaviour): ParsedFile {
  const isHiddenByMark = text[0] === '\uFEFF' && !behaviour.dropsByteOrderMark;
  const split = isHiddenByMark ? undefined : splitFrontmatter(text);
  if (!split) return { fields: {}, body: text };
  const { fields, failure } = readFrontmatter(split.frontmatter, behaviour);
  return { fields: fields ?? {}, body: split.body, split, yamlFailure: failure };
}

export const TOO_LARGE: Rejection = {
  cause: 'too-large',
  reason: 'The file is larger than 1 MiB.',
};

function sizeRejection(text: string): Rejection | undefined {
  // A character takes at most three bytes, so most texts need no counting.
  if (text.length * 3 <= MAX_FILE_BYTES) return undefined;
  return Buffer.byteLength(text) > MAX_FILE_BYTES ? TOO_LARGE : undefined;
}

/** True if the frontmatter gave no field even after the retry. */
export function isUnreadable({ fields, yamlFailure }: ParsedFile): boolean {
  return yamlFailure !== undefined && Object.keys(fields).length === 0;
}

function textRejection(
  text: string,
  parsed: ParsedFile,
  behaviour: Behaviour,
): Rejection | undefined {
  if (!parsed.split && !behaviour.dropsByteOrderMark && splitFrontmatter(text)) {
    return { cause: 'byte-order-mark', reason: 'The file starts with a byte-order mark (BOM).' };
  }
  if (!parsed.split) {
    return {
      cause: 'no-frontmatter',
      reason: 'The file does not start with frontmatter between two "---" lines.',
    };
  }
  if (!isUnreadable(parsed)) return undefined;
  const state = parsed.yamlFailure?.tooComplex ? 'too complex to read' : 'not valid YAML';
  return { cause: 'yaml', reason: `The frontmatter is ${state}: ${parsed.yamlFailure?.problem}.` };
}

function fieldRejection(fields: Fields, behaviour: Behaviour): Rejection | undefined {
  const { name, description } = fields;
  if ((name ?? '') === '') {
    return { cause: 'missing-name', reason: 'The frontmatter has no "name".' };
  }
  const flaw = nameFlaw(name, behaviour);
  if (flaw) return { cause: 'invalid-name', reason: `The name ${flaw}.` };
  if ((description ?? '') === '') {
    return { cause: 'description', reason: 'The frontmatter has no "description".' };
  }
  if (typeof description !== 'string') {
    return { cause: 'description', reason: `The description ${notText(description)}.` };
  }
  const defect = behaviour.rejectsMalformedHooks ? hookDefect(fields, behaviour) : undefined;
  return defect ? { cause: 'hooks', reason: `${defect.problem}.` } : undefined;
}

function nameFlaw(name: unknown, { maxNameLength }: Behaviour): string | undefined {
  if (typeof name !== 'string') return notText(name);
  if (name.startsWith('-')) return 'starts with "-"';
  if (name.normalize('NFKC').includes(':')) return 'holds a colon, which is reserved for plugins';
  return name.length > maxNameLength ? `is longer than ${maxNameLength} characters` : undefined;
}

function notText(value: unknown): string {
  let kind: string = typeof value;
  if (kind === 'object') kind = Array.isArray(value) ? 'list' : 'map';
  return `is read as a YAML ${kind}, not as text`;
}
