import spawn from 'cross-spawn';
import { endGroup, endTree } from './process-tree.ts';
import { onOneLine } from './values.ts';

const MAX_OUTPUT = 16 * 1024 * 1024;
const GRACE_MS = 1000;

export interface RunOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeLimitMs: number;
  input?: string;
  /** Keeps standard input open until the output matches, for a server that exits at its end. */
  endInputAt?: RegExp;
  signal?: AbortSignal;
  /** Lets the program prompt on the user's terminal, as ssh does, and lets Ctrl-C reach it. */
  keepsTerminal?: boolean;
}

export interface ProgramRun {
  /** Undefined if the program did not end by itself. */
  status: number | undefined;
  stdout: string;
  stderr: string;
  /** Why there is no status, worded to follow the program's name. */
  failure?: string;
  timedOut?: boolean;
  /** The system's error code, if the program could not be started. */
  startError?: string;
}

/** Runs a program to its end or its time limit, and leaves none of its process group behind. */
export function runProgram(
  program: string,
  args: string[],
  options: RunOptions,
): Promise<ProgramRun> {
  const { cwd, env, timeLimitMs, input, endInputAt, signal, keepsTerminal } = options;
  signal?.throwIfAborted();
  const child = spawn(program, args, {
    cwd,
    env,
    // This gives it a process group of its own, and no terminal.
    detached: !keepsTerminal && process.platform !== 'win32',
    windowsHide: !keepsTerminal,
  });
  const run: ProgramRun = { status: undefined, stdout: '', stderr: '' };
  const timers: NodeJS.Timeout[] = [];
  return new Promise((resolve) => {
    const finish = (): void => {
      for (const timer of timers) clearTimeout(timer);
      signal?.removeEventListener('abort', interrupt);
      endGroup(child);
      for (const stream of child.stdio) stream?.destroy();
      resolve(run);
    };
    const stop = (failure: string): void => {
      if (run.failure) return;
      run.failure = failure;
      endTree(child);
      timers.push(setTimeout(finish, GRACE_MS));
    };
    const interrupt = (): void => stop('was interrupted');
    signal?.addEventListener('abort', interrupt);
    const deadline = setTimeout(() => {
      run.timedOut = true;
      stop(`did not finish within ${timeLimitMs / 1000} s`);
    }, timeLimitMs);
    timers.push(deadline);
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream]?.setEncoding('utf8').on('data', (chunk: string) => {
        if (run[stream].length < MAX_OUTPUT) run[stream] += chunk;
        else stop('printed without end');
        if (endInputAt?.test(run.stdout)) child.stdin?.end();
      });
    }
    // A program may end without reading its input; its status says how it went.
    child.stdin?.on('error', () => child.stdin?.destroy());
    if (endInputAt) child.stdin?.write(input);
    else child.stdin?.end(input);
    child.on('error', (error: NodeJS.ErrnoException) => {
      run.startError = error.code;
      run.failure = `could not be started (${error.code})`;
      finish();
    });
    child.on('exit', (status, killedBy) => {
      clearTimeout(deadline);
      if (status === null) run.failure ??= `was ended by ${killedBy}`;
      else if (!run.failure) run.status = status;
      // What it started may hold the pipes open.
      timers.push(setTimeout(finish, GRACE_MS));
    });
    child.on('close', finish);
  });
}

/** A time limit that users can set, in seconds, with an environment variable. */
export function readTimeLimitMs(variable: string | undefined, defaultSeconds: number): number {
  const seconds = Number(variable) > 0 ? Number(variable) : defaultSeconds;
  // A timer set for longer than this fires at once.
  return Math.min(seconds * 1000, 2 ** 31 - 1);
}

/** The start of what a program printed, to quote in a message. */
export function excerpt({ stderr, stdout }: ProgramRun): string {
  const text = onOneLine((stderr.trim() || stdout.trim()).slice(0, 1000));
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}
