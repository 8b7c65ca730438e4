import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { agentText } from '../adopt/support.ts';
import { create, edit, fails, policy, succeeds, update } from '../support/expect.ts';
import { project, snapshot, writeFiles } from '../support/project.ts';
import { checker } from '../support/team.ts';

const rename = (repo, ...args) => repo.run(['rename', ...args, '--no-probe']);
const statuses = (repo) =>
  repo.run(['status', '--json']).json.agents.map(({ name, status }) => `${name} ${status}`);
const move = (repo, from, to) =>
  fs.moveSync(repo.path(`.claude/${from}`), repo.path(`.claude/${to}`));

const SCRIPTED = {
  ...checker({
    prompt: 'You are <%= name %>.\n',
    frontmatter: { tools: ['Bash'] },
    hook: { script: 'judge.cjs' },
  }),
  'templates/judge.cjs': '// Allows all.\n',
};
const inTeam = (files) => Object.entries(files).map(([path, text]) => [`team/${path}`, text]);

for (const [kind, args] of Object.entries({
  'a policy': ['reviewer', '--allow-command', 'make lint'],
  'a stub': ['reviewer', '--hook', 'stub'],
  'no hook': ['researcher'],
  'a script, and its name in its prompt': ['checker', '--from', 'team', '--trust'],
})) {
  test(`an agent with ${kind} is afterwards as if it had been created with the new name`, () => {
    const [repo, other] = ['old', 'new'].map((name) => {
      const each = project(Object.fromEntries(inTeam(SCRIPTED)));
      create(each, ...args, '--name', name);
      return each;
    });
    const before = snapshot(repo.root);
    succeeds(rename(repo, 'old', 'new', '--dry-run'));
    assert.equal(snapshot(repo.root), before);
    succeeds(rename(repo, 'old', 'new'));
    assert.equal(snapshot(repo.root), snapshot(other.root));
  });
}

test('edits and memory move, names that point at it follow, and mentions are listed', () => {
  const repo = project({
    'CLAUDE.md': '# Notes\n\nAsk @agent-reviewer, not the code-reviewer.\n',
    'scripts/ci.sh': 'claude --agent reviewer\n',
    '.claude/skills/audit/SKILL.md': '---\r\ncontext: fork\r\nagent: reviewer\r\n---\r\nGo.\r\n',
    '.claude/settings.json': '{ "permissions": { "allow": ["Agent(reviewer)"] } }\n',
    '.claude/agent-memory/reviewer/MEMORY.md': 'A note.\n',
  });
  create(repo, 'reviewer', '--field', 'memory=project');
  edit(repo, '.claude/agents/reviewer.md', /$/, 'A house rule.\n');
  edit(repo, '.claude/hooks/reviewer.policy.json', '"shell"', '"deny": ["git log *"], "shell"');

  const { json } = succeeds(rename(repo, 'reviewer', 'critic', '--json'));
  assert.match(repo.read('.claude/agents/critic.md'), 'A house rule.');
  assert.equal(policy(repo, 'critic').deny, ['git log *']);
  assert.is(repo.read('.claude/agent-memory/critic/MEMORY.md'), 'A note.\n');
  assert.match(repo.read('.claude/skills/audit/SKILL.md'), 'agent: critic\r\n');
  assert.match(repo.read('.claude/settings.json'), '"Agent(critic)"');
  assert.equal(
    Object.keys(snapshot(repo.root)).filter((file) => file.includes('reviewer')),
    [],
  );
  const places = json.mentions.map(({ file, line }) => `${file}:${line}`);
  assert.equal(
    places.filter((place) => !place.includes('critic.md')),
    ['CLAUDE.md:3', 'scripts/ci.sh:1'],
  );
  assert.equal(statuses(repo), ['critic edited']);
  succeeds(repo.run(['check', '--strict']));
});

test('memory in the home folder is copied, since other projects share it', () => {
  const repo = project();
  writeFiles(repo.home, { '.claude/agent-memory/reviewer/MEMORY.md': 'A note.\n' });
  create(repo, 'reviewer', '--field', 'memory=user');
  succeeds(rename(repo, 'reviewer', 'critic'));
  assert.equal(Object.values(snapshot(repo.home)), ['A note.\n', 'A note.\n']);
});

test('an adopted agent comes back under its new name', () => {
  const lines = 'tools: Read,Bash(make:*),NoSuchTool # mine';
  const repo = project({ '.claude/agents/team/fixer.md': agentText('fixer', lines) });
  succeeds(repo.run(['adopt', 'fixer', '--no-probe']));
  succeeds(rename(repo, 'fixer', 'mender'));
  assert.equal(statuses(repo), ['mender current']);
  succeeds(repo.run(['remove', 'mender']));
  assert.equal(snapshot(repo.root), {
    '.claude/agents/team/mender.md': agentText('mender', lines),
  });
});

test('a name that is bad, taken or not ignored like the old one is refused', () => {
  const repo = project({
    '.gitignore': 'reviewer.md\n',
    '.claude/agents/a.md': agentText('Mine'),
    '.claude/hooks/judged.policy.json': '{}',
  });
  create(repo, 'reviewer', 'researcher');
  const before = snapshot(repo.root);
  for (const [names, status, cause] of [
    [['reviewer', '../x'], 2, 'lower-case'],
    [['reviewer', 'researcher'], 1, 'already'],
    [['reviewer', 'mine'], 1, 'already'],
    [['reviewer', 'a'], 1, 'a.md exists already'],
    [['reviewer', 'judged'], 1, 'judged.policy.json exists already'],
    [['reviewer', 'critic'], 1, 'would track'],
    [['reviwer', 'critic'], 1, 'Did you mean "reviewer"'],
  ]) {
    fails(rename(repo, ...names), status, cause);
  }
  assert.equal(snapshot(repo.root), before);
});

const BY_HAND = {
  'file, name and policy': ['reviewer', ['agents/%.md', 'hooks/%.policy.json']],
  'file and name': ['reviewer', ['agents/%.md']],
  'name alone': ['reviewer', []],
  'file and name, without a guard': ['researcher', ['agents/%.md']],
};

function renamedByHand(template, files) {
  const repo = project();
  create(repo, template);
  edit(repo, `.claude/agents/${template}.md`, `name: ${template}`, 'name: critic');
  for (const file of files) move(repo, file.replace('%', template), file.replace('%', 'critic'));
  return repo;
}

for (const [what, [template, files]] of Object.entries(BY_HAND)) {
  test(`a rename by hand of ${what} is recognised, and update completes it`, () => {
    const repo = renamedByHand(template, files);
    const isGuarded = template === 'researcher' || files.length === 2;
    assert.equal(statuses(repo), [`critic ${isGuarded ? 'edited' : 'weakened'}`]);
    assert.match(succeeds(update(repo)).stdout, `was named ${template}`);
    assert.equal(statuses(repo), ['critic current']);
    assert.is(fs.readdirSync(repo.path('.claude/agents')).length, 1);
    assert.not.ok(repo.has(`.claude/hooks/${template}.policy.json`));
  });
}

test('rename and remove also take an agent that was renamed by hand', () => {
  const [template, files] = BY_HAND['file and name'];
  const repo = renamedByHand(template, files);
  succeeds(rename(repo, 'reviewer', 'critic'));
  assert.equal(statuses(repo), ['critic current']);

  const other = renamedByHand(template, files);
  succeeds(other.run(['remove', 'critic']));
  assert.equal(snapshot(other.root), {});
});

test('an adopted agent that was renamed by hand keeps its edited policy', () => {
  const repo = project({
    '.claude/agents/fixer.md': agentText('fixer', 'tools: Bash(make:*), Bash(tsc)'),
  });
  succeeds(repo.run(['adopt', 'fixer', '--no-probe']));
  edit(repo, '.claude/hooks/fixer.policy.json', '"make *",', '');
  edit(repo, '.claude/agents/fixer.md', 'name: fixer', 'name: mender');
  move(repo, 'agents/fixer.md', 'agents/mender.md');
  succeeds(update(repo));
  assert.equal([statuses(repo), policy(repo, 'mender').run], [['mender current'], ['tsc']]);
});

test('an unrelated agent is not taken for one that was deleted', () => {
  const repo = project({ '.claude/agents/mine.md': agentText('mine') });
  create(repo, 'reviewer');
  fs.removeSync(repo.path('.claude/agents/reviewer.md'));
  assert.equal(statuses(repo), ['reviewer missing']);
});

test.run();
