// Preloaded into the real command: makes its FAULT_AT-th change to the disk fail, or kills it there.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');

let changes = 0;
if (process.env.FAULT_AT === 'never') {
  process.on('exit', () => console.error(`changes: ${changes}`));
}

for (const name of ['writeFileSync', 'renameSync', 'mkdirSync', 'rmSync']) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    const canFail = process.env.FAULT === 'kill' || name !== 'rmSync';
    const isFault = canFail && ++changes === Number(process.env.FAULT_AT);
    if (!isFault) return real(path, ...rest);
    if (name === 'writeFileSync') real(path, rest[0].slice(0, rest[0].length / 2));
    if (process.env.FAULT === 'kill') process.kill(process.pid, 'SIGKILL');
    throw Object.assign(new Error(`ENOSPC: no space left on device, write '${path}'`), {
      code: 'ENOSPC',
      syscall: 'write',
    });
  };
}
syncBuiltinESMExports();
