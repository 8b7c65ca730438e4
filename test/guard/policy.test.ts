import { createRequire } from 'node:module';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import {
  askGuard,
  entryText,
  opensEverything,
  parsePolicy,
  policyText,
  presetOf,
  runEntryProblem,
} from '../../generators/guard/index.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { fixture, project } from '../support/project.ts';
import { assertTable, policyWith } from './support.ts';

const { root } = project({ 'web/a.md': '', 'deploy.sh': '' });

/** As version 0.1.0 wrote them. */
const FORMAT_1 = fixture('policies-1.json');

function ask(fields, tool, input) {
  return askGuard({ policy: policyWith(fields), agent: 'a', folder: root, tool, input });
}

test('a policy of format 1 keeps its kind, and means the same once written as format 2', () => {
  const kinds = { reviewer: 'read-only', commands: 'commands', paths: 'paths', sql: 'sql' };
  for (const [name, kind] of Object.entries(kinds)) {
    const { policy } = parsePolicy(FORMAT_1[name]);
    assert.is(presetOf(policy), kind);
    assert.equal(parsePolicy(policyText(policy)), { policy });
  }
});

test("in format 1, a final * is the shell's glob and opens no arguments", () => {
  const { policy } = parsePolicy(FORMAT_1.commands);
  const table = `
+ rm -f *
+ gh pr view
+ cd web && npm test
- rm -f
- rm -f web/a.md
- rm -f * ../other
- npm run lint --script-shell=./deploy.sh`;
  assertTable(table, root, policy);
  assertTable(table, root, { run: policy.run.map(entryText) });
});

test('a mistake in a policy is named', () => {
  const mistakes = [
    [{ kind: 'sql' }, /`kind` is not one of version, shell, run/],
    [{ shell: 'any' }, /"shell" must be one of read-only, sql, work/],
    [{ run: 'npm test' }, /"run" must be a list/],
    [{ run: [{ exact: 'ls', more: 1 }] }, /"run" must be a list/],
    [{ edit: ['../a'] }, /`..\/a` cannot work/],
    [{ memory: true }, /"memory" must be one of/],
    [{ deny: 'git push' }, /"deny" must be a list/],
    [{ deny: ['a && b'] }, /`a && b` cannot work: it must be one plain command/],
    [{ deny: ['*'] }, /names no command/],
    [{ edit: ['!../a'] }, /`..\/a` cannot work/],
    [{ edit: ['!'] }, /it is empty/],
    [{ version: 2, shell: 'work' }, /"version" must be 3/],
    [{ version: 2, deny: ['git push'] }, /"version" must be 3/],
    [{ version: 2, edit: ['**', '!db'] }, /"version" must be 3/],
    [{ version: 1, kind: 'work' }, /"kind" must be one of/],
  ];
  for (const [fields, cause] of mistakes)
    assert.match(parsePolicy(JSON.stringify({ version: 3, ...fields })).problem, cause);
});

test('any policy is written as Prettier would, and reads back the same with a BOM and CRLF', async () => {
  const prettier = createRequire(packagePath('test/tools/package.json'))('prettier');
  const name = fc.string({ unit: fc.constantFrom(...'abc é文'), maxLength: 70, size: 'max' });
  const entry = fc.oneof(
    name.map((text) => `x "${text}"`),
    name.map((text) => ({ exact: `x ${text} *` })),
  );
  const policies = fc.record(
    {
      run: fc.array(entry, { maxLength: 3 }),
      edit: fc.array(
        name.map((text) => `x${text}`),
        { maxLength: 3 },
      ),
      deny: fc.array(entry, { maxLength: 3 }),
      denyPaths: fc.array(
        name.map((text) => `x${text}`),
        { maxLength: 3 },
      ),
      memory: fc.constant('local'),
    },
    { requiredKeys: [] },
  );
  const survives = async (fields) => {
    const policy = policyWith(JSON.parse(JSON.stringify(fields)));
    const text = policyText(policy);
    assert.is(text, await prettier.format(text, { parser: 'json' }));
    assert.equal(parsePolicy(`\uFEFF${text.replaceAll('\n', '\r\n')}`), { policy });
  };
  await fc.assert(fc.asyncProperty(policies, survives), { seed: 1, numRuns: 150 });
});

test('a pattern matches whole words, and all around them is judged as ever', () => {
  for (const pattern of ['helm get *', 'helm get:*', 'Bash(helm get *)', 'Bash(helm get:*)']) {
    assertTable(
      `
+ helm get
+ 'helm' "get" values "$name" -o json | jq .
+ cd web && timeout 9 helm get values $(ls)
+ ls | xargs helm get
- helm getx
- helm "$verb" values
- helm get values; helm delete x
- helm get values | sh
- helm get $(rm x)
- helm get values > out
- KUBECONFIG=other helm get values
- cd .. && helm get values`,
      root,
      { run: [pattern] },
    );
  }
});

test('only the last command of a pattern takes arguments, and a path stays in its folder', () => {
  assertTable(
    `
+ rm -f log && ./deploy.sh --dry-run staging
- rm -f log web/a.md
- cd web && ./deploy.sh --dry-run`,
    root,
    { run: ['rm -f log && ./deploy.sh --dry-run *'] },
  );
});

test('a pattern that cannot work is named', () => {
  const problems = {
    '*': /names no command/,
    'Bash(*)': /names no command/,
    'Read(docs/**)': /only a rule for Bash/,
    'Bash(git * main)': /only at its end/,
    'a | b *': /only plain commands/,
  };
  for (const [entry, problem] of Object.entries(problems))
    assert.match(runEntryProblem(entry), problem);
});

test('a pattern that lets any program run is told from one that does not', () => {
  const open = `bash *, /bin/sh -c *, npx *, npx -y:*, Bash(git *), git -C web *, env *, env A=1 node *,
    python3 -m *, uv run *, uv run python *, pnpm exec *, timeout 60 *, xargs *, cd web && make *`;
  const narrow = `bash, bash deploy.sh *, npx jest *, git log *, gh pr view *, kubectl get *,
    python -m pytest *, npm run lint *, timeout 60 helm get *`;
  assert.equal(
    open.split(/,\s+/).filter((entry) => !opensEverything(entry)),
    [],
  );
  assert.equal(narrow.split(/,\s+/).filter(opensEverything), []);
  assert.not(opensEverything({ exact: 'bash *' }));
});

test('running, editing and SQL combine', () => {
  const policy = { shell: 'sql', run: ['make seed'], edit: ['web/**'] };
  assert.is(presetOf(policyWith(policy)), 'sql+commands+paths');
  assertTable(
    "+ make seed && psql -X -c 'SELECT 1'\n- make drop\n+ touch web/b.md\n- touch b.md",
    root,
    policy,
  );
  assert.is(ask(policy, 'Write', { file_path: 'web/b.md' }), undefined);
  assert.match(ask(policy, 'Write', { file_path: 'deploy.sh' }).way, 'You may write `web/**`');
});

test('a refusal gives the narrowest entries that allow the call, and whether it is known to write', () => {
  const advice = (command) => {
    const { writes, allowWith } = ask({}, 'Bash', { command });
    return [writes, allowWith?.run];
  };
  assert.equal(advice('timeout 9 make lint 2>&1 | tail'), [false, ['make lint']]);
  assert.equal(advice('cd web && A=1 make a; make b'), [
    false,
    ['cd web && A=1 make a', 'cd web && make b'],
  ]);
  assert.equal(advice('make lint && rm *'), [true, ['make lint', 'rm *;']]);
  assert.equal(advice('git commit -m x'), [true, ['git commit -m x']]);
  assert.equal(advice('ls > out'), [true, undefined]);
  assert.equal(ask({}, 'Edit', { file_path: 'web/a.md' }).allowWith, {
    run: [],
    edit: ['web/a.md'],
  });
  assert.is(ask({}, 'Edit', { file_path: '.claude/settings.json' }).allowWith, undefined);
});

test.run();
