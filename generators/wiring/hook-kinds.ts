import type { GuardKind } from '../guard/kinds.ts';

export type HookKind = GuardKind | 'stub' | 'script' | 'none';

export const NO_HOOK = 'none' satisfies HookKind;

/** A list of a policy, and how users add to it. */
interface PolicyList {
  key: 'run' | 'edit';
  /** Where the lock keeps the values of the flag. */
  override: 'allowCommands' | 'allowPaths';
  flag: string;
  example: string;
  /** The kind that an agent with no guard gets when the list is given. */
  kind: GuardKind;
}

export const RUN_LIST: PolicyList = {
  key: 'run',
  override: 'allowCommands',
  flag: '--allow-command',
  example: 'npm test',
  kind: 'commands',
};

export const EDIT_LIST: PolicyList = {
  key: 'edit',
  override: 'allowPaths',
  flag: '--allow-path',
  example: 'docs/**',
  kind: 'paths',
};

export const POLICY_LISTS = [RUN_LIST, EDIT_LIST];

/** The flags that take away, with where the lock keeps them and the list that each cuts into. */
export const DENY_LISTS = [
  { override: 'denyCommands', flag: '--deny-command', opposite: RUN_LIST, kind: 'read-only' },
  { override: 'denyPaths', flag: '--deny-path', opposite: EDIT_LIST, kind: 'read-only' },
] as const;

/** All that the generators know about a kind of hook. */
export interface HookKindRow {
  /** What it does, for the wizard. */
  label: string;
  /** `--hook` takes it. */
  selectable: boolean;
  /**
   * What its file is: a policy for the guard, a starter script that is the user's once written, or
   * a script that the template ships.
   */
  installs: 'policy' | 'starter' | 'script' | 'nothing';
  /** The policy that it starts from. The lists of flags and entries add to any preset. */
  preset?: GuardKind;
  /** The list that it is for. `hook.allow` in a registry entry fills this one. */
  needs?: PolicyList;
  /** The list that stays when `--hook` names this kind, since losing it would open more. */
  keeps?: PolicyList;
}

export const HOOK_KIND_TABLE: Record<HookKind, HookKindRow> = {
  'read-only': {
    label: 'it only reads',
    selectable: true,
    installs: 'policy',
    preset: 'read-only',
  },
  commands: {
    label: 'it reads, and runs commands that you name',
    selectable: true,
    installs: 'policy',
    preset: 'commands',
    needs: RUN_LIST,
  },
  paths: {
    label: 'it reads, and edits only where you say',
    selectable: true,
    installs: 'policy',
    preset: 'paths',
    needs: EDIT_LIST,
  },
  work: {
    label: 'it edits and runs anything, but cannot lose work or reach beyond the checkout',
    selectable: true,
    installs: 'policy',
    preset: 'work',
    keeps: EDIT_LIST,
  },
  sql: {
    label: 'it only runs reading queries',
    selectable: true,
    installs: 'policy',
    preset: 'sql',
  },
  stub: {
    label: 'a script for you to fill in',
    selectable: true,
    installs: 'starter',
  },
  script: {
    label: "the template's own script",
    selectable: false,
    installs: 'script',
  },
  none: { label: 'no hook', selectable: true, installs: 'nothing' },
};

export const ALL_HOOK_KINDS = Object.keys(HOOK_KIND_TABLE) as HookKind[];
export const SELECTABLE_HOOK_KINDS = ALL_HOOK_KINDS.filter(
  (kind) => HOOK_KIND_TABLE[kind].selectable,
);

/** The row for an agent's hook, or for its lack of one. */
export function hookKindOf(hook: { kind: HookKind } | undefined): HookKindRow {
  return HOOK_KIND_TABLE[hook?.kind ?? NO_HOOK];
}
