import { type ChildProcess, spawnSync } from 'node:child_process';
import { errorCode } from './errors.ts';

/** Ends what is left of the process group that `child` leads. */
export function endGroup({ pid }: ChildProcess): void {
  if (pid !== undefined && process.platform !== 'win32') send(-pid, 'SIGKILL');
}

/** Ends a program with all that it started, since Claude Code puts hooks in groups of their own. */
export function endTree({ pid, exitCode, signalCode }: ChildProcess): void {
  if (pid === undefined || exitCode !== null || signalCode !== null) return;
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
    return;
  }
  // Stop it first, so that it starts nothing after `ps` has listed the processes.
  signalGroup(pid, 'SIGSTOP');
  const { status, stdout } = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], {
    encoding: 'utf8',
    timeout: 5000,
  });
  if (status === 0) {
    const table = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
    for (const member of familyOf(pid, table)) signalGroup(member, 'SIGKILL');
  } else {
    // Slim containers have no `ps`. Asked to stop, Claude Code ends its hooks itself.
    signalGroup(pid, 'SIGTERM');
    signalGroup(pid, 'SIGCONT');
  }
}

function familyOf(pid: number, table: number[][]): number[] {
  const children = table.filter(([, parent]) => parent === pid).map(([child]) => child as number);
  return [...children.flatMap((child) => familyOf(child, table)), pid];
}

/** Signals a process, with its group if it leads one. */
function signalGroup(pid: number, signal: NodeJS.Signals): void {
  if (!send(-pid, signal)) send(pid, signal);
}

/** A negative id names a group. Gives false if there is no such process or group. */
function send(id: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(id, signal);
  } catch (error) {
    // macOS says EPERM when only zombies are left.
    if (errorCode(error) !== 'ESRCH' && errorCode(error) !== 'EPERM') throw error;
    return false;
  }
}
