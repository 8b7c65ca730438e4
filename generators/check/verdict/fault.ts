import { inlineCommand } from '../../shared/terminal/command-line.ts';

/** Each is also the id of the rule under which `check` reports it. */
export type FaultCode =
  | 'guard-policy'
  | 'guard-altered'
  | 'guard-outdated'
  | 'hook-script-missing'
  | 'hook-not-executable'
  | 'hook-unset-variable'
  | 'hooks-disabled'
  | 'hook-needs-trust'
  | 'local-entry-missing'
  | 'start-check'
  | 'no-start-check';

/** One reason why an agent is not, or not always, guarded as it seems to be. */
export interface Fault {
  code: FaultCode;
  /** An error means that the guard does not work, and a warning that it fails in some launches. */
  severity: 'error' | 'warning' | 'note';
  message: string;
  hint: string;
  /** A word of the agent's `hooks` field to point at. */
  word?: string;
  /** Where to report a fault that all agents share. */
  file?: string;
  /** `check --fix` repairs it, by writing our entries anew. */
  fixable?: boolean;
}

export const UPDATE = `Run ${inlineCommand('update')}.`;

/**
 * The hint for any file of an exported plugin, which `update` and `check --fix` do not write to.
 */
export const EXPORT_AGAIN = `Fix the agent where it came from, then run ${inlineCommand('export')} again, with --force.`;
