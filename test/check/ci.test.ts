import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import fs from 'fs-extra';
import { test } from 'uvu';
import { parse, stringify } from 'yaml';
import { packagePath } from '../../generators/shared/paths.ts';
import { create, edit, fails, NODE_PROJECT, succeeds } from '../support/expect.ts';
import { installedPackage, npmEnv } from '../support/package.ts';
import { BASH, ciTest, posixTest, testWith } from '../support/platform.ts';
import { project, scratchFolder } from '../support/project.ts';
import { A, agent } from './support.ts';

const ACTION = '.github/actions/check';
const read = (file) => fs.readFileSync(packagePath(file), 'utf8');
const filesIn = (folder) => fs.readdirSync(packagePath(folder)).map((name) => `${folder}/${name}`);
const SETUP = '.github/actions/setup';
const action = parse(read(`${ACTION}/action.yml`));
const pages = ['README.md', 'templates/team-repo/README.md', ...filesIn('docs')];
const shipped = ['.github/workflows', 'templates/team-repo/.github/workflows'].flatMap(filesIn);
const shown = pages
  .flatMap((page) => [...read(page).matchAll(/^```yaml\r?\n([\s\S]*?)^```/gm)])
  .map(([, text]) => text)
  .filter((text) => /^jobs:/m.test(text));
const unattended = ['docs/ci.md', ...shipped, ...filesIn(ACTION), ...filesIn(SETUP)].map(read);
const everyText = [...pages.map(read), ...unattended].join('\n');

/** Runs the action's steps as a runner would. Gives their exit codes, output and job summary. */
function runAction(workspace, env, given, folder = ACTION) {
  const action = parse(read(`${folder}/action.yml`));
  const temp = scratchFolder({ summary: '', path: '' });
  const inputs = Object.fromEntries(
    Object.entries(action.inputs ?? {}).map(([name, input]) => [
      name,
      given[name] ?? input.default,
    ]),
  );
  const values = { inputs, runner: { temp } };
  const expand = (text) =>
    text.replace(/\$\{\{ (\w+)\.(\w+) \}\}/g, (_, of, key) => values[of][key]);
  const runner = {
    RUNNER_TEMP: temp,
    GITHUB_STEP_SUMMARY: join(temp, 'summary'),
    GITHUB_PATH: join(temp, 'path'),
    GITHUB_ACTION_PATH: packagePath(folder),
  };
  const results = [];
  for (const step of action.runs.steps) {
    if (!step.if && results.some(({ status }) => status !== 0)) continue;
    const own = Object.entries(step.env).map(([name, value]) => [name, expand(value)]);
    const options = {
      cwd: resolve(workspace, expand(step['working-directory'] ?? '.')),
      env: { ...env, ...runner, ...Object.fromEntries(own) },
      encoding: 'utf8',
    };
    results.push(
      spawnSync(BASH, ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], options),
    );
  }
  return {
    statuses: results.map(({ status }) => status),
    output: results.map(({ stdout, stderr }) => stdout + stderr).join(''),
    summary: fs.readFileSync(runner.GITHUB_STEP_SUMMARY, 'utf8'),
    path: fs.readFileSync(runner.GITHUB_PATH, 'utf8').trim(),
  };
}

posixTest(
  'the action passes a sound repo, and annotates a pull request that opens an agent',
  () => {
    const origin = project({ ...NODE_PROJECT, 'app/index.js': '' });
    create(origin, 'reviewer', 'test-runner');
    const base = origin.commit();
    const inputs = { package: join(installedPackage(), 'create-subagent'), directory: 'app' };
    const sound = runAction(origin.root, origin.env, { ...inputs, base: '', strict: 'true' });
    assert.deepEqual(sound.statuses, [0, 0, 0], sound.output);
    assert.match(
      sound.summary,
      /^\| test-runner \|.* \| commands \| runs: only \\`npm test\\`.* \|$/m,
    );

    edit(
      origin,
      '.claude/hooks/reviewer.policy.json',
      '"read-only"',
      '"read-only", "run": ["bash *"]',
    );
    origin.commit();
    origin.git('clone', '--quiet', '--depth=1', pathToFileURL(origin.root).href, '../checkout');
    const config = join(
      scratchFolder({ 'rules.yaml': 'rules: { unguarded-shell: error }' }),
      'rules.yaml',
    );
    const { statuses, output, summary } = runAction(origin.path('../checkout'), origin.env, {
      ...inputs,
      base,
      config,
    });
    assert.deepEqual(statuses, [0, 1, 1], output);
    for (const [level, title] of [
      ['error', 'unguarded-shell'],
      ['warning', 'More power'],
      ['error', 'weakened'],
    ]) {
      assert.match(
        output,
        new RegExp(`^::${level} file=\\.claude/agents/reviewer\\.md,.*title=${title}::`, 'm'),
      );
    }
    assert.match(summary, /^\| reviewer \| its guard allows bash \\\*.* \| \*\*yes\*\* \|$/m);
  },
);

posixTest('the action fetches a private base into a checkout that another user owns', async () => {
  const origin = project({ [A]: agent() });
  for (const name of '0123456789') {
    origin.write({ [`.claude/agents/${name}.md`]: agent('tools: Read, LS', `b${name}`) });
  }
  origin.commit();
  origin.git('switch', '-qc', 'work');
  origin.write({ [A]: agent('tools: Read, Write') });
  origin.commit();
  origin.git('clone', '--quiet', '--depth=1', pathToFileURL(origin.root).href, '../checkout');
  const server = spawn(process.execPath, [packagePath('test/check/private-git.cjs'), 't0ken'], {
    cwd: origin.path('..'),
    env: origin.env,
  });
  try {
    const url = String(await once(server.stdout, 'data')).trim();
    origin.git('-C', '../checkout', 'remote', 'set-url', 'origin', `${url}/repo`);
    const env = { ...origin.env, GITHUB_SERVER_URL: url, GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' };
    const inputs = { package: join(installedPackage(), 'create-subagent'), base: 'main' };
    const run = (token) => runAction(origin.path('../checkout'), env, { ...inputs, token });

    assert.match(run('wrong').output, /^::error::.*could not be fetched.*"token"/m);
    const { statuses, output } = run('t0ken');
    assert.deepEqual(statuses, [0, 0, 0], output);
    const warnings = output.match(/^::warning .*/gm);
    assert.ok(warnings.length > 10);
    assert.match(warnings[0], /title=More power::.*Write/);
    assert.doesNotMatch(output + origin.read('../checkout/.git/config'), /t0ken/);
  } finally {
    server.kill();
  }
});

test('--base says so where another user owns the repo', () => {
  const repo = project({ [A]: agent() });
  repo.commit();
  const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' };
  fails(repo.run(['check', '--base', 'main'], { env }), 1, /Another user owns/, /safe\.directory/);
});

ciTest('by default the actions build their own source', () => {
  const repo = project({ [A]: agent() });
  const { statuses, output, path } = runAction(repo.root, npmEnv(), {}, SETUP);
  assert.deepEqual(statuses, [0], output);
  const options = { cwd: repo.root, env: repo.env, encoding: 'utf8' };
  const { stdout } = spawnSync(BASH, [join(path, 'create-subagent'), 'check'], options);
  assert.match(stdout, /1 of 1 file loads/);
});

testWith('actionlint')('actionlint accepts every workflow that we ship or show', () => {
  const workflowOf = (steps, on = 'push') =>
    stringify({ on, jobs: { job: { 'runs-on': 'ubuntu-latest', steps } } });
  // actionlint does not look into an action's steps, so they are also given to it as a workflow.
  const inputs = Object.fromEntries(
    Object.keys(action.inputs).map((name) => [name, { type: 'string' }]),
  );
  const workflows = [
    ...shipped.map(read),
    ...shown.map((text) => text.replace(/<owner>\/create-subagent\/(\S+)@\S+/, './$1')),
    workflowOf(action.runs.steps, { workflow_call: { inputs } }),
  ];
  assert.ok(shown.length >= 3);
  const repo = project(
    Object.fromEntries(workflows.map((text, n) => [`.github/workflows/${n}.yml`, text])),
  );
  for (const folder of [ACTION, SETUP]) fs.copySync(packagePath(folder), repo.path(folder));
  const lint = () => {
    const { status, stdout, error } = spawnSync('actionlint', {
      cwd: repo.root,
      env: repo.env,
      encoding: 'utf8',
    });
    return { status, output: error?.message ?? stdout };
  };
  succeeds(lint());
  repo.write({
    '.github/workflows/bad.yml': workflowOf([{ uses: `./${ACTION}`, with: { strickt: true } }]),
  });
  assert.match(lint().output, /strickt/);
});

test('nothing that runs unattended fetches our name from a registry', () => {
  const FETCH =
    /(?:npx|dlx|bunx|npm (?:exec|create|init|install|i))(?: -\S+)* (?:create-)?subagent/;
  for (const text of [...unattended, ...shown]) assert.doesNotMatch(text, FETCH);
  assert.doesNotMatch(everyText, /create-subagent@/);
  assert.equal(action.inputs.package.default, '');
});

test('the recipes pin our actions to this version', () => {
  const { version } = JSON.parse(read('package.json'));
  const pins = everyText.match(/(?<=create-subagent\/\.github\/\S+@)\S+/g);
  assert.deepEqual([...new Set(pins)], [`v${version}`]);
});

test('no workflow uses an action that runs on Node 20', () => {
  const firstOnNode24 = {
    'actions/checkout': 5,
    'actions/setup-node': 5,
    'anthropics/claude-code-action': 1,
    'github/codeql-action/upload-sarif': 4,
  };
  const used = [...everyText.matchAll(/uses: (?!<owner>)(\S+)@v(\d+)/g)];
  assert.ok(used.length > 5);
  assert.deepEqual(
    used.filter(([, name, major]) => !(major >= firstOnNode24[name])).map(([text]) => text),
    [],
  );
});

test.run();
