import assert from 'node:assert/strict';
import fs from 'fs-extra';
import { Validator } from 'jsonschema';
import { test } from 'uvu';
import { parse } from 'yaml';
import { parseTeamRules } from '../../generators/check/team-rules.ts';
import { fails, succeeds } from '../support/expect.ts';
import { posixTest } from '../support/platform.ts';
import { team } from '../support/team.ts';
import { A, agent, described, repoWith } from './support.ts';

const CONFIG = '.claude/subagents.config.yaml';
const VAGUE = described('Checks things.');
const SILENCED = described(
  'Checks things.',
  'tools: Read\n# create-subagent-ignore: no-trigger -- hand-called',
);

function outcome(repo, args = [], options = {}) {
  const env = { XDG_CACHE_HOME: repo.path('../cache') };
  const { status, json } = repo.run(['check', '--json', ...args], { env, ...options });
  assert.equal(json.error, undefined);
  return [status, ...json.findings.map(({ severity, rule }) => `${severity} ${rule}`)];
}

test("a rule's level is raised, lowered or turned off, also from a sub-folder or from outside", () => {
  const repo = repoWith({
    [A]: described('Checks things.', 'tools: Read, Bash(ls), LS\ndisallowedTools: Bash'),
    [CONFIG]: 'rules:\n  no-trigger: error\n  tool-specifier: note\n  retired-tool: off\n',
    'src/index.js': '',
  });
  const expected = [1, 'error no-trigger', 'note tool-specifier'];
  assert.deepEqual(outcome(repo, [], { cwd: repo.path('src') }), expected);
  assert.deepEqual(outcome(repo, [repo.root], { cwd: repo.path('..') }), expected);
});

test('a required agent must load in the project, and be checked', () => {
  const repo = repoWith({
    [A]: agent(),
    '.claude/agents/drafts/b.md': agent('tools: Read', 'b'),
    '../home/.claude/agents/c.md': agent('tools: Read', 'c'),
    [CONFIG]: 'ignore: [.claude/agents/drafts/**]\nrequire:\n  - a\n  - b\n  - c\n',
  });
  const { status, json } = repo.run(['check', '.', '--json']);
  assert.deepEqual(
    [status, ...json.findings.map(({ rule, file }) => `${rule} ${file}`)],
    [1, 'required-agent .claude/agents/b.md', 'required-agent .claude/agents/c.md'],
  );
  assert.match(json.findings[0].message, /subagents\.config\.yaml:4 requires/);
  assert.deepEqual(outcome(repo, [A]), [0]);
});

test('an ignored file is not reported, listed or repaired', () => {
  const draft = '.claude/agents/drafts/b.md';
  const text = agent('allowed-tools: Read', 'b');
  const repo = repoWith({
    [A]: agent(),
    [draft]: text,
    [CONFIG]: 'ignore: [./.claude/agents/drafts/]',
  });
  const { status, json } = repo.run(['check', '--fix', '--json']);
  assert.deepEqual([status, json.agents.map(({ file }) => file), repo.read(draft)], [0, [A], text]);
});

test("a repo extends its team's rules at a tag, and its own level wins", () => {
  const source = team({
    'subagents.config.yaml': 'require: [b]\nrules: { no-trigger: error, name-style: error }',
  });
  source.publish({ 'subagents.config.yaml': '' });
  const repo = repoWith({
    [A]: VAGUE.replace('name: a', 'name: A'),
    [CONFIG]: `extends: ${source.url}#v1\nrules: { name-style: warning }\n`,
  });
  assert.deepEqual(outcome(repo), [
    1,
    'warning name-style',
    'error no-trigger',
    'error required-agent',
  ]);
});

test('rules that cannot be fetched fail the check, unless an earlier fetch is at hand', () => {
  const source = team({ 'subagents.config.yaml': 'rules: { no-trigger: error }' });
  const repo = repoWith({ [A]: VAGUE, [CONFIG]: `# Ours\nextends: ${source.url}\n` });
  outcome(repo);
  fs.removeSync(source.root);
  const withCache = (folder) => repo.run(['check'], { env: { XDG_CACHE_HOME: repo.path(folder) } });
  fails(withCache('../cache'), 1, /error no-trigger/, /rules of the last fetch/);
  fails(withCache('../empty'), 1, /config\.yaml:2: Could not fetch/);
});

test('a comment silences a rule in its own file, and a misspelt one is reported', () => {
  const repo = repoWith({
    [A]: SILENCED.replaceAll('\n', '\r\n'),
    '.claude/agents/b.md': SILENCED.replace('name: a', 'name: b').replace('trigger', 'triger'),
    '.claude/agents/c.md': `${VAGUE.replace('name: a', 'name: c')}# create-subagent-ignore: no-trigger\n`,
  });
  const { findings } = repo.run(['check', '--json']).json;
  assert.deepEqual(
    findings.map(({ file, line, rule }) => `${file.slice(-4)}:${line} ${rule}`),
    ['b.md:3 no-trigger', 'b.md:5 bad-ignore-comment', 'c.md:3 no-trigger'],
  );
  assert.equal(findings[1].hint, 'Did you mean "no-trigger"?');
});

test("under --config, neither the repo's file nor a comment relaxes the check", () => {
  const source = team({ 'subagents.config.yaml': 'rules: { no-trigger: error }' });
  const repo = repoWith({ [A]: SILENCED, [CONFIG]: 'ignore: ["**"]\nnot: [valid' });
  for (const config of [source.path('subagents.config.yaml'), source.root, `${source.url}#v1`]) {
    assert.deepEqual(outcome(repo, ['--config', config]), [1, 'error no-trigger']);
  }
});

test('rules that are not there, or extend themselves, are an error and never a pass', () => {
  const repo = repoWith({
    [A]: agent(),
    '.claude/subagents.config.yml': '',
    'loop/subagents.config.yaml': 'extends: .',
  });
  fails(repo.run(['check']), 1, /Rename it to subagents\.config\.yaml/);
  fails(repo.run(['check', '--config', 'absent.yaml']), 1, /absent\.yaml does not exist/);
  fails(repo.run(['check', '--config', '.']), 1, /has no subagents\.config\.yaml/);
  fails(repo.run(['check', '--config', 'loop']), 1, /yaml:1: "extends" leads in a circle/);
  fails(repo.run(['check', '--config', '']), 2, /--config is empty/);
});

posixTest('rules behind a dead link are an error, not an absence of rules', () => {
  const repo = repoWith({ [A]: agent() });
  fs.symlinkSync('../team/subagents.config.yaml', repo.path(CONFIG));
  fails(repo.run(['check']), 1, /link that leads nowhere/);
});

const MISTAKES = [
  ['a misspelt key', '\nrequires: [a]', /^f:2: unknown key/, /Did you mean "require"/],
  ['a misspelt rule', 'rules:\n  no-triger: off', /^f:2: there is no rule/, /"no-trigger"/],
  ['a misspelt level', 'rules:\n  no-trigger: warn', /^f:2: "warn" is not a level/, /"warning"/],
  ['a level of false', 'rules:\n  no-trigger: false', /^f:2: "false" is not/, /note, off/],
  ['rules as a list', '\nrules:\n  - no-trigger', /^f:2: "rules" must be a map/, /rule: level/],
  ['a name outside a list', 'require: a', /^f:1: "require" must be a list/, /keys are/],
  ['a negated glob', 'ignore:\n  - a\n  - "!b"', /^f:3: .*leading "!"/, /keys are/],
  ['a rule without a level', 'rules:\n  no-trigger:', /^f:2: "no-trigger" has no/, /note, off/],
  ['a no-break space', 'ignore:\u00a0[]\nrules: {}', /^f:1: .*no-break space/, /keys are/],
  ['a code fence', '```yaml\nignore: []\n```', /^f:1: .*Markdown code block/, /keys are/],
  ['a key written twice', 'ignore: []\nignore: []', /^f:2: not valid YAML/, /keys are/],
];

for (const [title, text, message, hint] of MISTAKES) {
  test(`${title} is refused with its line`, () => {
    assert.throws(() => parseTeamRules('f', text), { message, hint });
  });
}

test('a byte-order mark, CRLF and empty keys change nothing', () => {
  const text = 'require:\nignore:\nrules:\n  no-trigger: off\n';
  const rules = parseTeamRules('f', `\uFEFF${text.replaceAll('\n', '\r\n')}`);
  assert.deepEqual(rules, parseTeamRules('f', 'rules: { no-trigger: off }'));
  assert.equal(parseTeamRules('f', '# None yet\n').levels.size, 0);
});

test('registry init writes rules that its schema and check both accept', () => {
  const repo = repoWith({ [A]: agent('tools: Read\npermissionMode: bypassPermissions') });
  succeeds(repo.run(['registry', 'init', 'team']));
  const schema = JSON.parse(repo.read('team/subagents.config.schema.json'));
  const isValid = (text) => new Validator().validate(parse(text), schema).valid;
  assert.deepEqual(
    [repo.read('team/subagents.config.yaml'), 'rules: { no-triger: off }'].map(isValid),
    [true, false],
  );
  assert.deepEqual(outcome(repo, ['--config', 'team']), [1, 'error bypass-permissions']);
});

test.run();
