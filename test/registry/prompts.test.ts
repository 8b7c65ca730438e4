import { createRequire } from 'node:module';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAnswers } from '../../generators/catalog/answers.ts';
import { registryTemplates } from '../../generators/catalog/entries.ts';
import { renderAgent } from '../../generators/catalog/render/agent.ts';
import { builtinSource } from '../../generators/catalog/sources/source.ts';
import { askGuard, parsePolicy } from '../../generators/guard/index.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { scratchFolder } from '../support/project.ts';

const prettier = createRequire(packagePath('test/tools/package.json'))('prettier');
const folder = scratchFolder({ '.git/HEAD': '', 'docs/a.md': '', 'db/app.sqlite3': '' });
const templates = registryTemplates(builtinSource()).map(({ load }) => load());

async function render(template, answers, overrides = {}) {
  const all = { ...sampleAnswers(template.questions), ...template.examples[0], ...answers };
  const { record } = await renderAgent({ template, answers: all, overrides }, 'project');
  const { policy } = record.hook ? parsePolicy(record.files[record.hook.file] ?? '') : {};
  const prompt = record.text.split('\n---\n')[1];
  const words = prompt.replace(/\s+/g, ' ');
  return { id: template.id, text: record.text, prompt, words, policy };
}

/** Each template with each of its examples, and with nothing found. */
const agents = await Promise.all(
  templates.flatMap((template) => {
    const optional = template.questions.filter(
      ({ ifNotFound, type }) => ifNotFound || type === 'commands',
    );
    const empty = optional.map(({ name, type }) => [name, type === 'commands' ? [] : '']);
    return [...template.examples, Object.fromEntries(empty)].map((answers) =>
      render(template, answers),
    );
  }),
);
const guarded = agents.filter(({ policy }) => policy);
const withId = (id) => templates.find((template) => template.id === id);

const PLACEHOLDERS = {
  number: '12',
  run: '123',
  job: '456',
  file: 'docs/a.md',
  folder: 'docs',
  table: 'orders',
  database: 'app',
};

/** The lines of shell blocks, and each code span with a space in it, as whole commands. */
function commandsIn({ prompt, policy }) {
  const blocks = [...prompt.matchAll(/```sh\n([^`]*)```/g)].flatMap(([, block]) =>
    block.trim().split(/(?<!\|)\n/),
  );
  const spans = [...prompt.replace(/```[^`]*```/g, '').matchAll(/`([^`]+)`/g)].map(
    ([, span]) => span,
  );
  const whole = (text) => {
    if (text.startsWith('2>&1')) return `${policy.run[0]} ${text}`;
    if (text.startsWith('.schema')) return `sqlite3 -readonly -safe db/app.sqlite3 '${text}'`;
    return text.startsWith('\\') ? `psql -X -d app -c '${text}'` : text.trim();
  };
  return [...blocks, ...spans.filter((span) => span.includes(' '))]
    .map((text) => text.replace(/<(\w+)>/g, (_, name) => PLACEHOLDERS[name] ?? 'main'))
    .map((text) => whole(text.replace('SELECT ...', 'SELECT 1')));
}

test("every command that a prompt tells its agent to run passes that agent's guard", () => {
  const calls = guarded.flatMap((agent) =>
    commandsIn(agent).map((command) => ({ ...agent, command })),
  );
  assert.ok(calls.length > 60, `only ${calls.length} commands were found`);
  const refused = calls.flatMap(({ id, policy, command }) => {
    const refusal = askGuard({ policy, agent: id, folder, tool: 'Bash', input: { command } });
    return refusal ? [`${id}: ${command}: ${refusal.reason}`] : [];
  });
  assert.is(refused.join('\n'), '');
});

test('a prompt says what its agent can do, exactly if that is guarded', () => {
  for (const { id, prompt, policy } of agents) {
    assert.is(prompt.includes('## What you can do'), policy !== undefined, id);
    for (const entry of [...(policy?.run ?? []), ...(policy?.edit ?? [])])
      assert.ok(entry === '**' || prompt.includes(`\`${entry}\``), `${id}: ${entry}`);
  }
});

test('what a prompt says about its shell follows the flags', async () => {
  const promptWith = async (overrides) => (await render(withId('reviewer'), {}, overrides)).words;
  assert.match(await promptWith({}), 'Do not run tests');
  const widened = await promptWith({ allowCommands: ['npm test'] });
  assert.match(widened, '- `npm test`');
  assert.not.match(widened, 'Do not run tests');
  assert.not.match(await promptWith({ hook: 'none' }), /guard|Use the shell/);
});

test('no sentence of a prompt forbids what its guard allows', async () => {
  const promptOf = async (id, overrides, answers) =>
    (await render(withId(id), answers, overrides)).words;
  const memory = { fields: { memory: 'project' } };
  assert.match(await promptOf('reviewer', memory), 'Change only your own memory folder.');
  assert.match(await promptOf('docs-writer', memory), '`README.md`, and your own memory folder.');
  const widened = await promptOf('docs-writer', { allowPaths: ['CHANGELOG.md'] });
  assert.match(widened, '`CHANGELOG.md`');
  assert.not.match(widened, '`README.md`, and nothing else');
  assert.is((await promptOf('custom', {})).match(/is refused/g).length, 1);
});

test("the test-runner's form has a place for a flaky test and for a command without tests", async () => {
  const testCommand = ['npm test', 'npm run lint'];
  const { words: prompt } = await render(withId('test-runner'), { testCommand });
  assert.match(prompt, 'only lints or checks types');
  assert.match(prompt.split('## Report')[1], 'Flaky:');
});

test('every prompt has steps, a rule for unclear tasks and a report form, and every description a trigger', () => {
  for (const { id, text, prompt } of agents) {
    for (const part of ['## Steps', '## If the task is unclear', '## Report', 'Not confirmed:'])
      assert.match(prompt, part, `${id}: ${part}`);
    assert.not.match(prompt, /undefined|<%|&lt;|\n{3}|[^`]``[^`]/, id);
    assert.match(text, /^description: .*\. Use (after|when) /m, id);
  }
});

test('every description says what its agent is not for', () => {
  for (const { id, text } of agents.filter((agent) => agent.id !== 'custom'))
    assert.match(text, /^description: .*\b(does not|Not for|is not for|cannot) /m, id);
});

test('the content auditor keeps its own checks beside those of the project', async () => {
  const { words } = await render(withId('content-auditor'), { checks: ['npm run lint:md'] });
  assert.match(words, /Steps.*relative links.*leftovers.*`npm run lint:md`/);
});

test('only a prompt that reads pull requests names gh', () => {
  const ids = agents.filter(({ prompt }) => prompt.includes('gh pr')).map(({ id }) => id);
  assert.equal([...new Set(ids)], ['ci-investigator', 'reviewer', 'security-reviewer']);
});

test('Prettier leaves every agent as it is', async () => {
  for (const { text } of agents)
    assert.is(await prettier.format(text, { parser: 'markdown' }), text);
});

test.run();
