import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { joinModules } from '../../generators/build/guard.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { project, scratchFolder } from '../support/project.ts';
import { installGuard, runGuard } from './support.ts';

const tools = createRequire(packagePath('test/tools/package.json'));
const ESLINT = packagePath('test/tools/node_modules/eslint/bin/eslint.js');
const PRETTIER = packagePath('test/tools/node_modules/prettier/bin/prettier.cjs');
const BIOME = packagePath('node_modules/@biomejs/biome/bin/biome');
const GUARD_FOLDER = '.claude/hooks/subagent-guard';

let created;

/** A copy of a repo in which the real command has made an agent of each hook kind. */
function hostRepo(files = {}) {
  if (!created) {
    created = project({
      'package.json': '{ "scripts": { "test": "node --test" } }\n',
      'docs/a.md': '',
    });
    for (const args of [
      ['reviewer'],
      ['test-runner'],
      ['docs-writer'],
      ['db-reader'],
      ['researcher', '--hook', 'stub', '--tools', 'Read,Bash'],
    ]) {
      const { status, stdout, stderr } = created.run([...args, '--yes', '--no-probe']);
      assert.is(status, 0, stdout + stderr);
    }
  }
  const repo = project(files);
  fs.copySync(created.path('.claude'), repo.path('.claude'));
  return repo;
}

function runTool(repo, program, ...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], {
    cwd: repo.root,
    env: { ...repo.env, NO_COLOR: '1' },
    encoding: 'utf8',
  });
  assert.is(status, 0, `${args.join(' ')}\n${stdout}${stderr}`);
}

function guardProgram(repo) {
  return repo.read(`${GUARD_FOLDER}/guard.cjs`);
}

function assertStatusPasses(repo) {
  const { status, stdout, stderr } = repo.run(['status', '--json']);
  assert.is(status, 0, stdout + stderr);
  assert.not.match(stdout, 'its file is edited');
}

test('what we write passes ESLint, with its recommended rules or with none', () => {
  const recommended = `require(${JSON.stringify(tools.resolve('@eslint/js'))}).configs.recommended`;
  const repo = hostRepo({
    'recommended.cjs': `module.exports = [${recommended}];`,
    'none.cjs': 'module.exports = [{}];',
  });
  for (const config of ['recommended.cjs', 'none.cjs']) {
    runTool(repo, ESLINT, '--config', config, '--max-warnings', '0', '.claude');
  }
});

test("what we write passes Biome's lint, and the guard its format check too", () => {
  const repo = hostRepo();
  runTool(repo, BIOME, 'lint', '--error-on-warnings', '.claude');
  runTool(repo, BIOME, 'check', '--error-on-warnings', GUARD_FOLDER);
});

test("what we write passes Prettier's check", () => {
  runTool(hostRepo(), PRETTIER, '--check', '.claude');
});

test('formatters with other options leave the guard byte for byte, and status passing', () => {
  const repo = hostRepo();
  const before = guardProgram(repo);
  const prettier = `--no-semi --single-quote --use-tabs --print-width=40 --trailing-comma=none
    --no-bracket-spacing --arrow-parens=avoid --quote-props=consistent --insert-pragma`;
  runTool(repo, PRETTIER, '--write', ...prettier.split(/\s+/), '.claude');
  assert.ok(guardProgram(repo) === before, 'Prettier changed the guard');
  const biome = '--semicolons=as-needed --indent-style=space --indent-width=8 --line-width=40';
  runTool(repo, BIOME, 'format', '--write', ...biome.split(' '), '.claude');
  runTool(repo, BIOME, 'check', '--write', '--unsafe', GUARD_FOLDER);
  assert.ok(guardProgram(repo) === before, 'Biome changed the guard');
  assertStatusPasses(repo);
});

test('a formatter that asks for CRLF changes only line ends, and status still passes', () => {
  const repo = hostRepo();
  const before = guardProgram(repo);
  runTool(repo, PRETTIER, '--write', '--end-of-line=crlf', '.claude');
  runTool(repo, BIOME, 'format', '--write', '--line-ending=crlf', '.claude');
  assert.ok(guardProgram(repo).replaceAll('\r\n', '\n') === before);
  assertStatusPasses(repo);
});

test("the guard works while the project's package.json has a merge conflict", () => {
  const repo = project({ 'package.json': '<<<<<<< HEAD\n{}\n' });
  installGuard(repo.path('.claude'), {});
  const statuses = ['git diff', 'touch x'].map((command) => {
    const call = { tool_name: 'Bash', tool_input: { command }, cwd: repo.root };
    return runGuard(repo.path('.claude'), call, repo.env).status;
  });
  assert.equal(statuses, [0, 2]);
});

test("the guard's build keeps every spelling of an import, and two things of one name", async () => {
  const folder = scratchFolder({
    'first.ts': `import path from 'node:path';
      const name: string = path.basename('a/b');
      export const first = name;`,
    'main.ts': `import { extname as ending } from 'node:path';
      import * as paths from "node:path";
      import { first as renamed } from './first.ts';
      // Stays.
      const name: string = ending('c.d');
      report([renamed, name, paths.posix.sep].join(' '));`,
  });
  const script = await joinModules(join(folder, 'main.ts'));
  const reports = [];
  runInNewContext(script, { require: tools, report: (text) => reports.push(text) });
  assert.equal(reports, ['b .d /']);
  assert.match(script, '// Stays.');
});

test.run();
