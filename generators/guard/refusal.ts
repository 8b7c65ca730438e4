import type { Call } from './types.ts';

/** The advice for a step that the agent should not try again in other words. */
export const LEAVE_TO_CALLER =
  'Do not look for another way. Leave this step to your caller, and name it in your report.';

/** A call that must not run: `message` says why, and `way` shows what to do instead. */
export class Refusal extends Error {
  way: string | undefined;
  /** The guard knows that the call changes something. Otherwise it only cannot tell. */
  writes = false;
  /** The simple command that was refused, if the fault lies in one. */
  call: Call | undefined;
  /** The entry of `run` that lifts this built-in refusal of `work`, such as `git commit *`. */
  pattern: string | undefined;

  constructor(why: string, way?: string) {
    super(why);
    this.way = way;
  }
}

export function refuse(why: string, way?: string): never {
  throw new Refusal(why, way);
}

/** For a call that is known to change something, so that nobody is advised to allow it lightly. */
export function refuseWrite(why: string, way?: string): never {
  throw Object.assign(new Refusal(why, way), { writes: true });
}

/** The refusal that `check` throws, if any. */
export function refusalOf(check: () => void): Refusal | undefined {
  try {
    check();
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/** What `compute` returns, or undefined if it refuses. */
export function unlessRefused<Result>(compute: () => Result): Result | undefined {
  try {
    return compute();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** Other people's text, short enough for a message. */
export function quoted(text: string): string {
  return `\`${text.length > 60 ? `${text.slice(0, 57)}...` : text}\``;
}

/** At most two lines, whatever the quoted text holds. */
export function refusalText(error: unknown): string {
  const { message, way } = asRefusal(error);
  return [`Refused: ${message}.`, way]
    .map((line) => (line ? `${line.replace(/[\p{Cc}\p{Cf}\u2028\u2029]+/gu, ' ')}\n` : ''))
    .join('');
}

function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const why = `the guard could not judge this call (${error})`;
  return new Refusal(why, 'Try a simpler form, or tell the user.');
}
