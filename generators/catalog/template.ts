import type { DataPath } from '../shared/yaml-file.ts';
import type { HookSpec, Question, Suits } from './schema.ts';
import type { Source } from './sources/source.ts';

export interface TemplateFile {
  /** From the source's root. */
  path: string;
  text: string;
}

/** A registry entry with all that it refers to, or a plain agent file. */
export interface Template {
  id: string;
  source: Source;
  /** Where the entry, or a value in it, stands: `file:line`. */
  place: (path: DataPath) => string;
  /** The built-in template that it extends. */
  base?: Template;
  summary: string;
  /** The job that the picker lists it under. */
  group?: string;
  /** Names for its job, by which an agent that already does it is known. */
  role?: string[];
  /** Its place among the core templates, if it is one. */
  core?: number;
  suits?: Suits;
  questions: Question[];
  frontmatter: Record<string, unknown>;
  hook: HookSpec;
  /** EJS prompts, the inherited one first. Each gets the one before as `inherited`. */
  prompts: TemplateFile[];
  /** The hook's script, then the files beside it. */
  hookFiles: TemplateFile[];
  examples: Record<string, unknown>[];
  /**
   * A plain agent file, which is copied and not rendered, and the scripts under `.claude/` that it
   * names.
   */
  plain?: { text: string; scripts: Record<string, string> };
}

/** A template that is known by name, and read only when it is wanted. */
export interface TemplateRef {
  id: string;
  source: Source;
  /** Throws a UserError with the file, line and cause if the template is bad. */
  load: () => Template;
}

export function defaultName({ frontmatter, id }: Template): string {
  const { name } = frontmatter;
  return typeof name === 'string' && !name.includes('<%') ? name : id;
}
