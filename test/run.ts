// Usage: npm test [-- part-of-a-path...]
import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import fs from 'fs-extra';
import { packagePath } from '../generators/shared/paths.ts';
import { installTools, npm } from './support/install.ts';
import { verdict } from './support/verdict.ts';

const FILE_TIME_LIMIT_MS = 20 * 60_000;

function testFiles(folder) {
  return fs.readdirSync(packagePath(folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : testFiles(path);
    return path.endsWith('.test.ts') ? [path] : [];
  });
}

function runFile(file) {
  return new Promise((resolve) => {
    const options = { cwd: packagePath(), timeout: FILE_TIME_LIMIT_MS, maxBuffer: 2 ** 28 };
    execFile(process.execPath, ['--import', 'tsx', file], options, (error, stdout, stderr) => {
      const result = verdict(
        fs.readFileSync(packagePath(file), 'utf8'),
        stdout,
        error ? (error.code ?? error.signal) : 0,
      );
      if (result.failed === 0) console.log(`ok    ${file} (${result.passed})`);
      else console.log(`FAIL  ${file}: ${result.problems.join('; ')}\n${stdout}${stderr}`);
      resolve(result);
    });
  });
}

const filters = process.argv.slice(2);
const queue = testFiles('test').filter(
  (file) => filters.length === 0 || filters.some((part) => file.includes(part)),
);
const totals = { passed: 0, failed: 0 };

if (queue.length === 0) {
  console.log('FAIL  no test file matches');
  totals.failed++;
} else {
  installTools(packagePath('test/tools'), { dev: Boolean(process.env.CI) });
  npm(['run', '--silent', 'build'], packagePath());
}

async function work() {
  for (let file = queue.shift(); file; file = queue.shift()) {
    const { passed, failed } = await runFile(file);
    totals.passed += passed;
    totals.failed += failed;
  }
}
await Promise.all(Array.from({ length: Math.min(availableParallelism(), 4) }, work));

console.log(`\n${totals.passed} passed, ${totals.failed} failed`);
process.exitCode = totals.failed > 0 ? 1 : 0;
