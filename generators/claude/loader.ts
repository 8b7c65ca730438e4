import { type Fields, readFrontmatter, type Split, splitFrontmatter } from './frontmatter.ts';
import { hookDefect } from './hook-shape.ts';
import { type Behaviour, behaviourOf } from './versions.ts';
import type { YamlFailure } from './yaml.ts';

export const MAX_FILE_BYTES = 1024 * 1024;

export type Cause =
  | 'too-large'
  | 'byte-order-mark'
  | 'no-frontmatter'
  | 'yaml'
  | 'missing-name'
  | 'invalid-name'
  | 'description'
  | 'hooks';

interface Parts {
  /** As written, bad values included. Empty if the frontmatter cannot be read. */
  fields: Fields;
  body: string;
  split?: Split;
  /** Set if the frontmatter is not YAML as written, also where Claude Code's retry then reads it. */
  yamlFailure?: YamlFailure;
}

interface Rejection {
  cause: Cause;
  /** A sentence for users. */
  reason: string;
}

export type Loaded = Parts &
  ({ loads: true; name: string; description: string } | ({ loads: false } & Rejection));

/** What Claude Code makes of the text of a project or user agent. */
export function loadAgent(text: string, version?: string): Loaded {
  const behaviour = behaviourOf(version);
  const parts = partsOf(text, behaviour);
  const rejection =
    sizeRejection(text) ??
    textRejection(text, parts, behaviour) ??
    fieldRejection(parts.fields, behaviour);
  if (rejection) return { loads: false, ...rejection, ...parts };
  const { name, description } = parts.fields as { name: string; description: string };
  return { loads: true, name, description: description.replaceAll('\\n', '\n'), ...parts };
}

/** A plugin's agent loads whatever it holds. `namespace` is the plugin's name and the folders below `agents`. */
export function loadPluginAgent(
  text: string,
  namespace: string[],
  fileStem: string,
  version?: string,
): Loaded {
  const parts = partsOf(text, behaviourOf(version));
  const rejection = sizeRejection(text);
  if (rejection) return { loads: false, ...rejection, ...parts };
  const { name, description } = parts.fields;
  const own = typeof name === 'object' ? '' : String(name ?? '');
  const summary = typeof description === 'string' ? description : '';
  return {
    loads: true,
    name: [...namespace, own || fileStem].join(':'),
    description: summary,
    ...parts,
  };
}

function partsOf(text: string, behaviour: Behaviour): Parts {
  const split =
    text[0] === '\uFEFF' && !behaviour.dropsByteOrderMark ? undefined : splitFrontmatter(text);
  if (!split) return { fields: {}, body: text };
  const { fields, failure } = readFrontmatter(split.frontmatter, behaviour);
  return { fields: fields ?? {}, body: split.body, split, yamlFailure: failure };
}

export const TOO_LARGE: Rejection = {
  cause: 'too-large',
  reason: 'The file is larger than 1 MiB.',
};

function sizeRejection(text: string): Rejection | undefined {
  return text.length * 3 > MAX_FILE_BYTES && Buffer.byteLength(text) > MAX_FILE_BYTES
    ? TOO_LARGE
    : undefined;
}

/** True if the frontmatter gave no field even after the retry. */
export function isUnreadable({ fields, yamlFailure }: Parts): boolean {
  return yamlFailure !== undefined && Object.keys(fields).length === 0;
}

function textRejection(text: string, parts: Parts, behaviour: Behaviour): Rejection | undefined {
  if (!parts.split && !behaviour.dropsByteOrderMark && splitFrontmatter(text)) {
    return { cause: 'byte-order-mark', reason: 'The file starts with a byte-order mark (BOM).' };
  }
  if (!parts.split) {
    return {
      cause: 'no-frontmatter',
      reason: 'The file does not start with frontmatter between two "---" lines.',
    };
  }
  if (!isUnreadable(parts)) return undefined;
  const state = parts.yamlFailure?.tooComplex ? 'too complex to read' : 'not valid YAML';
  return { cause: 'yaml', reason: `The frontmatter is ${state}: ${parts.yamlFailure?.problem}.` };
}

function fieldRejection(fields: Fields, behaviour: Behaviour): Rejection | undefined {
  const { name, description } = fields;
  if ((name ?? '') === '')
    return { cause: 'missing-name', reason: 'The frontmatter has no "name".' };
  const flaw = nameFlaw(name, behaviour);
  if (flaw) return { cause: 'invalid-name', reason: `The name ${flaw}.` };
  if ((description ?? '') === '')
    return { cause: 'description', reason: 'The frontmatter has no "description".' };
  if (typeof description !== 'string')
    return { cause: 'description', reason: `The description ${notText(description)}.` };
  const defect = behaviour.rejectsMalformedHooks ? hookDefect(fields, behaviour) : undefined;
  return defect ? { cause: 'hooks', reason: `${defect}.` } : undefined;
}

function nameFlaw(name: unknown, { maxNameLength }: Behaviour): string | undefined {
  if (typeof name !== 'string') return notText(name);
  if (name.startsWith('-')) return 'starts with "-"';
  if (name.normalize('NFKC').includes(':')) return 'holds a colon, which is reserved for plugins';
  return name.length > maxNameLength ? `is longer than ${maxNameLength} characters` : undefined;
}

function notText(value: unknown): string {
  const kind = Array.isArray(value) ? 'list' : typeof value === 'object' ? 'map' : typeof value;
  return `is read as a YAML ${kind}, not as text`;
}
