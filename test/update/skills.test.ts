import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { agentText } from '../adopt/support.ts';
import { create, edit, fails, succeeds, update } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';
import { checker, team } from '../support/team.ts';

const SKILL = 'skills/style/SKILL.md';
const INSTALLED = `.claude/${SKILL}`;
const skill = (body, fields = '') => `---\ndescription: Our style.\n${fields}---\n${body}\n`;
const styled = (more = {}) =>
  team({
    ...checker({ frontmatter: { skills: ['style'] } }),
    [SKILL]: skill('One.\n\nTwo.'),
    ...more,
  });

test('a skill is installed, updated and removed with its agent, and edits to it are kept', () => {
  const picture = Buffer.from([0x89, 0x50, 0xff, 0x0d, 0x0a, 0x00]);
  const source = styled({ 'skills/style/old.md': 'Old.\n', 'skills/style/img/a b.png': picture });
  const repo = project();
  create(repo, 'checker', '--from', source.url);
  assert.ok(fs.readFileSync(repo.path('.claude/skills/style/img/a b.png')).equals(picture));
  succeeds(repo.run(['check', '--strict']));
  succeeds(repo.run(['status', '--strict']));

  edit(repo, INSTALLED, 'One.', 'Mine.');
  source.git('rm', 'skills/style/old.md');
  source.publish({ [SKILL]: skill('One.\n\nThree.') });
  assert.equal(repo.run(['status', '--json']).json.agents[0].states, ['behind', 'edited']);
  succeeds(update(repo));
  assert.is(repo.read(INSTALLED), skill('Mine.\n\nThree.'));
  assert.not.ok(repo.has('.claude/skills/style/old.md'));

  fails(repo.run(['remove', 'checker']), 1, SKILL, '--force');
  succeeds(repo.run(['remove', 'checker', '--force']));
  assert.equal(snapshot(repo.root), {});
});

test('what a skill can run needs consent, when it is installed and whenever it changes', () => {
  for (const [files, shown] of [
    [{ [SKILL]: skill('Now: !`git status`') }, 'git status'],
    [{ [SKILL]: skill('Go.', 'allowed-tools: Bash(make *)\n') }, 'Bash(make *)'],
    [{ 'skills/style/run.py': 'print(1)\n' }, 'print(1)'],
  ]) {
    const source = styled();
    const [repo, fresh] = [project(), project()];
    create(repo, 'checker', '--from', source.url);
    source.publish(files);
    fails(fresh.run(['checker', '--from', source.url, '--yes', '--force']), 1, shown, '--trust');
    fails(update(repo), 1, shown, '--trust');
    succeeds(update(repo, '--trust'));
    source.publish({ [SKILL]: `${source.read(SKILL)}More prose.\n` });
    succeeds(update(repo));
  }
});

test('a skill stays while another agent preloads it', () => {
  const source = styled();
  const repo = project();
  for (const name of ['a', 'b']) create(repo, 'checker', '--from', source.url, '--name', name);
  source.publish({ [SKILL]: skill('New.') });
  succeeds(update(repo, 'a'));
  assert.equal(repo.run(['status', '--json']).json.agents[1].states, ['behind']);
  succeeds(repo.run(['remove', 'a']));
  succeeds(update(repo));
  repo.write({ '.claude/agents/mine.md': agentText('mine', 'skills: [style]') });
  succeeds(repo.run(['remove', 'b']));
  assert.is(repo.read(INSTALLED), skill('New.'));
});

test("a project's own skill of that name is neither replaced nor removed", () => {
  const own = { [INSTALLED]: skill('Ours.') };
  const repo = project(own);
  assert.match(create(repo, 'checker', '--from', styled().url, '--force').stdout, 'your own');
  succeeds(repo.run(['status', '--strict']));
  succeeds(update(repo));
  succeeds(repo.run(['remove', 'checker', '--force']));
  assert.equal(snapshot(repo.root), own);
});

test('without git, files that are named like secrets are neither installed nor exported', () => {
  const secrets = ['.npmrc', 'certs/server.pem', '.aws/config'].map((name) => [
    `skills/style/${name}`,
    'hunter2',
  ]);
  const source = styled({ ...Object.fromEntries(secrets), 'skills/style/notes.md': 'Kept.\n' });
  fs.removeSync(source.path('.git'));
  const repo = project();
  create(repo, 'checker', '--from', source.root);
  succeeds(
    repo.run(['export', '--from', source.root, '--plugin', 'acme', '--trust', '--no-probe']),
  );
  for (const folder of ['.claude', 'acme']) assert.ok(repo.has(`${folder}/skills/style/notes.md`));
  assert.not.match(JSON.stringify(snapshot(repo.root)), 'hunter2');
});

test('what git ignores in a folder of templates stays there', () => {
  const source = styled({ '.gitignore': 'key.txt\n', 'skills/style/key.txt': 'hunter2' });
  const repo = project();
  create(repo, 'checker', '--from', source.root);
  assert.not.match(JSON.stringify(snapshot(repo.root)), 'hunter2');
});

test('registry check knows which skills the source has', () => {
  const problems = (source) => source.run(['registry', 'check']).output.replace(/\s+/g, ' ');
  assert.not.match(problems(styled()), 'style');
  assert.match(problems(team(checker({ frontmatter: { skills: ['style'] } }))), 'in this source');
  const hidden = skill('Go.', 'disable-model-invocation: true\n');
  assert.match(problems(styled({ [SKILL]: hidden })), 'disable-model-invocation');
});

test.run();
