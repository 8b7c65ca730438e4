import type { Fields } from '../../claude/frontmatter.ts';
import type { Policy } from '../../guard/index.ts';

export interface ExportedFile {
  /** A binary file is encoded, as by `readContent`. */
  text: string;
  executable?: boolean;
  /** The real path that it was read from. */
  origin?: string;
}

/** By path from the target's folder. */
export type ExportedFiles = Record<string, ExportedFile>;

/** An agent apart from the project and the wiring that it came with. */
export interface PortableAgent {
  name: string;
  /** Only valid fields that the target carries, and not `skills`. */
  fields: Fields;
  prompt: string;
  /** Those that come along, by the name of their folder. */
  ownSkills: string[];
  /** Those of Claude Code and of other plugins. */
  otherSkills: string[];
  /** Undefined for an agent without a guard. */
  guard?: { policy?: Policy; startCheck: boolean };
  /** Its policy or scripts, and the files of its own skills. */
  files: ExportedFiles;
  /** Sentences that the user must be shown. */
  notices: string[];
}
