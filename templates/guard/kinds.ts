export const GUARD_KINDS = ['read-only', 'commands', 'paths', 'sql'] as const;
