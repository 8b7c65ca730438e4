import { createHash } from 'node:crypto';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import fs from 'fs-extra';

export function npm(args, cwd) {
  const { status } = spawn.sync('npm', args, { cwd, stdio: 'inherit' });
  if (status !== 0) throw new Error(`npm ${args.join(' ')} failed in ${cwd}`);
}

/** Installs a package of tools, unless this lockfile is installed already. */
export function installTools(folder, { dev = false } = {}) {
  const stamp = join(folder, 'node_modules/.installed');
  const lock = createHash('sha256')
    .update(fs.readFileSync(join(folder, 'package-lock.json')))
    .digest('hex');
  const installed = fs.existsSync(stamp) ? fs.readFileSync(stamp, 'utf8') : '';
  if (installed === `${lock} true` || installed === `${lock} ${dev}`) return;
  npm(['ci', dev ? '--include=dev' : '--omit=dev', '--loglevel=error'], folder);
  fs.writeFileSync(stamp, `${lock} ${dev}`);
}
