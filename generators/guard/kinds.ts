/** The presets of a policy. In format 1, a policy was exactly one of them. */
export const GUARD_KINDS = ['read-only', 'commands', 'paths', 'sql'] as const;

export type GuardKind = (typeof GUARD_KINDS)[number];
