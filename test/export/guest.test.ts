// An exported plugin lives in a repo, among that repo's formatter and ignore rules.

import { execFileSync } from 'node:child_process';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { packagePath } from '../../generators/shared/paths.ts';
import { edit, fails, succeeds } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';
import { exportPlugin, newPlugin, sourceRepo, versionOf } from './support.ts';

const PRETTIER = packagePath('test/tools/node_modules/prettier/bin/prettier.cjs');

function teamRepo(files = {}) {
  const repo = project({
    'registry/styled.yaml': 'extends: builtin:reviewer\nfrontmatter:\n  skills: [style]\n',
    'skills/style/SKILL.md': '---\ndescription: House style\n---\nWrite plainly.\n',
    ...files,
  });
  execFileSync('git', ['init', '--quiet'], { cwd: repo.root, env: repo.env });
  return repo;
}

const exportInPlace = (repo) => exportPlugin(repo, '.', '--from', '.', '--trust');

test("a formatter's work in the plugin is no edit, and no new version", () => {
  const repo = sourceRepo();
  const plugin = newPlugin(repo, 'acme', 'reviewer', 'docs-writer');
  const again = () => exportPlugin(repo, plugin, 'reviewer', 'docs-writer');
  const options = ['--use-tabs', '--single-quote', '--print-width=40', '--prose-wrap=always'];
  execFileSync(process.execPath, [PRETTIER, '--write', ...options, '.'], { cwd: plugin });
  const formatted = snapshot(plugin);
  succeeds(again());
  assert.equal(snapshot(plugin), formatted);

  edit(repo, '.claude/agents/reviewer.md', 'You review', 'You  review');
  succeeds(again());
  assert.match(snapshot(plugin)['agents/reviewer.md'], 'You  review');
  assert.is(versionOf(plugin), '0.1.1');
});

test('a change to a skill that lies in the plugin already raises the version', () => {
  const repo = teamRepo();
  succeeds(exportInPlace(repo));
  edit(repo, 'skills/style/SKILL.md', 'plainly', 'briefly');
  succeeds(exportInPlace(repo));
  assert.is(versionOf(repo.root), '0.1.1');
});

test('an export stops, with the cure, if git would ignore a part of the guard', () => {
  const repo = teamRepo({ '.gitignore': 'hooks/\n*.cjs\n' });
  const refused = exportInPlace(repo);
  fails(refused, 1, /hooks\/hooks\.json.*a clone would lack its guard/);
  assert.not(repo.has('agents'));
  const cure = refused.json.error.hint.split('\n').slice(1).join('\n');
  repo.write({ '.gitignore': `hooks/\n*.cjs\n${cure}\n` });
  succeeds(exportInPlace(repo));
});

test.run();
