import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAnswers } from '../../generators/catalog/answers.ts';
import { registryTemplates } from '../../generators/catalog/entries.ts';
import { parseServer } from '../../generators/catalog/mcp-servers.ts';
import { renderAgent } from '../../generators/catalog/render/agent.ts';
import { builtinSource } from '../../generators/catalog/sources/source.ts';
import { create, fails, fields, policy, succeeds, update } from '../support/expect.ts';
import { project, scratchFolder } from '../support/project.ts';
import { checker } from '../support/team.ts';

const template = registryTemplates(builtinSource())
  .find(({ id }) => id === 'custom')
  .load();
const OWN = ['custom', '--name', 'own', '--description', 'Checks things. Use when asked.'];

/** The prompt of a custom agent, on one line. */
async function promptFor(given, overrides = {}) {
  const answers = { ...sampleAnswers(template.questions), ...given };
  const { record } = await renderAgent({ template, answers, overrides }, 'project');
  return record.text.split('\n---\n')[1].replace(/\s+/g, ' ');
}

for (const [description, job] of [
  ['Checks SQL for locks. Use after a migration changes.', 'Checks SQL for locks.'],
  ['Checks SQL; use proactively when a .sql file changes', 'Checks SQL.'],
  ['MUST BE USED before a release. Writes the notes.', 'Writes the notes.'],
  [
    'Audits licences. Use this agent whenever a package is added. Is strict.',
    'Audits licences. Is strict.',
  ],
  ['Use this agent to sort imports. Examples: <example>a</example>', 'sort imports.'],
  ['Use this agent to sort imports when they are in a mess.', 'sort imports.'],
  ['Checks SQL. Use PROACTIVELY to find locks.', 'Checks SQL.'],
  ['Checks SQL. Use to vet a migration.', 'Checks SQL.'],
  [
    'Finds flags that are in use when the app starts',
    'Finds flags that are in use when the app starts.',
  ],
  ['Use when asked.', 'the task that you are given.'],
]) {
  test(`the job leaves out the trigger: ${description}`, async () => {
    const prompt = await promptFor({ job: '' }, { fields: { description } });
    assert.is(/You have one job: (.*) Do that/.exec(prompt)[1], job);
  });
}

for (const [kind, answers, overrides, wanted, unwanted] of [
  ['reader', { access: 'read' }, {}, /<file>:<line>/, /git |smallest change/],
  ['web reader', { access: 'web' }, {}, /official sources.*a URL/, /smallest change/],
  [
    'runner',
    { access: 'shell' },
    { allowCommands: ['sqlfluff lint *'] },
    /Steps.*run `sqlfluff lint`.*Ran:/,
    /smallest change/,
  ],
  ['editor', { access: 'edit' }, {}, /smallest change.*read back/, /Ran:/],
  ['worker', { access: 'work' }, {}, /smallest change.*project's tests.*Ran:/, /Do not run tests/],
  [
    'browser',
    {},
    { servers: ['web=npx @playwright/mcp'] },
    /as a user would.*<page>/,
    /<line>|file and line/,
  ],
  ['server user', {}, { servers: ['tracker'] }, /tools of `tracker`/, /as a user would/],
  ['SQL reader', { access: 'shell' }, { hook: 'sql' }, /schema first.*second query/, /git /],
]) {
  test(`the steps and report of a ${kind} fit its powers, and one step verifies`, async () => {
    const prompt = await promptFor(answers, overrides);
    assert.match(prompt, wanted);
    assert.match(prompt, /\d\. Verify /);
    assert.not.match(prompt, unwanted);
  });
}

test("the user's own steps and report replace ours, and stay through an update", () => {
  const repo = project();
  const steps = ['steps=1. List the keys; sort them, too', 'steps=Compare\n- Count'];
  create(repo, ...OWN, ...[...steps, 'report=The missing keys'].flatMap((it) => ['--set', it]));
  succeeds(update(repo, 'own', '--model', 'haiku'));
  const text = repo.read('.claude/agents/own.md');
  assert.match(text, '## Steps\n\n1. List the keys; sort them, too\n2. Compare\n3. Count\n\n');
  assert.match(text, 'give:\n\n- The missing keys\n');
});

test('an MCP server is a name, a command or a URL', () => {
  assert.equal(parseServer('tracker'), { name: 'tracker' });
  assert.equal(parseServer(`db = MODE=ro uvx db-mcp --file "my data.db" --as='a b'`).definition, {
    command: 'uvx',
    args: ['db-mcp', '--file', 'my data.db', '--as=a b'],
    env: { MODE: 'ro' },
  });
  assert.equal(parseServer('docs=https://example.com/mcp?a=b').definition, {
    type: 'http',
    url: 'https://example.com/mcp?a=b',
  });
  for (const [typed, cause] of [
    ['npx docs-mcp', /not an MCP server/],
    ['docs=', /not an MCP server/],
    ['docs=npx "docs', /quote is not closed/],
    ['docs=A=b', /no command/],
    ['db=db-mcp postgres://me:hunter2@localhost/app', /password or token/],
    ['docs=docs-mcp --api-key abcd1234efgh', /password or token/],
    ['docs=https://example.com/mcp?token=abcd1234efgh', /password or token/],
  ]) {
    assert.throws(() => parseServer(typed), cause);
  }
});

test('--mcp-server needs no further consent, adds on update, and clears when empty', () => {
  const repo = project();
  fails(repo.run([...OWN, '--mcp-server', 'a b', '--yes']), 2, 'name=command');
  create(repo, ...OWN, '--mcp-server', 'docs=npx -y docs-mcp@1.2.0');
  succeeds(update(repo, 'own', '--mcp-server', 'wiki=https://example.com/mcp'));
  const { tools, mcpServers } = fields(repo, 'own');
  assert.is(tools, 'Read, Grep, Glob, mcp__docs, mcp__wiki');
  assert.equal(mcpServers.flatMap(Object.keys), ['docs', 'wiki']);
  succeeds(update(repo, 'own', '--mcp-server', ''));
  assert.equal(
    [fields(repo, 'own').tools, fields(repo, 'own').mcpServers],
    ['Read, Grep, Glob', undefined],
  );
});

test("a typed server does not stand for consent to the template's", () => {
  const args = ['browser-tester', '--mcp-server', 'docs=docs-mcp', '--yes', '--no-probe'];
  assert.not.match(fails(project().run(args), 1, '@playwright/mcp').output, 'docs-mcp');
});

test('a list of a hook may be a string with an item on each line', () => {
  const hook = { run: 'make test\nmake lint\n', edit: 'docs/**', examples: { allow: 'make test' } };
  const from = scratchFolder(checker({ frontmatter: { tools: 'Bash, Edit' }, hook }));
  const repo = project();
  create(repo, 'checker', '--from', from);
  const { run, edit } = policy(repo, 'checker');
  assert.equal([run, edit], [['make test', 'make lint'], ['docs/**']]);
  succeeds(repo.run(['registry', 'check', from]));
});

test.run();
