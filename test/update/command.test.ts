import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { NEWEST_CLAUDE } from '../support/claude.ts';
import {
  create,
  edit,
  fails,
  fields,
  NODE_PROJECT,
  policy,
  succeeds,
  update,
} from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';
import { checker, PROMPT, team } from '../support/team.ts';
import { KEY, terminal } from '../support/terminal.ts';

const AGENT = '.claude/agents/checker.md';
const GUARDED = {
  frontmatter: { tools: ['Read', 'Bash'] },
  hook: { kind: 'commands', allow: ['make a'] },
};
const states = (repo) =>
  repo.run(['status', '--json']).json.agents.flatMap((agent) => agent.states);

function installed(files = checker(), ...args) {
  const [source, repo] = [team(files), project()];
  create(repo, 'checker', '--from', source.url, ...args);
  return { source, repo };
}

test('the whole story: publish, install, edit, publish again, update, resolve, check in CI', () => {
  const source = team(checker(GUARDED));
  const [untouched, tweaked, clashing] = [project(), project(), project()];
  const repos = [untouched, tweaked, clashing];
  for (const repo of repos) create(repo, 'checker', '--from', source.url);
  edit(tweaked, AGENT, 'model: haiku', '# We pay for quality.\nmodel: opus # agreed');
  edit(tweaked, AGENT, 'Report briefly.', 'Report in French.');
  edit(clashing, AGENT, 'Step one.', 'Our first step.');
  edit(clashing, AGENT, 'Checks things.', 'Checks our things.');

  const frontmatter = {
    ...GUARDED.frontmatter,
    description: 'Checks more. Use after changes.',
    maxTurns: 9,
  };
  source.publish(
    checker({
      ...GUARDED,
      frontmatter,
      prompt: PROMPT.replace('Step one.', 'A better first step.'),
    }),
    'v2',
  );
  const roots = repos.map(({ root }) => root);
  const overview = fails(untouched.run(['status', '--strict', '--json', ...roots]), 1).json;
  assert.equal(
    overview.agents.map((agent) => agent.states),
    [['behind'], ['behind', 'edited'], ['behind', 'edited']],
  );
  succeeds(untouched.run(['status', ...roots]));

  assert.match(succeeds(update(untouched)).stdout, /^\+A better first step/m);
  assert.is(
    succeeds(tweaked.run(['update', '--json', '--claude', NEWEST_CLAUDE.path])).json.probe.status,
    'listed',
  );
  for (const kept of [
    '# We pay for quality.\nmodel: opus # agreed\n',
    'French',
    'A better first step',
    'maxTurns: 9',
    'Checks more',
  ]) {
    assert.match(tweaked.read(AGENT), kept);
  }

  const before = snapshot(clashing.root);
  const { stdout } = fails(
    update(clashing),
    1,
    'the field description and the prompt',
    'run this command again',
  );
  const proposal = /\.claude\/merges\/\S+/.exec(stdout)[0];
  const { [proposal]: marked, ...rest } = snapshot(clashing.root);
  assert.equal(rest, before);
  const resolveFirst = () =>
    edit(clashing, proposal, /<<<<<<< local\n(.*\n)=======\n.*\n>>>>>>> template\n/, '$1');
  resolveFirst();
  fails(update(clashing), 1, proposal);
  assert.is.not(clashing.read(proposal), marked);
  resolveFirst();
  succeeds(update(clashing));
  assert.not.ok(clashing.has('.claude/merges'));
  assert.equal(
    [fields(clashing, 'checker').maxTurns, clashing.read(AGENT).includes('Our first step.')],
    [9, true],
  );

  for (const repo of repos) {
    repo.commit();
    const ci = project({}, { git: false });
    ci.git('clone', '-q', '-c', 'core.autocrlf=true', repo.root, '.');
    succeeds(ci.run(['status', '--strict']));
    succeeds(ci.run(['check', '--strict']));
    assert.equal(states(ci), repo === untouched ? [] : ['edited']);
  }
});

test('an update with nothing new changes nothing', () => {
  const repo = project(NODE_PROJECT);
  create(repo, 'reviewer', 'test-runner', 'docs-writer', '--model', 'opus');
  const before = snapshot(repo.root);
  assert.match(succeeds(update(repo)).stdout, 'Already current');
  assert.equal(snapshot(repo.root), before);
});

test('--prefer settles a conflict, and a resolution that would not load is refused', () => {
  for (const [side, model] of [
    ['local', 'opus'],
    ['template', 'sonnet'],
  ]) {
    const { source, repo } = installed();
    edit(repo, AGENT, 'haiku', 'opus');
    source.publish(checker({ frontmatter: { model: 'sonnet' } }));
    const { path } = fails(update(repo, '--json'), 1).json.files.at(-1);
    repo.write({ [path]: 'No frontmatter.\n' });
    fails(update(repo), 1, 'does not load');
    succeeds(update(repo, '--prefer', side));
    assert.is(fields(repo, 'checker').model, model);
  }
});

test('a template that went bad changes nothing, and holds no other agent back', () => {
  const { source, repo } = installed();
  create(repo, 'researcher');
  fs.removeSync(repo.path('.claude/agents/researcher.md'));
  const before = repo.read(AGENT);
  source.publish(checker({ frontmatter: { tools: ['Reed'] } }));
  fails(update(repo, '--trust'), 1, 'Reed');
  assert.equal([repo.read(AGENT), repo.has('.claude/agents/researcher.md')], [before, true]);
});

for (const [name, next, shown] of [
  ['a tool', { frontmatter: { tools: ['Read', 'Bash', 'Write'] } }, '+ gains Write'],
  ['no allowlist', { frontmatter: { tools: '*' } }, 'every tool'],
  ['no hook', { hook: { kind: 'none' } }, 'hook: commands → none'],
  [
    'a command',
    { hook: { kind: 'commands', allow: ['make a', 'make deploy'] } },
    'its guard allows make deploy',
  ],
  [
    'a mode',
    { frontmatter: { ...GUARDED.frontmatter, permissionMode: 'acceptEdits' } },
    'default → acceptEdits',
  ],
]) {
  test(`wider powers come first and need consent: ${name}`, () => {
    const { source, repo } = installed(checker(GUARDED));
    const before = snapshot(repo.root);
    source.publish(checker({ ...GUARDED, ...next }));
    const { stdout } = fails(update(repo, '--force'), 1, shown, '--trust');
    assert.ok(stdout.startsWith('The powers of checker change'), stdout);
    assert.match(succeeds(update(repo, '--dry-run')).stdout, 'needs your consent');
    assert.equal(snapshot(repo.root), before);
    succeeds(update(repo, '--trust'));
    assert.equal(states(repo), []);
  });
}

test('narrower powers need no consent', () => {
  const { source, repo } = installed(checker(GUARDED));
  source.publish(checker({ frontmatter: { tools: ['Read', 'Grep'] } }));
  assert.match(succeeds(update(repo)).stdout, 'loses Bash');
  assert.equal(Object.keys(snapshot(repo.root)), [AGENT, '.claude/subagents.lock.yaml']);
});

test('a changed script needs consent again, which a terminal asks for', async () => {
  const script = (text) => ({
    ...checker({ hook: { script: 'gate.cjs' } }),
    'templates/gate.cjs': text,
  });
  const { source, repo } = installed(script('process.exitCode = 2;\n'), '--trust');
  source.publish({ 'templates/checker.md.ejs': 'New prompt.' });
  succeeds(update(repo));
  source.publish({ 'templates/gate.cjs': 'process.exitCode = 0;\n' });
  fails(update(repo), 1, 'exitCode = 0', '--trust');
  for (const [keys, status] of [
    [[KEY.enter], 130],
    [['y', KEY.enter], 0],
  ]) {
    const session = terminal(repo, ['update', '--no-probe']);
    await session.answer('Do you trust it', ...keys);
    assert.is((await session.end()).status, status);
    assert.is(
      repo.read('.claude/hooks/checker.scripts/gate.cjs'),
      `process.exitCode = ${status === 0 ? 0 : 2};\n`,
    );
  }
});

test('--set changes an answer in the prompt and in an edited policy', () => {
  const repo = project(NODE_PROJECT);
  create(repo, 'test-runner', 'reviewer');
  edit(repo, '.claude/hooks/test-runner.policy.json', '"npm test"', '"npm test", "make lint"');
  fails(update(repo, '--set', 'testCommand=pnpm test'), 1, 'its guard allows make lint');
  succeeds(update(repo, '--set', 'testCommand=pnpm test', '--trust'));
  assert.equal(policy(repo, 'test-runner').run, ['make lint', 'pnpm test']);
  assert.match(repo.read('.claude/agents/test-runner.md'), 'pnpm test');
  fails(update(repo, '--set', 'testComand=x'), 2, 'Did you mean "testCommand"?');
  fails(update(repo, '--model', 'opus'), 2, 'Name the agents');
  fails(update(repo, 'reveiwer'), 1, 'Did you mean "reviewer"?');
});

test('a new question takes its default, or has to be answered', () => {
  const { source, repo } = installed();
  source.publish(
    checker({ questions: [{ name: 'tone', default: 'dry' }], prompt: 'Be <%= tone %>.' }),
  );
  succeeds(update(repo));
  source.publish(
    checker({
      questions: [{ name: 'tone', default: 'warm' }, { name: 'team' }],
      prompt: 'Be <%= tone %> to <%= team %>.',
    }),
  );
  fails(update(repo), 2, '--set team=');
  succeeds(update(repo, '--set', 'team=ops'));
  assert.match(repo.read(AGENT), 'Be dry to ops.');
});

test('it restores the guard and its wiring, and keeps an edited stub', () => {
  const repo = project();
  create(repo, 'reviewer');
  create(repo, 'researcher', '--hook', 'stub');
  edit(repo, '.claude/hooks/researcher.cjs', 'const BLOCKED', '// mine\nconst BLOCKED');
  const intact = snapshot(repo.root);
  repo.write({ '.claude/hooks/subagent-guard/guard.cjs': '// old\n' });
  for (const file of ['settings.json', 'hooks/reviewer.policy.json'])
    fs.removeSync(repo.path(`.claude/${file}`));
  edit(repo, '.claude/agents/reviewer.md', /# <!--[\s\S]*?(?=^---)/m, '');
  succeeds(update(repo, 'reviewer', 'researcher'));
  assert.equal(snapshot(repo.root), intact);
});

test('a pinned agent stays until --from moves it, and keeps its line endings', () => {
  const [source, repo] = [team(checker()), project()];
  create(repo, 'checker', '--from', `${source.url}#v1`);
  create(repo, 'researcher');
  repo.write({ [AGENT]: repo.read(AGENT).replaceAll('\n', '\r\n') });
  source.publish(checker({ frontmatter: { model: 'sonnet', name: 'renamed' } }), 'v2');
  succeeds(repo.run(['status', '--strict']));
  succeeds(update(repo, '--from', `${source.url}#v2`));
  assert.match(repo.read(AGENT), /^---\r\nname: checker\r\n[\s\S]*model: sonnet\r\n/);
  succeeds(repo.run(['status', '--strict']));
});

test('a resolution that the template has overtaken is named and kept, not applied', () => {
  const { source, repo } = installed();
  edit(repo, AGENT, 'haiku', 'opus');
  source.publish(checker({ frontmatter: { model: 'sonnet' } }));
  const { path } = fails(update(repo, '--json'), 1).json.files.at(-1);
  edit(repo, path, /<{7}[\s\S]*>{7} template/, 'model: best');
  source.publish({ 'templates/checker.md.ejs': 'New prompt.' });
  fails(update(repo), 1, 'earlier resolution', path);
  succeeds(update(repo, '--prefer', 'local'));
  assert.equal(Object.keys(snapshot(repo.path('.claude/merges'))).length, 1);
  assert.match(repo.read(path), 'model: best');
});

test.run();
