import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { allowProblem } from '../../generators/guard/allow.ts';
import { project } from '../support/project.ts';
import { judge } from './support.ts';

const repo = project({ 'docs/a.md': '', 'src/deep/a.ts': '', 'config/claude/settings.json': '{}' });
const links = {
  'docs/to-src': '../src/deep',
  'docs/to-file.md': '../src/deep/a.ts',
  'docs/dangling.md': '../src/new.md',
  'docs/dangling-out.md': '../../new.md',
  'docs/to-git': '../.git',
  'docs/loop': 'loop',
  'docs/alias.md': 'a.md',
  'src/GEMINI.md': '../docs/a.md',
  'src/to-docs': '../docs',
  '.claude': 'config/claude',
};
for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, repo.path(link));

const write = (glob, file, cwd) =>
  judge(repo.root, 'paths', [glob], 'Write', { file_path: file }, cwd);

const GLOBS = [
  [
    'docs/**',
    ['docs/a.md', 'docs/new/deep/.b.txt', 'docs/é b.md'],
    ['docs-old/a.md', 'src/docs/a.md', 'a.md'],
  ],
  ['docs/', ['docs/x/a.md'], ['docsx/a.md']],
  ['./docs', ['docs/x/a.md'], ['src/a.md']],
  ['docs\\*.md', ['docs/a.md'], ['docs/x/a.md', 'docs/a.md/x', 'docs/amd']],
  ['README.md', ['README.md'], ['src/README.md', 'README.mdx']],
  ['**/*.md', ['a.md', 'src/x/a.md', '.github/a.md'], ['a.md.sh', '../a.md']],
  ['*.{md,mdx}', ['a.md', 'a.mdx'], ['docs/a.md', 'a.txt']],
  ['{docs,site/{en,fr}}/**/?.md', ['site/fr/x/a.md'], ['site/de/a.md', 'docs/ab.md']],
  ['app/[id]/(a)+/*', ['app/[id]/(a)+/x', 'app/i/(a)+/x'], ['app/x/(a)+/x', 'app/i/aa/x']],
  ['cafe\u0301/**', ['café/a.md'], ['cafe/a.md']],
];

for (const [glob, inside, outside] of GLOBS) {
  test(`the glob ${glob} covers ${inside[0]}, and not ${outside[0]}`, () => {
    assert.is(allowProblem('paths', glob), undefined);
    for (const file of inside) assert.is(write(glob, repo.path(file)), undefined, file);
    for (const file of outside) assert.match(write(glob, repo.path(file)) ?? file, /^Refused/);
  });
}

test('a path counts where it lands, after .. and links', () => {
  for (const file of ['src/../docs/b.md', 'docs/alias.md', 'src/to-docs/b.md']) {
    assert.is(write('docs/**', file), undefined, file);
  }
  const escapes = [
    '../src/a.md',
    'to-src/a.md',
    'to-src/../a.md',
    'new/../to-src/a.md',
    'to-file.md',
    'dangling.md',
  ];
  for (const file of escapes)
    assert.match(write('docs/**', `docs/${file}`) ?? file, /outside this agent's paths/);
  assert.match(write('**', 'docs/dangling-out.md'), /not inside the project/);
  assert.match(write('**', 'docs/loop'), /loop of symbolic links/);
  assert.match(write('**', '~/a.md'), /not a plain path/);
  assert.match(write('**', ' /a.md'), /not a plain path/);
});

test('a relative path starts from the working folder, and a glob from the root', () => {
  assert.is(write('docs/**', 'b.md', repo.path('docs')), undefined);
  assert.match(
    write('docs/**', 'docs/b.md', repo.path('src')),
    /`src\/docs\/b.md`.*\nYou may write `docs\/\*\*`/,
  );
});

test('no glob opens .claude or .git, by any name', () => {
  const names = [
    '.git/config',
    'docs/.git',
    'docs/.GIT/x',
    'docs/.git./x',
    'docs/GIT~1/x',
    'docs/.g\u200cit/x',
  ];
  for (const file of [
    ...names,
    'docs/to-git/x',
    '.claude/a',
    'docs/.Claude/a',
    'config/claude/settings.json',
  ]) {
    assert.match(write('**', file) ?? file, /belongs to .claude or .git/);
  }
  assert.match(write('**', 'docs/repo/HEAD'), /git repository/);
  assert.is(write('**', '.gitignore'), undefined);
});

const SENSITIVE =
  `.env api/.env.local prod.env .ENV .env. certs/tls.key .npmrc config/credentials.json
  CLAUDE.md docs/CLAUDE.md docs/claude.md CLAUDE.local.md AGENTS.md web/AGENTS.override.md GEMINI.md
  .cursor/rules/a.mdc .cursorrules .codex/config.toml .opencode/agents/a.md opencode.json .mcp.json
  .github/copilot-instructions.md .github/agents/a.agent.md .github/workflows/ci.yml .gitlab-ci.yml
  .husky/pre-commit .pre-commit-config.yaml lefthook.yml .envrc .vscode/tasks.json`.split(/\s+/);

test('a secret, an instruction or what runs by itself opens only to a glob that names it', () => {
  for (const file of SENSITIVE) {
    for (const glob of ['**', '.', '**/*', '{**/.*,**/*.*}']) {
      assert.match(write(glob, file) ?? file, /^Refused/, `${file} under ${glob}`);
    }
    assert.match(write('**', file), /no wildcard opens such a file.*\n.*your caller/);
    assert.is(write(file, file), undefined, file);
  }
  const named = {
    '.env*': '.env.local',
    '**/CLAUDE.md': 'docs/CLAUDE.md',
    '{README,CLAUDE}.md': 'CLAUDE.md',
    '.github/workflows/**': '.github/workflows/ci.yml',
    '.husky': '.husky/pre-commit',
    'certs/*.key': 'certs/tls.key',
  };
  for (const [glob, file] of Object.entries(named)) assert.is(write(glob, file), undefined, glob);
  const unnamed = {
    docs: 'docs/CLAUDE.md',
    '*.md': 'AGENTS.md',
    '{.env,**}': 'api/.env',
    '.github/**': '.github/workflows/ci.yml',
    '.husky/**': '.husky/.env',
    '**': 'src/GEMINI.md',
  };
  for (const [glob, file] of Object.entries(unnamed)) {
    assert.match(write(glob, file) ?? file, /no wildcard opens/);
  }
});

test('ordinary files with like names stay open', () => {
  const files = `.env.example .env.local.sample example.env package.json docs/agents.md src/env.ts
    src/secrets.ts .env.d.ts .github/ISSUE_TEMPLATE/bug.md docs/workflows/a.md id_rsa.pub`;
  for (const file of files.split(/\s+/)) assert.is(write('**', file), undefined, file);
});

test('a glob with ! takes files out of any other, and all below them', () => {
  const policy = { edit: ['**', 'db/migrations/1.sql'], denyPaths: ['db/migrations/*', '*.lock'] };
  const refusal = (file) => judge(repo.root, policy, [], 'Write', { file_path: file });
  for (const file of [
    'db/migrations/1.sql',
    'db/migrations/a/1.sql',
    'DB/migrations/2',
    'a.lock',
  ]) {
    assert.match(refusal(file) ?? file, /is excluded by `!/);
  }
  assert.is(refusal('db/seed.sql'), undefined);
});

test('each editing tool is judged by its own field, under every policy', () => {
  const edit = (kind, tool, input) =>
    judge(repo.root, kind, kind === 'paths' ? ['docs'] : [], tool, input);
  assert.is(edit('paths', 'Edit', { file_path: 'docs/a.md' }), undefined);
  assert.is(edit('paths', 'NotebookEdit', { notebook_path: 'docs/a.ipynb' }), undefined);
  assert.match(
    edit('paths', 'NotebookEdit', { file_path: 'docs/a.md', notebook_path: 'a.ipynb' }),
    /outside/,
  );
  assert.match(edit('paths', 'Write', {}), /no file_path/);
  assert.match(
    edit('paths', 'Bash', { command: 'tee docs/a.md' }),
    /Change files with Write or Edit/,
  );
  assert.match(edit('read-only', 'Write', { file_path: 'docs/a.md' }), /does not change files/);
});

test('an agent with memory writes notes in its own folder, wherever the shell stood', () => {
  const { root, path } = project({ 'web/a.md': '', 'src/a.md': '' });
  fs.ensureSymlinkSync(path('src'), path('web/.claude/agent-memory/a'), 'junction');
  const accepts = (memory) => (file) => !judge(root, { memory }, [], 'Write', { file_path: file });
  const own = ['.claude/agent-memory/a/MEMORY.md', 'src/.claude/agent-memory/a/topics/b.md'];
  const local = '.claude/agent-memory-local/a/MEMORY.md';
  const files = [
    ...own,
    local,
    '.claude/agent-memory/ab/MEMORY.md',
    '.claude/agent-memory/a/../../agents/a.md',
    '.claude/agent-memory/a/.claude/agents/b.md',
    '.claude/agent-memory/a/b.test.js',
    '.claude/agents/.claude/agent-memory/a/b.md',
    '../.claude/agent-memory/a/MEMORY.md',
    'web/.claude/agent-memory/a/a.md',
    '.claude/hooks/a.policy.json',
  ];
  assert.equal(files.filter(accepts('project')), own);
  assert.equal(files.filter(accepts('local')), [local]);
  assert.equal(files.filter(accepts('user')), []);
  assert.equal(files.filter(accepts(undefined)), []);
});

test('a glob that can never work is named', () => {
  const problems = {
    '/docs/**': /relative/,
    'C:\\docs': /relative/,
    '../docs': /inside the project/,
    '!docs/secret': /cannot exclude/,
    '.claude/agents/*': /\.claude/,
    'docs/{a,b': /braces/,
    'docs/**, README.md': /list/,
    '"docs/**"': /quotes/,
    '@(a|b).md': /not supported/,
    ['{a,b}'.repeat(30)]: /more than 256/,
  };
  for (const [entry, problem] of Object.entries(problems))
    assert.match(allowProblem('paths', entry), problem);
});

test.run();
