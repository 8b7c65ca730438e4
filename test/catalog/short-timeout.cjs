// Preloaded into the real command: the sandbox's time limit passes ten times as fast.
const vm = require('node:vm');

const { runInContext } = vm;
vm.runInContext = (code, context, { timeout }) =>
  runInContext(code, context, { timeout: Math.ceil(timeout / 10) });
