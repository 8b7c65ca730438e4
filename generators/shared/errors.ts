/** A failure that users can fix: the message names the cause and the hint the next step. */
export class UserError extends Error {
  readonly exitCode: number = 1;

  constructor(
    message: string,
    readonly hint: string,
    /** More keys for the JSON document. */
    readonly details: object = {},
  ) {
    super(message);
  }
}

export class UsageError extends UserError {
  override readonly exitCode: number = 2;
}

export class Cancelled extends UserError {
  override readonly exitCode: number = 130;

  constructor(outcome: string = 'Nothing was written.') {
    super('Cancelled.', outcome);
  }
}

const SYSTEM_HINTS: Record<string, string> = {
  EACCES: 'Check its permissions, then run the command again.',
  EPERM: 'Check its permissions, then run the command again.',
  EROFS: 'Run the command in a folder that can be written to.',
  ENOSPC: 'Free some disk space, then run the command again.',
  EDQUOT: 'Free some disk space, then run the command again.',
  ELOOP: 'Fix the symbolic link that points at itself.',
};

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Whether the operating system refused something, as opposed to a bug of ours. */
export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && 'syscall' in error;
}

/** Gives any thrown value the form that users see. */
export function asUserError(error: unknown): UserError {
  if (error instanceof UserError) return error;
  if (isSystemError(error)) {
    return new UserError(
      error.message,
      SYSTEM_HINTS[errorCode(error) ?? ''] ?? 'Check that path, then try again.',
    );
  }
  const trace = error instanceof Error ? error.stack : String(error);
  return new UserError(
    `Unexpected failure: ${trace}`,
    'This is a bug in create-subagent. Please report it.',
  );
}
