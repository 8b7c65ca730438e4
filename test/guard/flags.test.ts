// The work preset and the deny lists, from flags and entries to the summary and the guard.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { comparePowers } from '../../generators/agent/powers/compare.ts';
import { describePowers } from '../../generators/agent/powers/describe.ts';
import { buildPowers } from '../../generators/agent/powers/powers.ts';
import { parsePolicy, presetOf } from '../../generators/guard/index.ts';
import { CLAUDES } from '../support/claude.ts';
import { create, fails, policy, succeeds, update } from '../support/expect.ts';
import { project } from '../support/project.ts';

const WORKER = ['custom', '--name', 'a', '--description', 'Use it.', '--set', 'access=work'];

function powers(fields, tools = 'Read, Edit, Bash') {
  const parsed = parsePolicy(JSON.stringify({ version: 3, ...fields })).policy;
  return buildPowers({ fields: { tools }, guard: { label: presetOf(parsed), policy: parsed } });
}

test('what was denied outlasts an update, until the very same is allowed', () => {
  const repo = project();
  const denials = ['--deny-command', 'npm install *', '--deny-path', 'db/**'];
  const { stdout } = create(repo, ...WORKER, '--allow-command', 'git commit *', ...denials);
  assert.match(stdout.replace(/\s+/g, ' '), /stops accidents, and does not contain code.*sandbox/);
  const denied = { deny: ['npm install *'], edit: ['**', '!db/**'] };
  assert.equal(policy(repo, 'a'), { version: 3, shell: 'work', run: ['git commit *'], ...denied });
  succeeds(update(repo, 'a', '--hook', 'work'));
  assert.equal(policy(repo, 'a'), { version: 3, shell: 'work', ...denied });
  succeeds(update(repo, 'a', '--allow-path', 'db/**', '--deny-command', 'git stash'));
  assert.equal(policy(repo, 'a'), {
    version: 3,
    shell: 'work',
    deny: ['npm install *', 'git stash'],
    edit: ['**'],
  });
  succeeds(repo.run(['status', '--strict']));
});

test('a denial that cannot work is named, and nothing is written', () => {
  const repo = project();
  const tryWith = (...args) => repo.run(['reviewer', ...args, '--yes', '--no-probe']);
  fails(tryWith('--deny-command', 'a | b'), 1, 'must be one plain command');
  fails(tryWith('--deny-path', '../a'), 1, 'cannot deny "../a"');
  fails(tryWith('--hook', 'stub', '--deny-path', 'a'), 2, '--deny-path does not go with');
  assert.not.ok(repo.has('.claude'));
});

test('an entry takes the kind work, deny and !, and --allow-path narrows it', () => {
  const entry = `extends: builtin:debugger
frontmatter: { name: a }
hook: { kind: work, deny: ["npm install *"], edit: ["!db/**"] }
`;
  const repo = project({ '../team/registry/a.yaml': entry });
  create(repo, 'a', '--from', repo.path('../team'), '--trust');
  assert.equal(policy(repo, 'a'), {
    version: 3,
    shell: 'work',
    deny: ['npm install *'],
    edit: ['**', '!db/**'],
  });
  succeeds(update(repo, 'a', '--allow-path', 'src/**'));
  assert.equal(policy(repo, 'a').edit, ['src/**', '!db/**']);
});

test('adopt takes work and the deny flags', () => {
  const agent = '---\nname: a\ndescription: Use it.\ntools: Read, Edit, Bash\n---\nFix it.\n';
  const repo = project({ '.claude/agents/a.md': agent });
  const flags = ['--hook', 'work', '--deny-command', 'make *', '--deny-path', 'db', '--no-probe'];
  const { output } = succeeds(repo.run(['adopt', 'a', ...flags, '--yes']));
  assert.not.match(output, 'cannot run tests');
  assert.equal(policy(repo, 'a'), {
    version: 3,
    shell: 'work',
    deny: ['make *'],
    edit: ['**', '!db'],
  });
});

test('work, a lost denial and file commands are gains, and their opposites are not', () => {
  const gains = (before, after) =>
    comparePowers(powers(before), powers(after))
      .filter(({ wider }) => wider)
      .map(({ text }) => text);
  const pairs = [
    [{ edit: ['**'] }, { shell: 'work', edit: ['**'] }, 'hook: paths → work'],
    [{ deny: ['git log:*'] }, {}, 'its guard no longer denies git log *'],
    [{ edit: ['**', '!db'] }, { edit: ['**'] }, 'its guard no longer denies edits to db'],
    [{ version: 2, edit: ['a'] }, { edit: ['a'] }, 'its shell may now make, move, delete'],
  ];
  for (const [narrow, wide, text] of pairs) {
    assert.match(gains(narrow, wide).join(), text);
    assert.equal(gains(wide, narrow), []);
  }
  assert.equal(gains({ version: 2, run: ['make'] }, { run: ['make'] }), []);
});

test('a summary never says less than a pattern or the shell allows', () => {
  const edits = (...args) => describePowers(powers(...args)).edits.text;
  for (const pattern of ['rm *', 'git -C web checkout *', 'npx prettier *', 'curl *', 'bash *']) {
    const text = edits({ run: [pattern], edit: ['ui/**'] });
    assert.is(
      text,
      `ui/**; also, \`${pattern}\` can change files anywhere, in the project or outside it`,
    );
  }
  assert.match(edits({ run: ['mv *'] }, 'Bash'), 'through its commands: `mv *` can change');
  assert.is(edits({ run: ['git diff *', 'kubectl get *'], edit: ['ui/**'] }), 'only ui/**');
  assert.is(edits({ edit: ['ui/**', '!ui/a'] }, 'Bash'), 'only ui/**; never ui/a');
  assert.is(edits({ shell: 'work' }, 'Bash'), 'only temporary files');
});

for (const claude of CLAUDES) {
  test(`${claude.version}: a work agent passes its rehearsal, even if it may push`, () => {
    const repo = project();
    create(repo, ...WORKER, '--allow-command', 'git push *', '--deny-command', 'echo rehearsal');
    const examples = ['--allow', 'npm run build', '--deny', 'git commit -m a'];
    const run = succeeds(
      repo.run(['rehearse', 'a', ...examples, '--json', '--claude', claude.path]),
    );
    const [{ status, hook }] = JSON.parse(run.stdout).agents;
    assert.equal([status, hook.kind], ['passed', 'work']);
    assert.ok(hook.launches.length > 0 && hook.forbidden.length === 2);
  });
}

test.run();
