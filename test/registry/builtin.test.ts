import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { formatPrompt } from '../../generators/catalog/render/markdown.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { create, NODE_PROJECT, succeeds } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';

const { templates } = project().run(['list', '--json']).json;
const everything = [
  ...templates.map(({ id }) => id),
  '--trust',
  '--set',
  'job=Counts <b>things</b>',
  '--set',
  'trigger=things change',
];
const repo = project(NODE_PROJECT);
create(repo, ...everything);

test('list shows each template with its tools, model and hook', () => {
  const [reads, shell] = ['Read, Grep, Glob', 'Read, Grep, Glob, Bash'];
  assert.equal(
    templates
      .map(({ id, tools, model, hook }) => [
        id,
        tools.filter((tool) => !tool.startsWith('mcp__')).join(', '),
        model,
        hook,
      ])
      .sort(),
    [
      ['browser-tester', reads, 'sonnet', 'none'],
      ['ci-investigator', shell, 'haiku', 'read-only'],
      ['code-improver', reads, 'sonnet', 'none'],
      ['content-auditor', shell, 'haiku', 'commands'],
      ['custom', reads, 'inherit', 'none'],
      ['db-reader', 'Bash', 'sonnet', 'sql'],
      ['debugger', `${shell}, Write, Edit`, 'inherit', 'work'],
      ['docs-writer', `${shell}, Write, Edit`, 'sonnet', 'paths'],
      ['explore-haiku', reads, 'haiku', 'none'],
      ['implementer', `${shell}, Write, Edit`, 'inherit', 'work'],
      ['planner', shell, 'inherit', 'read-only'],
      ['researcher', reads, 'sonnet', 'none'],
      ['reviewer', shell, 'inherit', 'read-only'],
      ['roadmap-scout', reads, 'haiku', 'none'],
      ['security-reviewer', shell, 'inherit', 'read-only'],
      ['test-runner', shell, 'haiku', 'commands'],
      ['test-writer', `${shell}, Write, Edit`, 'sonnet', 'commands+paths'],
    ],
  );
  assert.match(
    succeeds(repo.run(['list'])).stdout,
    /test-runner .*\n +Read, Grep, Glob, Bash · model haiku · hook commands/,
  );
});

test('every template passes check --strict', () => {
  assert.is(
    succeeds(repo.run(['check', '--strict', '--json'])).json.agents.length,
    templates.length,
  );
});

test('the sandbox renders the built-in prompts as we do', () => {
  const sandboxed = project(NODE_PROJECT);
  create(sandboxed, ...everything, '--from', packagePath());
  const agentsIn = ({ path }) =>
    Object.values(snapshot(path('.claude/agents'))).map((text) => text.split('\n---\n'));
  // Only our own prompts are laid out for markdownlint.
  const laidOut = agentsIn(sandboxed).map(([head, prompt]) => [
    head,
    `\n${formatPrompt(prompt)}\n`,
  ]);
  assert.equal(laidOut, agentsIn(repo));
});

test('our own registry passes registry check, with examples for every hook', () => {
  const { entries } = succeeds(repo.run(['registry', 'check', packagePath(), '--json'])).json;
  assert.equal(
    entries.flatMap(({ problems }) => problems),
    [],
  );
  for (const { id, hook } of templates)
    assert.ok(hook === 'none' || entries.find((entry) => entry.id === id).examples > 1, id);
});

test.run();
