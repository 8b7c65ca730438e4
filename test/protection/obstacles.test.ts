// Settings that keep the start check from passing must fail the verdict, and a rehearsal with it.

import { dirname, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { inspect } from '../../generators/check/inspect.ts';
import { coversCommand } from '../../generators/claude/permissions.ts';
import { managedSettingsFile } from '../../generators/claude/settings.ts';
import { agentFile, hookedFile, rehearse } from '../rehearse/support.ts';
import { NEWEST_CLAUDE } from '../support/claude.ts';
import { create } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';
import { addSettings, expectLaunch, SANDBOX, SHARED, sandboxTest } from '../wiring/support.ts';

const original = project();
create(original, 'reviewer');

function repoWith(values) {
  const repo = project(snapshot(original.root));
  addSettings(repo, SHARED, values);
  return repo;
}

function errorsIn(repo, planned = []) {
  const { findings } = inspect({ cwd: repo.root, env: repo.env, paths: [], planned });
  return findings.filter(({ severity }) => severity === 'error');
}

function sandboxWith(filesystem) {
  return { sandbox: { ...SANDBOX.sandbox, filesystem } };
}

test('a rule covers a command by its tool, its prefix or its stars', () => {
  const covers = (rule) => coversCommand(rule, 'node "/a/check.cjs" project');
  const covering = ['Bash', 'Ba*', 'Bash(*)', 'Bash(node:*)', 'Bash(node *)', 'Bash(*check.cjs*)'];
  const others = ['Read', 'Bash()', 'Bash(:*)', 'Bash(node)', 'Bash(no:*)', 'Bash(node -e *)'];
  assert.equal([...covering, ...others].filter(covers), covering);
});

test('a rule against node stops the agent, and check and rehearse name the rule', () => {
  const repo = repoWith({ permissions: { deny: ['Bash(rm:*)', 'Bash(node:*)'] } });
  assert.match(errorsIn(repo)[0].message, '"Bash(node:*)" in permissions.deny');
  const { status, launched } = rehearse(repo).agents.reviewer;
  assert.equal([status, launched], ['failed', false]);
});

test('a sandbox that hides the proof is an error, and one that shows it is none', () => {
  const hidden = [
    sandboxWith({ denyRead: ['~/'], allowRead: ['.'] }),
    { ...SANDBOX, permissions: { deny: ['Read(~/.claude/**)'] } },
  ];
  const shown = [
    sandboxWith({ denyRead: ['~/.ssh', '~/.cl'] }),
    sandboxWith({ denyRead: ['~/'], allowRead: ['~/.claude'] }),
    { ...SANDBOX, permissions: { deny: ['Read(/**)', 'Read(~/.claude/*.json)'] } },
    { sandbox: { enabled: false, filesystem: { denyRead: ['~/'] } } },
  ];
  for (const values of hidden) assert.match(errorsIn(repoWith(values))[0].hint, 'allowRead');
  for (const values of shown) assert.equal(errorsIn(repoWith(values)), []);
});

sandboxTest(
  'the sandbox stops the agent where it hides the proof, until the hint is followed',
  async () => {
    const repo = repoWith(sandboxWith({ denyRead: ['~/'] }));
    await expectLaunch(NEWEST_CLAUDE, repo, { reviewer: 'stopped' });
    const [, path] = /"(.+)"/.exec(errorsIn(repo)[0].hint);
    const fixed = repoWith(sandboxWith({ denyRead: ['~/'], allowRead: [path] }));
    await expectLaunch(NEWEST_CLAUDE, fixed, { reviewer: 'guarded' });
  },
);

test('managed settings count from their drop-in folder too', () => {
  const path = join(dirname(managedSettingsFile()), 'managed-settings.d', '10-hooks.json');
  const [error] = errorsIn(original, [{ path, after: '{"allowManagedHooksOnly":true}' }]);
  assert.is(error.rule, 'hooks-disabled');
});

test("a rehearsal fails a plugin's agent whose own hook is ignored", () => {
  const [guarded] = Object.values(hookedFile('guarded', { command: 'exit 2' }));
  const [plain] = Object.values(agentFile('plain', { tools: 'Read' }));
  const repo = project({
    '.claude-plugin/plugin.json': '{ "name": "acme" }',
    'agents/guarded.md': guarded,
    'agents/plain.md': plain,
  });
  const { agents } = rehearse(repo);
  assert.equal([agents['acme:guarded'].status, agents['acme:plain'].status], ['failed', 'passed']);
});

test.run();
