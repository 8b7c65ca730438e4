import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { project, snapshot } from '../support/project.ts';

const SETTINGS = ['.claude/settings.json', '.claude/settings.local.json'];

/** A hook of the user's own that picks out one agent, as ours once did. */
function ownSettings(agent) {
  const command = `i=$(cat);case $i in *'"agent_type":"${agent}"'*) node .claude/hooks/audit.cjs ${agent}||exit 2;esac`;
  const entry = { matcher: 'Bash', hooks: [{ type: 'command', command }] };
  return `${JSON.stringify({ hooks: { PreToolUse: [entry] } }, null, 2)}\n`;
}

test("the user's own hook for an agent outlives create, update and remove", () => {
  const files = Object.fromEntries(SETTINGS.map((file) => [file, ownSettings('reviewer')]));
  files['.claude/hooks/audit.cjs'] = '// Lets everything through.\n';
  files['.claude/.gitignore'] = 'settings.local.json\n';
  const repo = project(files);
  for (const command of [['reviewer'], ['update'], ['remove', 'reviewer']]) {
    const run = repo.run([...command, '--yes']);
    assert.is(run.status, 0, run.output);
    for (const file of SETTINGS) assert.match(repo.read(file), 'audit.cjs', command[0]);
  }
  assert.equal(snapshot(repo.root), files);
});

test('an agent without a hook rewrites neither the settings nor .gitignore', () => {
  const files = {
    '.claude/hooks/audit.cjs': '// Lets everything through.\n',
    '.claude/settings.json': '{}',
    '.claude/settings.local.json': ownSettings('researcher'),
    '.claude/.gitignore':
      '# Added by create-subagent: each clone has its own.\n/settings.local.json\n',
  };
  const repo = project(files);
  const stamps = () => Object.keys(files).map((file) => fs.statSync(repo.path(file)).mtimeMs);
  const before = stamps();
  assert.is(repo.run(['researcher', '--yes']).status, 0);
  assert.is(repo.run(['remove', 'researcher', '--yes']).status, 0);
  assert.equal(snapshot(repo.root), files);
  assert.equal(stamps(), before);
});

test.run();
