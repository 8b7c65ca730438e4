// Most of a short run goes into starting Node and compiling the command. A warm process does that
// once for all the runs of a test file.
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { packagePath } from '../../generators/shared/paths.ts';

const answered = new Int32Array(new SharedArrayBuffer(4));
let port;

function connect(cli) {
  const { port1, port2 } = new MessageChannel();
  const workerData = { port: port2, answered, cli };
  const options = { workerData, transferList: [port2], execArgv: [] };
  new Worker(packagePath('test/support/warm-thread.cjs'), options).unref();
  return port1;
}

/** Gives `status`, `stdout` and `stderr`, as `spawnSync` would. */
export function runWarm(cli, args, { cwd, env, timeout }) {
  port ??= connect(cli);
  Atomics.store(answered, 0, 0);
  port.postMessage({ args, cwd, env });
  if (Atomics.wait(answered, 0, 0, timeout) === 'timed-out') {
    // Its answer may still come, and must not be taken for that of a later run.
    console.error(`The command did not end: ${args.join(' ')}`);
    process.exit(1);
  }
  return receiveMessageOnPort(port).message;
}
