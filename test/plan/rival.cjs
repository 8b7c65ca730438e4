// Preloaded into a run: after its RIVAL_AT-th look at the lock, another run goes from start to finish.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');

const { NODE_OPTIONS, RIVAL_AT, RIVAL = 'reviewer --name rival --no-probe', ...env } = process.env;
const { readFileSync } = fs;
let reads = 0;

fs.readFileSync = (path, ...rest) => {
  const content = readFileSync(path, ...rest);
  const holdsLock = fs.existsSync(`.claude/.subagent-${process.pid}.busy`);
  if (String(path).endsWith('subagents.lock.yaml') && !holdsLock && ++reads === Number(RIVAL_AT)) {
    spawnSync(process.execPath, [process.argv[1], ...RIVAL.split(' ')], { env });
  }
  return content;
};
require('node:module').syncBuiltinESMExports();
