import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import fs from 'fs-extra';
import { test } from 'uvu';
import { parse, stringify } from 'yaml';
import { packagePath } from '../../generators/shared/paths.ts';
import { create, edit, NODE_PROJECT, succeeds } from '../support/expect.ts';
import { installedPackage } from '../support/package.ts';
import { BASH, posixTest, testWith } from '../support/platform.ts';
import { project, scratchFolder } from '../support/project.ts';

const ACTION = '.github/actions/check';
const read = (file) => fs.readFileSync(packagePath(file), 'utf8');
const filesIn = (folder) => fs.readdirSync(packagePath(folder)).map((name) => `${folder}/${name}`);
const action = parse(read(`${ACTION}/action.yml`));
const pages = ['README.md', 'templates/team-repo/README.md', ...filesIn('docs')];
const shipped = ['.github/workflows', 'templates/team-repo/.github/workflows'].flatMap(filesIn);
const shown = pages
  .flatMap((page) => [...read(page).matchAll(/^```yaml\r?\n([\s\S]*?)^```/gm)])
  .map(([, text]) => text)
  .filter((text) => /^jobs:/m.test(text));
const everyText = [...pages, ...shipped, `${ACTION}/action.yml`].map(read).join('\n');

/** Runs the action's steps as a runner would. Gives their exit codes, output and job summary. */
function runAction(workspace, env, given) {
  const temp = scratchFolder({ summary: '' });
  const inputs = Object.fromEntries(
    Object.entries(action.inputs).map(([name, input]) => [name, given[name] ?? input.default]),
  );
  const values = { inputs, runner: { temp } };
  const expand = (text) =>
    text.replace(/\$\{\{ (\w+)\.(\w+) \}\}/g, (_, of, key) => values[of][key]);
  const runner = {
    RUNNER_TEMP: temp,
    GITHUB_STEP_SUMMARY: join(temp, 'summary'),
    GITHUB_ACTION_PATH: packagePath(ACTION),
  };
  const results = [];
  for (const step of action.runs.steps) {
    if (!step.if && results.some(({ status }) => status !== 0)) continue;
    const own = Object.entries(step.env).map(([name, value]) => [name, expand(value)]);
    const options = {
      cwd: resolve(workspace, expand(step['working-directory'])),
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
    assert.match(sound.summary, /^\| test-runner \|.* \| commands \| run npm test \|$/m);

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

testWith('actionlint')('actionlint accepts every workflow that we ship or show', () => {
  const workflowOf = (steps, on = 'push') =>
    stringify({ on, jobs: { job: { 'runs-on': 'ubuntu-latest', steps } } });
  // actionlint does not look into an action's steps, so they are also given to it as a workflow.
  const inputs = Object.fromEntries(
    Object.keys(action.inputs).map((name) => [name, { type: 'string' }]),
  );
  const workflows = [
    ...shipped.map(read),
    ...shown.map((text) => text.replace(/OWNER\/create-subagent\/(\S+)@\S+/, './$1')),
    workflowOf(action.runs.steps, { workflow_call: { inputs } }),
  ];
  assert.ok(shown.length >= 3);
  const repo = project(
    Object.fromEntries(workflows.map((text, n) => [`.github/workflows/${n}.yml`, text])),
  );
  fs.copySync(packagePath(ACTION), repo.path(ACTION));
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

test('whatever installs us unattended is pinned to this version', () => {
  const { version } = JSON.parse(read('package.json'));
  const pins = [
    ...everyText.matchAll(/npx (?:--yes|-y) create-subagent(?:@(\S+))?/g),
    ...everyText.matchAll(/create-subagent(?:\/\S+@v|@)(\d[\d.]*\d)/g),
  ];
  assert.ok(pins.length > 5);
  assert.deepEqual(
    pins.filter(([, pin]) => pin !== version).map(([text]) => text),
    [],
  );
});

test('no workflow uses an action that runs on Node 20', () => {
  const firstOnNode24 = {
    'actions/checkout': 5,
    'actions/setup-node': 5,
    'github/codeql-action/upload-sarif': 4,
  };
  const used = [...everyText.matchAll(/uses: (?!OWNER)(\S+)@v(\d+)/g)];
  assert.ok(used.length > 5);
  assert.deepEqual(
    used.filter(([, name, major]) => !(major >= firstOnNode24[name])).map(([text]) => text),
    [],
  );
});

test.run();
