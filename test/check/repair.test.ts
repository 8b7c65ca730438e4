import assert from 'node:assert/strict';
import fc from 'fast-check';
import { test } from 'uvu';
import { repairText } from '../../generators/agent/repair/index.ts';
import { loadAgent } from '../../generators/claude/loader.ts';
import { agentFile, agentFiles } from '../claude/generate.ts';
import { agentsSeenBy } from '../claude/real.ts';
import { CLAUDES } from '../support/claude.ts';
import { snapshot } from '../support/project.ts';
import { A, agent, inspected, repoWith } from './support.ts';

const repair = (text, name) => repairText(text, name).text;
const isRepairable = ({ fixable, fixAdds }) => fixable || fixAdds !== undefined;
const file = (frontmatter) => `---\n${frontmatter}\n---\n\nBody: with --- and # left alone.  \n`;
const named = (lines) => file(`name: a\n${lines}`);
const withFields = (lines) => named(`description: Use it.\n${lines}`);

const REPAIRS = [
  ...[
    [
      'description: Use when: it "fails".\n# Why\nmodel: haiku # cheap',
      'description: "Use when: it \\"fails\\"."\n# Why\nmodel: haiku # cheap',
    ],
    ['description: Use for these:', 'description: "Use for these:"'],
    ['description: Fixes #12 fast.', 'description: "Fixes #12 fast."'],
    ['description: #1 checker', 'description: "#1 checker"'],
    ['description: "Fast" or "slow"', 'description: "\\"Fast\\" or \\"slow\\""'],
    ['description: "Use on "check it" today"', 'description: "Use on \\"check it\\" today"'],
    ["description: 'The user's code'", 'description: "The user\'s code"'],
    ['description: "Checks C:\\projects"', 'description: "Checks C:\\\\projects"'],
    ['description: a --- b\ntools: Read', 'description: "a -\\x2d- b"\ntools: Read'],
    ['description: One\nand two.\nversion: 1', 'description: |-\n  One\n  and two.\nversion: 1'],
    ['description: |\nUnindented.', 'description: |\n  Unindented.'],
    ['description: One.\n  Example: a', 'description: |-\n  One.\n  Example: a'],
    [
      'description: Examples:\n\n<example>\nuser: "Hi"\n</example>\n\n# Few\nallowed-tools: Read',
      'description: |-\n  Examples:\n\n  <example>\n  user: "Hi"\n  </example>\n\n# Few\ntools: Read',
    ],
    ['Description: Use it.', 'description: Use it.'],
    ['description:Use it.', 'description: Use it.'],
  ].map((pair) => pair.map(named)),
  ...[
    ['tools: [\n  Read,\n]', 'tools: [\n  Read,\n  ]'],
    [
      'hooks:\n  Stop:\n    - matcher: *\n      hooks:\n        - type: command\n          command: "$D"/x.sh a: b',
      'hooks:\n  Stop:\n    - matcher: "*"\n      hooks:\n        - type: command\n          command: "\\"$D\\"/x.sh a: b"',
    ],
    ['tools: *', 'tools: "*"'],
    ['tools:\n\t- Read', 'tools:\n  - Read'],
    [
      'allowedTools: read # few\nmax_turns: 3\nmodle: haiku',
      'tools: Read # few\nmaxTurns: 3\nmodel: haiku',
    ],
    ['tools: read, web_fetch, MultiEdit, LS', 'tools: Read, WebFetch, Edit, Glob'],
    ['tools: Edit, MultiEdit, Read, TodoRead # LS', 'tools: Edit, Read # LS'],
    ['tools: ["BashOutput", "bash"]', 'tools: ["Bash"]'],
    ['tools:\n  - LS # lists\n  - Glob\n  - TodoRead', 'tools:\n  # lists\n  - Glob'],
    ['disallowed-tools: bash', 'disallowedTools: Bash'],
  ].map((pair) => pair.map(withFields)),
  [`\uFEFF${agent()}`, agent()],
  [`\n \n${agent()}`, agent()],
  [file('# Ours\ndescription: Use it.'), file('# Ours\nname: a\ndescription: Use it.')],
  [file('name: 123\ndescription: Use it.'), file('name: "123"\ndescription: Use it.')],
];

const LEFT_ALONE = [
  withFields('tools: Read, bash(git log)'),
  withFields('tools: Read, Bsh'),
  withFields('tools: TodoRead'),
  withFields('tools: Read\nallowed-tools: Bash'),
  withFields('tools: Read\nMemory: user\npermission-mode: bypassPermissions\nmode: opus'),
  withFields('tools: [Read, Grep'),
  named('description: Use it. # A comment'),
  named('description: [TODO]'),
  named('description: Hi\n<example>\ntools: Bash\n</example>\ntools: Read'),
  file('model: haiku'),
  named('description: Use it.\n  tools: Read'),
  named('description: Use for:\nallowed-tools: search'),
  `# Title\n${agent()}`,
  '',
];

function lineOnlyIn(text, other) {
  const lines = other.split('\n');
  return JSON.stringify(text.split('\n').find((line, index) => line !== lines[index]));
}

for (const [before, after] of REPAIRS) {
  test(`--fix turns ${lineOnlyIn(before, after)} into ${lineOnlyIn(after, before)}`, () => {
    assert.equal(repair(before, 'a.md'), after);
    assert.equal(repair(before.replaceAll('\n', '\r\n'), 'a.md'), after.replaceAll('\n', '\r\n'));
    assert.ok(inspected(repoWith({ [A]: before })).findings.some(isRepairable));
    assert.ok(!inspected(repoWith({ [A]: after })).findings.some(isRepairable));
  });
}

test('what has no one right answer stays and is not called fixable', () => {
  for (const text of LEFT_ALONE) {
    assert.equal(repair(text, 'a.md'), text);
    assert.deepEqual(inspected(repoWith({ [A]: text })).findings.filter(isRepairable), []);
  }
});

test('any repair is idempotent, keeps the body and the line endings', () => {
  const holds = (make) => {
    const text = make('a');
    const repaired = repair(text, 'a.md');
    if (repaired === text) return;
    assert.equal(repair(repaired, 'a.md'), repaired);
    assert.equal(repaired.slice(repaired.indexOf('\n---')), text.slice(text.indexOf('\n---', 2)));
    assert.equal(/(?<!\r)\n/.test(repaired), /(?<!\r)\n/.test(text));
    if (/^tools:/m.test(text)) assert.ok('tools' in loadAgent(repaired).fields);
  };
  fc.assert(fc.property(agentFile, holds), { seed: 4, numRuns: 1500 });
});

test('--dry-run shows the diff, --fix makes it, and a second run changes nothing', () => {
  const repo = repoWith({ [A]: agent('allowed-tools: Read') });
  const before = snapshot(repo.root);
  const dry = repo.run(['check', '--fix', '--dry-run']);
  assert.match(dry.stdout, /^-allowed-tools: Read\n\+tools: Read$/m);
  assert.deepEqual([dry.status, snapshot(repo.root)], [1, before]);
  const { status, json } = repo.run(['check', '--fix', '--json']);
  assert.deepEqual(
    [status, json.files, repo.read(A)],
    [0, [{ path: A, action: 'change' }], agent()],
  );
  assert.deepEqual(repo.run(['check', '--fix', '--json']).json.files, []);
});

test('--fix does not wake a file that would push a working agent aside, nor rewrite bytes that are not UTF-8', () => {
  const latin = Buffer.from(agent('allowed-tools: Read # é', 'b'), 'latin1');
  const repo = repoWith({
    [A]: agent(),
    '.claude/agents/old/a.md': file('description: Old.'),
    '.claude/agents/b.md': latin,
  });
  assert.deepEqual(inspected(repo).findings.filter(isRepairable), []);
  assert.deepEqual(repo.run(['check', '--fix', '--trust', '--json']).json.files, []);
});

for (const claude of CLAUDES) {
  test(`Claude Code ${claude.version} loads the repaired files`, async () => {
    const texts = [
      ...agentFiles(300, 9).map(({ text }) => text),
      ...REPAIRS.map(([text], n) => text.replace('name: a', `name: r${n}`)),
    ];
    const repo = repoWith(
      Object.fromEntries(texts.map((text, n) => [`.claude/agents/f${n}.md`, text])),
    );
    const { files, agents } = repo.run(['check', '--fix', '--trust', '--json']).json;
    const real = new Set((await agentsSeenBy(claude, repo.root)).map(({ name }) => name));
    const repaired = agents.filter(({ file }) => files.some(({ path }) => path === file));
    assert.ok(repaired.length > 80);
    assert.deepEqual(
      repaired.filter(({ name }) => !real.has(name)).map(({ file }) => repo.read(file)),
      [],
    );
  });
}

test.run();
