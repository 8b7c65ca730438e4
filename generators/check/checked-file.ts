import type { Powers } from '../agent/powers/powers.ts';
import type { Reference } from '../agent/references/reference.ts';
import type { AgentScope } from '../claude/folders.ts';
import type { Fields } from '../claude/frontmatter.ts';
import type { CandidateFile } from './candidates.ts';
import type { FileRepair } from './repairs.ts';
import type { Violation } from './rule.ts';
import type { Protection } from './verdict/verdict.ts';

/** What a file amounts to: one row of the table. */
export interface AgentSummary {
  /** Absolute. */
  file: string;
  /** Null if the file does not load. */
  name: string | null;
  scope: AgentScope;
  /** The `agents` folder that it belongs to, or the path that was named. */
  folder: string;
  /** It loads, and no other agent of its name wins. */
  active: boolean;
  description: string;
  model: string;
  tools: string[];
  /** It has no allowlist. */
  allTools: boolean;
  /** A guard's kind, `custom`, `broken` or `none`. */
  guard: string;
  /** A file that does not load has none. */
  powers: Powers;
  /** Set if the file loads. */
  protection?: Protection;
  fields: Fields;
}

export interface CheckedFile {
  candidate: CandidateFile;
  text?: string;
  /** Absent for a folder or a link that cannot be followed. */
  summary?: AgentSummary;
  violations: Violation[];
  /** The other agents that it names. */
  references?: Reference[];
  /** Set if `--fix` can change its text, with consent or without. */
  repair?: FileRepair;
}
