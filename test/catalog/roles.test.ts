import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { registryTemplates } from '../../generators/catalog/entries.ts';
import { findAgentInRole } from '../../generators/catalog/roles.ts';
import { builtinSource } from '../../generators/catalog/sources/source.ts';
import { create, NODE_PROJECT } from '../support/expect.ts';
import { project } from '../support/project.ts';

const templates = registryTemplates(builtinSource()).map(({ load }) => load());

for (const [name, description, filled] of [
  ['code-reviewer', 'Reviews code for security and quality.', 'reviewer'],
  ['senior-code-review', '', 'reviewer'],
  ['pr-reviewer', '', 'reviewer'],
  ['go-reviewer', 'Expert Go code reviewer.', 'reviewer'],
  ['critic', 'Reviews the changes of a branch.', 'reviewer'],
  ['security-reviewer', 'Reviews code changes.'],
  ['design-review', ''],
  ['auditor', 'Reviews code for security holes.'],
  ['run-tests', '', 'test-runner'],
  ['unit-test-runner', '', 'test-runner'],
  ['tester', '', 'test-runner'],
  ['qa', "Runs the project's tests.", 'test-runner'],
  ['penetration-tester', ''],
  ['test-writer', 'Writes and runs tests.'],
  ['codebase-analyzer', '', 'researcher'],
  ['ux-researcher', ''],
  ['market-researcher', ''],
]) {
  test(`${name} fills ${filled ?? 'no role'}`, () => {
    const roles = templates.filter(({ role = [] }) =>
      findAgentInRole(role, [{ name, description }]),
    );
    assert.equal(
      roles.map(({ id }) => id),
      filled ? [filled] : [],
    );
  });
}

test('--recommended leaves out a role that the repo fills, and says so', () => {
  const own = '---\nname: code-reviewer\ndescription: Use it.\ntools: Read\n---\nMine.\n';
  const repo = project({ ...NODE_PROJECT, '.claude/agents/team/own.md': own });
  const { stderr, json } = create(repo, '--recommended', '--json');
  assert.match(stderr, /reviewer is left out, since your agent code-reviewer/);
  assert.equal(
    json.agents.map(({ name }) => name),
    ['test-runner', 'researcher'],
  );
});

test.run();
