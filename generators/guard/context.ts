import type { Policy } from './policy.ts';
import type { Project } from './types.ts';

/** All that a decision depends on, beside the tool call and the files on disk. */
export interface Context {
  policy: Policy;
  /** The agent's name, which its memory folder has too. */
  agent: string;
  project: Project;
  /** The folder that holds the policy and the guard. */
  hooksFolder: string;
}
