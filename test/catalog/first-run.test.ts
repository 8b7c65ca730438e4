import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { registryTemplates } from '../../generators/catalog/entries.ts';
import { recommend } from '../../generators/catalog/recommend.ts';
import { builtinSource } from '../../generators/catalog/sources/source.ts';
import { askGuard, parsePolicy } from '../../generators/guard/index.ts';
import { create, fails, NODE_PROJECT, policy, succeeds } from '../support/expect.ts';
import { project, scratchFolder } from '../support/project.ts';

const TWO_PROJECTS = { ...NODE_PROJECT, 'api/pytest.ini': '' };
const POST = '---\ndate: 2024-01-01\n---\n';

async function recommended(files, source = builtinSource()) {
  const templates = registryTemplates(source).map(({ load }) => load());
  const all = await recommend(templates, scratchFolder({ ...files, '.git/HEAD': '' }));
  return all
    .filter(({ suits }) => suits)
    .map(({ template, reason }) => `${template.id}: ${reason}`);
}

function accepts(repo, agent, tool, input) {
  const parsed = parsePolicy(repo.read(`.claude/hooks/${agent}.policy.json`));
  return !askGuard({ policy: parsed.policy, agent, folder: repo.root, tool, input });
}

test('a repo with tests is recommended the three core agents, whatever else it has', async () => {
  const others = { 'ROADMAP.md': '', 'docs/a.md': '', 'app.db': '', '.github/workflows/a.yml': '' };
  assert.equal(await recommended({ ...NODE_PROJECT, 'pnpm-lock.yaml': '', ...others }), [
    'reviewer: suits any repo',
    'test-runner: found `pnpm test`',
    'researcher: suits any repo',
  ]);
});

test('a blog is recommended the content auditor, and a broken manifest stops nothing', async () => {
  assert.equal(
    await recommended({ 'data/blog/a.md': POST, 'data/blog/b.md': POST, 'package.json': '{' }),
    [
      'reviewer: suits any repo',
      'researcher: suits any repo',
      'content-auditor: 2 posts in `data/blog`',
    ],
  );
});

test("a team's entry says when it suits, and inherits that only in its base's place", async () => {
  const base = 'extends: builtin:reviewer\n';
  const folder = scratchFolder({
    'registry/reviewer.yaml': base,
    'registry/variant.yaml': base,
    'registry/ci.yaml': `${base}suits: { files: [.github/workflows/*.yml] }\n`,
    'registry/java.yaml': `${base}suits: { files: ["**/*.java"] }\n`,
    'registry/sql.yaml': `${base}core: 0\nsuits: { files: ["**/*.sql"] }\n`,
  });
  const files = { 'db/a.sql': '', '.github/workflows/a.yml': '' };
  assert.equal(await recommended(files, { label: folder, folder }), [
    'sql: found `db/a.sql`',
    'reviewer: suits any repo',
    'ci: found `.github/workflows/a.yml`',
  ]);
});

test('several test commands are named with what they cover, and typed ones replace them', () => {
  const repo = project({ ...TWO_PROJECTS, 'api/tests/test_a.py': '' });
  create(repo, 'test-runner', 'test-writer');
  assert.match(
    repo.read('.claude/agents/test-runner.md'),
    '`cd api && pytest --continue-on-collection-errors`, for the code in `api`',
  );
  const writable = ['api/tests/test_b.py', 'api/app.py', 'package.json'].filter((file) =>
    accepts(repo, 'test-writer', 'Write', { file_path: repo.path(file) }),
  );
  assert.equal(writable, ['api/tests/test_b.py']);

  succeeds(repo.run(['update', 'test-runner', '--yes', '--set', 'testCommand=cd api; make check']));
  assert.equal(policy(repo, 'test-runner').run, ['cd api; make check']);
});

test('a broken package.json is named, and --set gets past it', () => {
  const repo = project({ 'package.json': '{ "a": 1, }' });
  fails(repo.run(['test-runner']), 1, 'package.json', 'not valid JSON', '--set testCommand');
  create(repo, 'test-runner', '--set', 'testCommand=make a', '--set', 'testCommand=make b');
  assert.equal(policy(repo, 'test-runner').run, ['make a', 'make b']);
});

test('where nothing is found, agents name no path and the run says so', () => {
  const repo = project(NODE_PROJECT);
  const names = ['content-auditor', 'docs-writer', 'roadmap-scout', 'db-reader', 'test-writer'];
  const { output } = create(repo, ...names);
  assert.is(output.replace(/\s+/g, ' ').match(/found or given/g)?.length, names.length, output);
  for (const name of names)
    assert.not.match(
      repo.read(`.claude/agents/${name}.md`),
      /`(content|docs)\b|(?<!\*\*\/)README|ROADMAP/,
      name,
    );
  assert.equal(policy(repo, 'docs-writer').edit, [
    '**/README.{md,mdx,rst}',
    '**/{doc,docs,documentation}/**/*.{md,mdx,rst}',
  ]);
});

test("a team's own EJS gets one answer that is never empty", () => {
  const from = scratchFolder({
    'registry/plain.yaml': 'extends: builtin:test-runner\n',
    'registry/ci.yaml':
      'extends: builtin:test-runner\nhook:\n  allow: ["<%= testCommand %> -- --ci", "<%= testCommand %>"]\n',
    'registry/docs.yaml': 'extends: builtin:docs-writer\nhook:\n  allow: ["<%= docsDir %>/**"]\n',
  });
  const repo = project(TWO_PROJECTS);
  create(repo, 'plain', 'ci', 'docs', '--from', from);
  assert.equal(policy(repo, 'plain').run, ['npm test', 'cd api && pytest']);
  assert.equal(policy(repo, 'ci').run, ['npm test -- --ci', 'npm test']);
  assert.not.match(repo.read('.claude/agents/ci.md'), 'pytest');
  assert.equal(policy(repo, 'docs').edit, ['docs/**']);
});

test.run();
