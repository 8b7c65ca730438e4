// Passes messages between a test, which blocks while it waits, and the warm process.
const { fork } = require('node:child_process');
const { join } = require('node:path');
const { workerData } = require('node:worker_threads');

const { port, answered, cli } = workerData;
let child;

function answer(result) {
  port.postMessage(result);
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
}

function start() {
  const options = { env: {}, execArgv: [], stdio: ['ignore', 'ignore', 'inherit', 'ipc'] };
  child = fork(join(__dirname, 'warm-process.cjs'), [cli], options);
  child.on('message', answer);
  child.on('exit', (code, signal) => {
    child = undefined;
    answer({ status: null, stdout: '', stderr: `The command crashed with ${code ?? signal}.` });
  });
}

port.on('message', (request) => {
  if (!child) start();
  child.send(request);
});
