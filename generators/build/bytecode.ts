import { execFileSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fs from 'fs-extra';
import { packagePath } from '../shared/paths.ts';

const COMMON_RUNS = [['reviewer', '--no-probe'], ['check'], ['--help']];

/** Saves bytecode for the common runs alone: that of every function would double the package's size. */
export function saveBytecode(): void {
  const project = fs.mkdtempSync(join(tmpdir(), 'subagent-build-'));
  const env = { CLAUDE_CONFIG_DIR: join(project, 'user'), SystemRoot: process.env.SystemRoot };
  try {
    fs.ensureDirSync(join(project, '.git'));
    for (const args of COMMON_RUNS) {
      const warmUp = ['--import', 'tsx', 'generators/build/warm-up.ts', ...args, '--dir', project];
      execFileSync(process.execPath, warmUp, { cwd: packagePath(), env, stdio: 'pipe' });
    }
  } finally {
    fs.removeSync(project);
  }
}
