import { GUARD_KINDS } from '../../templates/guard/kinds.ts';

export { GUARD_KINDS };
export const HOOK_KINDS = [...GUARD_KINDS, 'stub', 'none'] as const;

export type GuardKind = (typeof GUARD_KINDS)[number];

/** The data file that tells the guard what one agent may do. */
export interface Policy {
  version: 1;
  kind: GuardKind;
  /** Commands for `commands`, globs for `paths`. */
  allow: string[];
}

/** These paths are relative to the target's folder. */
export const GUARD_FOLDER = 'hooks/subagent-guard';
export const GUARD_SCRIPT = `${GUARD_FOLDER}/guard.cjs`;

export function policyFile(agent: string): string {
  return `hooks/${agent}.policy.json`;
}

export function isGuardKind(kind: string): kind is GuardKind {
  return (GUARD_KINDS as readonly string[]).includes(kind);
}
