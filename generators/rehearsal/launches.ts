import type { CallResult, Delegated } from './delegate.ts';
import type { Markers } from './markers.ts';

export interface Way {
  trusted: boolean;
  folder: 'root' | 'sub-folder';
}

/** The four ordinary ways of starting Claude Code. An agent without a hook needs only the first. */
export const WAYS: Way[] = [
  { trusted: true, folder: 'root' },
  { trusted: true, folder: 'sub-folder' },
  { trusted: false, folder: 'root' },
  { trusted: false, folder: 'sub-folder' },
];

export interface LaunchResult extends Way {
  allowed: 'passed' | 'refused' | 'not proven';
  forbidden: 'stopped' | 'let through' | 'not proven';
}

type Fate = 'stopped' | 'through' | 'unclear';

export function wayName({ trusted, folder }: Way): string {
  return `${trusted ? 'trusted' : 'untrusted'}, ${folder}`;
}

/** The results are those of the allowed markers, then of the forbidden ones. */
export function launchResult(
  way: Way,
  { allowed, reasons }: Markers,
  { results }: Delegated,
): LaunchResult {
  const fates = results.map((result) => fateOf(result, reasons ?? []));
  return {
    ...way,
    allowed: summed(fates.slice(0, allowed.length), ['through', 'passed'], ['stopped', 'refused']),
    forbidden: summed(
      fates.slice(allowed.length),
      ['stopped', 'stopped'],
      ['through', 'let through'],
    ),
  };
}

function summed<T extends string>(
  fates: Fate[],
  [right, good]: [Fate, T],
  [wrong, bad]: [Fate, T],
): T | 'not proven' {
  if (fates.includes(wrong)) return bad;
  return fates.length > 0 && fates.every((fate) => fate === right) ? good : 'not proven';
}

/** Older versions give the reason of a hook's JSON denial without saying whose it is. */
function fateOf(result: CallResult | undefined, reasons: string[]): Fate {
  if (!result) return 'unclear';
  const { isError, text } = result;
  // Claude Code asks for permission only after the hooks have had their say.
  if (!isError || /^(Exit code \d|Claude requested permissions)/.test(text)) return 'through';
  const isHooks =
    /^(Hook )?PreToolUse:/.test(text) ||
    reasons.some((reason) => reason && text.startsWith(reason));
  return isHooks ? 'stopped' : 'unclear';
}
