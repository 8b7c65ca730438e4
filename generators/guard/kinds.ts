/** In format 1, a policy was exactly one of these. */
export const FORMAT_1_KINDS = ['read-only', 'commands', 'paths', 'sql'] as const;

/** The presets of a policy. */
export const GUARD_KINDS = [...FORMAT_1_KINDS, 'work'] as const;

export type GuardKind = (typeof GUARD_KINDS)[number];
