// Preloaded into the real command: the sandbox's time limit passes ten times as fast.
const vm = require('node:vm');

const { runInNewContext } = vm;
vm.runInNewContext = (code, context, { timeout }) =>
  runInNewContext(code, context, { timeout: Math.ceil(timeout / 10) });
