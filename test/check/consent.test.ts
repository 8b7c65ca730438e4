import assert from 'node:assert/strict';
import fc from 'fast-check';
import { test } from 'uvu';
import { repairForInstall } from '../../generators/agent/repair/index.ts';
import { loadAgent } from '../../generators/claude/loader.ts';
import { effectiveTools } from '../../generators/claude/tools.ts';
import { snapshot } from '../support/project.ts';
import { KEY, terminal } from '../support/terminal.ts';
import { A, agent, described, inspected, repoWith } from './support.ts';

const nameless = (lines) => agent(lines).replace('name: a\n', '');
const parked = (lines) => `\n${agent(lines)}`;

/** What the case shows; the file; what `--fix` makes of it; and what `--fix --trust` does. */
const CASES = [
  [
    'lower-case tools stay dead, while a needless name goes',
    agent('tools: Read, Grep, bash, write, TodoRead\nmax_turns: 3'),
    agent('tools: Read, Grep, bash, write\nmaxTurns: 3'),
    agent('tools: Read, Grep, Bash, Write\nmaxTurns: 3'),
  ],
  [
    'MultiEdit does not become Edit',
    agent('tools: Read, MultiEdit'),
    agent('tools: Read, MultiEdit'),
    agent('tools: Read, Edit'),
  ],
  [
    'a name is fixed where the agent has the power anyway',
    agent('tools: Edit, MultiEdit, Bash, grep'),
    agent('tools: Edit, Bash, Grep'),
    agent('tools: Edit, Bash, Grep'),
  ],
  [
    'a misspelt key is fixed, since the agent had every tool',
    agent('allowed-tools: read, bash'),
    agent('tools: Read, Bash'),
    agent('tools: Read, Bash'),
  ],
  [
    'a nameless file does not wake with every tool',
    nameless('model: haiku'),
    nameless('model: haiku'),
    agent('model: haiku'),
  ],
  [
    'a nameless file wakes with its reading tools only',
    nameless('tools: read, bash'),
    agent('tools: Read, bash'),
    agent('tools: Read, Bash'),
  ],
  [
    'a parked file does not wake into a raised mode',
    parked('tools: Read\npermissionMode: bypassPermissions'),
    parked('tools: Read\npermissionMode: bypassPermissions'),
    agent('tools: Read\npermissionMode: bypassPermissions'),
  ],
  [
    'fixing a cut does not bring back the memory behind it',
    '---\nname: a\ntools: Read\ndescription: Use a --- b\nmemory: user\n---\nBody.\n',
    '---\nname: a\ntools: Read\ndescription: Use a --- b\nmemory: user\n---\nBody.\n',
    '---\nname: a\ntools: Read\ndescription: "Use a -\\x2d- b"\nmemory: user\n---\nBody.\n',
  ],
  [
    'a rename that would leave a new error is never made',
    described('Use when: it fails.', 'allowed-tools: Bash(git:*)'),
    described('"Use when: it fails."', 'allowed-tools: Bash(git:*)'),
    described('"Use when: it fails."', 'allowed-tools: Bash(git:*)'),
  ],
  [
    'a file does not wake into more errors than it had',
    nameless('tools: Bash(git:*), Write(docs/**)'),
    nameless('tools: Bash(git:*), Write(docs/**)'),
    nameless('tools: Bash(git:*), Write(docs/**)'),
  ],
];

// Each case is a project of its own, so that two runs of the command cover them all.
const fileOf = (index) => `p${index}/${A}`;
const projects = repoWith(Object.fromEntries(CASES.map(([, text], n) => [fileOf(n), text])));
const promised = inspected(projects, { paths: ['.'] }).findings;
const [plain, trusted] = [['--yes'], ['--trust']].map((flags) => {
  const { findings } = projects.run(['check', '.', '--fix', '--json', ...flags]).json;
  return { findings, files: snapshot(projects.root) };
});

for (const [index, [title, , harmless, withConsent]] of CASES.entries()) {
  test(title, () => {
    const file = fileOf(index);
    assert.deepEqual([plain.files[file], trusted.files[file]], [harmless, withConsent]);
    const left = plain.findings.filter((finding) => finding.file === file);
    assert.equal(
      left.some(({ fixAdds }) => fixAdds?.length > 0),
      harmless !== withConsent,
    );
  });
}

test('what was called fixable is gone, and nothing is left to promise', () => {
  const key = ({ file, message }) => `${projects.path(file)} ${message}`;
  const left = new Set(plain.findings.map(key));
  const fixable = promised.filter((finding) => finding.fixable);
  assert.ok(fixable.length > 5);
  assert.deepEqual(
    fixable.filter(({ file, message }) => left.has(`${file} ${message}`)),
    [],
  );
  assert.deepEqual(
    plain.findings.filter((finding) => finding.fixable),
    [],
  );
  assert.deepEqual(
    trusted.findings.filter(({ fixable, fixAdds }) => fixable || fixAdds),
    [],
  );
});

test('a finding says what its repair would add, and how to consent', () => {
  const { stdout } = repoWith({ [A]: agent('tools: Read, bash, write') }).run(['check']);
  assert.match(stdout, /4:14 warning unknown-tool \(a repair would add Bash, Write\)/);
  assert.match(stdout, /--fix --trust/);
});

test('on a terminal each gain is a question of its own, and Enter means no', async () => {
  const repo = repoWith({ [A]: agent('tools: Read, bash, write') });
  const session = terminal(repo, ['check', '--fix']);
  await session.answer('gains Bash.', KEY.enter);
  await session.answer('gains Write.', 'y', KEY.enter);
  await session.end();
  assert.equal(repo.read(A), agent('tools: Read, bash, Write'));
});

test('a file that changes while the question waits is not overwritten', async () => {
  const repo = repoWith({ [A]: agent('tools: Read, bash') });
  const session = terminal(repo, ['check', '--fix']);
  await session.answer('gains Bash.');
  repo.write({ [A]: agent('tools: Grep') });
  await session.answer('', 'y', KEY.enter);
  assert.equal((await session.end()).status, 1);
  assert.equal(repo.read(A), agent('tools: Grep'));
});

test("a collection's file is installed with the tools that it really has", () => {
  const installed = repairForInstall(agent('tools: read, LS, bash, MultiEdit, Write'), 'a.md');
  assert.equal(installed, agent('tools: Read, Glob, Write'));
});

test('without consent no generated file gains a tool, a mode or an error', () => {
  const names = fc.subarray(
    ['Read', 'grep', 'bash', 'Bash(ls)', 'MultiEdit', 'Write', 'task', 'LS'],
    { minLength: 1 },
  );
  const list = (...keys) =>
    fc.tuple(fc.constantFrom(...keys), names).map(([key, tools]) => `${key}: ${tools.join(', ')}`);
  const text = fc
    .tuple(
      fc.constantFrom('---', '\n---'),
      fc.constantFrom('name: NAME', 'Name: NAME', '# No name'),
      list('tools', 'allowed-tools', 'x'),
      fc.constantFrom('description: Use it.', 'description: Use: it.', 'description: Use --- it.'),
      list('disallowedTools', 'disallowed-tools', 'y'),
      fc.constantFrom('color: red', 'memory: user', 'permissionMode: acceptEdits'),
    )
    .map((lines) => `${lines.join('\n')}\n---\nBody.\n`);
  const texts = fc.sample(text, { seed: 10, numRuns: 400 });
  const repo = repoWith(
    Object.fromEntries(
      texts.map((each, n) => [`.claude/agents/f${n}.md`, each.replace('NAME', `f${n}`)]),
    ),
  );
  const before = snapshot(repo.root);
  const errorsBefore = inspected(repo).findings.filter(({ severity }) => severity === 'error');
  const { files, findings } = repo.run(['check', '--fix', '--json']).json;
  assert.ok(files.length > 50);
  for (const { path } of files) {
    const was = loadAgent(before[path]);
    const earlier = was.loads ? was.fields : { tools: 'Read, Grep, Glob' };
    const now = loadAgent(repo.read(path)).fields;
    const had = effectiveTools(earlier);
    const searches = had.all || had.tools.includes('Bash') ? ['Grep', 'Glob'] : [];
    const gained = effectiveTools(now).tools.filter(
      (tool) => ![...had.tools, ...searches].includes(tool),
    );
    assert.deepEqual(gained, [], before[path]);
    assert.equal(now.permissionMode, earlier.permissionMode, before[path]);
    const errors = findings.filter(({ file, severity }) => file === path && severity === 'error');
    assert.ok(errors.length <= errorsBefore.filter(({ file }) => file === repo.path(path)).length);
  }
});

test.run();
