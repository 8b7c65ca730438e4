import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { packagePath } from '../../generators/shared/paths.ts';
import { CLI } from './project.ts';

const pty = createRequire(packagePath('test/tools/package.json'))('node-pty');
const PATIENCE_MS = 60_000;
const QUIET_MS = 20;

export const KEY = {
  enter: '\r',
  down: '\u001b[B',
  up: '\u001b[A',
  clear: '\u0015',
  ctrlC: '\u0003',
  ctrlD: '\u0004',
};

/** Runs a Node program in a real pseudo-terminal of 80 columns. */
export function terminal(repo, args, { program = CLI, env = {}, rows = 40 } = {}) {
  const child = pty.spawn(process.execPath, [program, ...args], {
    cols: 80,
    rows,
    cwd: repo.root,
    env: { ...repo.env, ...env },
  });
  let raw = '';
  let read = 0;
  let status;
  child.onData((data) => {
    raw += data;
  });
  child.onExit(({ exitCode, signal }) => {
    status = signal ? `signal ${signal}` : exitCode;
  });
  const screen = () => stripVTControlCharacters(raw).replaceAll('\r', '');
  const until = async (isDone, what) => {
    for (const start = Date.now(); !isDone(); await sleep(5)) {
      if (status === undefined && Date.now() - start < PATIENCE_MS) continue;
      child.kill();
      throw new Error(`Waited in vain for ${what}. The screen:\n${screen()}`);
    }
  };
  // A prompt has taken its last key, and listens for the next, once it has stopped drawing.
  const quiet = async () => {
    for (let length = -1; length !== raw.length; await sleep(QUIET_MS)) length = raw.length;
  };
  return {
    screen,
    /** Waits for new output that holds `text`, then types each of `keys`. */
    async answer(text, ...keys) {
      await until(() => screen().includes(text, read), `"${text}"`);
      read = screen().indexOf(text, read) + text.length;
      for (const key of keys) {
        await quiet();
        child.write(key);
      }
    },
    async end() {
      await until(() => status !== undefined, 'the end');
      return { status, screen: screen(), raw };
    },
  };
}
