// Runs the built command once for each message, and answers when the command has nothing left to do.
const { readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname, join } = require('node:path');
const { compileFunction } = require('node:vm');

const [, , cli] = process.argv;
const dist = dirname(cli);
const home = process.cwd();
const requireOnce = createRequire(cli);
const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];
const compiled = new Map();

/** Our own chunks are compiled once but start afresh in each run, so no run sees another's caches. */
function freshRequire() {
  const modules = new Map();
  return function load(name) {
    if (!name.startsWith('./') || name.startsWith('./library.')) return requireOnce(name);
    if (modules.has(name)) return modules.get(name).exports;
    const filename = join(dist, name);
    if (!compiled.has(name)) {
      compiled.set(name, compileFunction(readFileSync(filename, 'utf8'), PARAMETERS, { filename }));
    }
    const module = { exports: {} };
    modules.set(name, module);
    compiled.get(name)(module.exports, load, module, filename, dist);
    return module.exports;
  };
}

process.on('message', ({ args, cwd, env }) => {
  const printed = { stdout: '', stderr: '' };
  for (const name of Object.keys(printed)) {
    process[name].removeAllListeners('error');
    process[name].write = (text) => {
      printed[name] += text;
      return true;
    };
  }
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.argv = [process.execPath, cli, ...args];
  process.exitCode = 0;
  process.chdir(cwd);

  process.channel.unref();
  process.once('beforeExit', () => {
    // Windows cannot delete a folder that a process is in.
    process.chdir(home);
    process.channel.ref();
    process.send({ status: process.exitCode, ...printed });
  });
  freshRequire()('./main.cjs');
});
