// Usage: npm test [-- part-of-a-path...]
import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { buildSync } from 'esbuild';
import fs from 'fs-extra';
import pLimit from 'p-limit';
import { packagePath } from '../generators/shared/paths.ts';
import { installTools, npm } from './support/install.ts';
import { installedPackage } from './support/package.ts';
import { IS_THOROUGH } from './support/thorough.ts';
import { verdict } from './support/verdict.ts';

const FILE_TIME_LIMIT_MS = 20 * 60_000;
const COMPILED = '.compiled';

const filters = process.argv.slice(2);
// Source maps slow every file's start, so a full local run goes without them.
const NODE_FLAGS = IS_THOROUGH || filters.length > 0 ? ['--enable-source-maps'] : [];

/** These start first, so that the run does not end with one long file on one core. */
const SLOWEST = [
  'rehearse/',
  'other-tools/real',
  'protection/',
  'docs/',
  'cli/package',
  'launches',
  'plan/',
  'plop/',
  'harmless',
];

function testFiles(folder) {
  return fs.readdirSync(packagePath(folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : testFiles(path);
    return path.endsWith('.test.ts') ? [path] : [];
  });
}

function rank(file) {
  const index = SLOWEST.findIndex((part) => file.includes(part));
  return index < 0 ? SLOWEST.length : index;
}

function secondsSince(start) {
  return `${((performance.now() - start) / 1000).toFixed(1)} s`;
}

/** Compiling all files at once saves each of them the start of tsx. */
function compile(files) {
  fs.emptyDirSync(packagePath(COMPILED));
  buildSync({
    absWorkingDir: packagePath(),
    entryPoints: files,
    outbase: '.',
    outdir: COMPILED,
    bundle: true,
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    sourcemap: true,
    sourcesContent: false,
  });
}

function runFile(file) {
  const start = performance.now();
  const source = fs.readFileSync(packagePath(file), 'utf8');
  const options = { cwd: packagePath(), timeout: FILE_TIME_LIMIT_MS, maxBuffer: 2 ** 28 };
  const args = [...NODE_FLAGS, `${COMPILED}/${file.replace(/\.ts$/, '.js')}`];
  return new Promise((resolve) => {
    execFile(process.execPath, args, options, (error, stdout, stderr) => {
      const result = verdict(source, stdout, error ? (error.code ?? error.signal) : 0);
      const title = `${secondsSince(start).padStart(7)}  ${file}`;
      if (result.failed === 0) console.log(`ok   ${title} (${result.passed})`);
      else console.log(`FAIL ${title}: ${result.problems.join('; ')}\n${stdout}${stderr}`);
      for (const name of result.notRun) console.log(`              not run: ${name}`);
      resolve(result);
    });
  });
}

async function runFiles(files) {
  if (files.length === 0) throw new Error('no test file matches');
  installTools(packagePath('test/tools'), { dev: IS_THOROUGH });
  npm(['run', '--silent', 'build'], packagePath());
  compile(files);
  // A full run installs the package once for all files. Otherwise a file does so if it needs to.
  if (filters.length === 0) installedPackage();
  // More than the cores, since a test often waits for a program or a terminal.
  const limit = pLimit(Math.min(availableParallelism() + 1, 6));
  files.sort((left, right) => rank(left) - rank(right));
  return Promise.all(files.map((file) => limit(runFile, file)));
}

function failedStart(error) {
  console.log(`FAIL ${error.message}`);
  return [{ passed: 0, failed: 1, notRun: [] }];
}

const isChosen = (file) => filters.length === 0 || filters.some((part) => file.includes(part));
const results = await runFiles(testFiles('test').filter(isChosen)).catch(failedStart);

const total = (figure) => results.reduce((sum, result) => sum + figure(result), 0);
const failed = total((result) => result.failed);
const notRun = total((result) => result.notRun.length);
console.log(`\nTook ${secondsSince(0)}.`);
if (notRun > 0) console.log(`${notRun} not run on this machine`);
console.log(`${total((result) => result.passed)} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
