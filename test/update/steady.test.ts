import fc from 'fast-check';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { run as updateInProcess } from '../../generators/commands/update/index.ts';
import { faultyRuns } from '../plan/support.ts';
import { create, edit, fails, fields, succeeds } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';
import { checker, PROMPT } from '../support/team.ts';

const AGENT = '.claude/agents/checker.md';
const POLICY = '.claude/hooks/checker.policy.json';
const GUARDED = {
  frontmatter: { tools: ['Read', 'Bash'], skills: [] },
  hook: { kind: 'commands', allow: ['make a'] },
};
const inTeam = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`team/${name}`, text]));
const update = (repo, ...args) => repo.run(['update', '--no-probe', ...args]);

test('an agent that is its own template gets one hook, however often it is updated', () => {
  const text = '---\nname: mine\ndescription: Looks. Use after changes.\ntools: Bash\n---\nLook.\n';
  const repo = project({ '.claude/agents/mine.md': text });
  create(repo, 'mine', '--from', '.claude/agents', '--hook', 'read-only', '--force');
  const guarded = repo.read('.claude/agents/mine.md');
  // Creating changed the template, which the first update records in the lock.
  succeeds(update(repo));
  assert.is(repo.read('.claude/agents/mine.md'), guarded);
  const before = snapshot(repo.root);
  succeeds(update(repo));
  assert.equal(snapshot(repo.root), before);
  succeeds(repo.run(['status', '--strict']));
  succeeds(update(repo, '--hook', 'stub'));
  assert.is(fields(repo, 'mine').hooks.PreToolUse.length, 1);
  succeeds(update(repo, '--hook', 'none'));
  assert.is(repo.read('.claude/agents/mine.md'), text);
});

test('a hook that was given a timeout is neither doubled nor changed', () => {
  const repo = project();
  create(repo, 'reviewer');
  edit(repo, '.claude/agents/reviewer.md', /^( +)onFailure: block\n/m, '$&$1timeout: 30\n');
  const before = snapshot(repo.root);
  succeeds(update(repo));
  assert.equal(snapshot(repo.root), before);
});

const OWN_HOOK = '    - matcher: Read # audit\n      hooks: [{ type: command, command: "true" }]\n';
const LOCAL_EDITS = [
  [AGENT, /^( +)onFailure: block\n/m, '$&$1timeout: 30 # slow\n'],
  [AGENT, /^( +)onFailure: block\n/m, `$&${OWN_HOOK}`],
  [AGENT, '  PreToolUse:\n', `$&${OWN_HOOK}    # the guard\n`],
  [AGENT, /matcher: .*Monitor.*/, 'matcher: Bash'],
  [AGENT, /^hooks:[\s\S]*?(?=^---)/m, ''],
  [AGENT, /^tools: .*/m, 'tools:\n  - Bash # for make\n  # to read\n  - Read'],
  [AGENT, 'model: haiku', 'model: opus # agreed'],
  [AGENT, 'Step one.', 'Our step.'],
  [AGENT, 'Report briefly.', 'Report briefly.\nIn French.'],
  [POLICY, '"make a"', '"make a", "make mine"'],
  [AGENT, /\n/g, '\r\n'],
];
const TEMPLATES = [
  GUARDED,
  { ...GUARDED, prompt: PROMPT.replace('Step one.', 'A better step.') },
  { ...GUARDED, frontmatter: { tools: ['Read', 'Bash', 'WebFetch'], model: 'sonnet' } },
  { ...GUARDED, hook: { kind: 'commands', allow: ['make b'] } },
  { ...GUARDED, hook: { kind: 'read-only' } },
  { frontmatter: { tools: ['Read', 'Edit'] }, hook: { kind: 'paths', allow: ['docs/**'] } },
  { frontmatter: { tools: ['Read'] } },
];
const FLAGS = [
  {},
  { prefer: 'local' },
  { prefer: 'template' },
  { model: 'opus' },
  { hook: 'stub' },
  { hook: 'none' },
  { allowCommand: ['make c'] },
];

test('a second update never changes anything', async () => {
  const start = project(inTeam(checker(GUARDED)), { git: false });
  create(start, 'checker', '--from', 'team');
  const installed = snapshot(start.root);
  let changedByFirst = 0;
  const property = fc.asyncProperty(
    fc.subarray(LOCAL_EDITS, { maxLength: 4 }),
    fc.constantFrom(...TEMPLATES),
    fc.constantFrom(...FLAGS),
    async (edits, template, flags) => {
      const files = { ...installed, ...inTeam(checker(template)) };
      for (const [file, from, to] of edits) files[file] = files[file].replace(from, to);
      const repo = project(files, { git: false });
      const context = { cwd: repo.root, env: repo.env, interactive: false };
      const run = (more) => updateInProcess([], { trust: true, probe: false, ...more }, context);
      const { exitCode } = await run(flags);
      const once = snapshot(repo.root);
      if (once[AGENT] !== files[AGENT]) changedByFirst++;
      await run(flags);
      assert.equal(snapshot(repo.root), once);
      if (exitCode !== 0) return;
      await run({});
      assert.equal(snapshot(repo.root), once);
    },
  );
  await fc.assert(property, { seed: 10, numRuns: 40 });
  assert.ok(changedByFirst > 15);
});

test('after a kill at any point of applying a resolved conflict, the rerun finishes it', () => {
  const start = project(inTeam(checker()), { git: false });
  create(start, 'checker', '--from', 'team');
  edit(start, AGENT, 'haiku', 'opus');
  start.write(inTeam(checker({ frontmatter: { model: 'sonnet' } })));
  const { path } = fails(update(start, '--json'), 1).json.files.at(-1);
  edit(start, path, /<{7}[\s\S]*>{7} template/, 'model: inherit');
  const resolved = snapshot(start.root);
  succeeds(update(start));
  const wanted = snapshot(start.root);

  for (const { repo, at } of faultyRuns(resolved, ['update', '--no-probe'], 'kill')) {
    succeeds(update(repo));
    assert.equal(snapshot(repo.root), wanted, `after a kill at step ${at}`);
  }
});

test('broken settings hold back only the agents that have a hook', () => {
  const repo = project();
  create(repo, 'reviewer', 'researcher');
  repo.write({ '.claude/settings.local.json': '{ "hooks": ' });
  fs.removeSync(repo.path('.claude/agents/researcher.md'));
  fails(update(repo), 1, 'reviewer stays as it was', 'settings.local.json');
  assert.ok(repo.has('.claude/agents/researcher.md'));
});

test.run();
