import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { posixShell } from '../../generators/claude/shell.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { pathWithClaude } from '../support/claude.ts';
import { NODE_PROJECT, policy, succeeds } from '../support/expect.ts';
import { cloneOfCheckout, npmEnv, projectWithPackage } from '../support/package.ts';
import { ciTest } from '../support/platform.ts';
import { project } from '../support/project.ts';

const read = (page) => fs.readFileSync(packagePath(page), 'utf8');
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n([^\`]*)\`\`\``, 'gm'))].map(
    ([, text]) => text,
  );
const pages = [
  'README.md',
  ...fs
    .readdirSync(packagePath('docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

function shell(script, cwd) {
  const env = npmEnv();
  const { status, stdout, stderr } = spawnSync(posixShell(env), ['-e', '-c', script], {
    cwd,
    encoding: 'utf8',
    env: { ...env, PATH: pathWithClaude(env) },
  });
  return succeeds({ status, output: stdout + stderr }).output;
}

const [, inClone, inProject] = blocks('README.md', 'sh');
const [start] = inClone.split('\n');

ciTest("the README's first command works in a fresh clone", () => {
  const { root } = cloneOfCheckout();
  fs.ensureDirSync(join(root, '../my-app'));
  assert.match(shell(start, root), 'loads reviewer, researcher');
  assert.ok(fs.existsSync(join(root, '../my-app/.claude/agents/reviewer.md')));
});

test("the README's other commands work from the tarball", () => {
  const repo = projectWithPackage(NODE_PROJECT);
  assert.match(shell(inProject, repo.root), /test-runner +current/);
});

test('every example of making your own agent works from the tarball', () => {
  const repo = projectWithPackage(NODE_PROJECT);
  for (const block of blocks('docs/own-agent.md', 'sh')) shell(block, repo.root);
  assert.equal(policy(repo, 'debugger').edit, ['**', '!db/migrations/**']);
  assert.equal(policy(repo, 'sql-checker').run, ['sqlfluff lint']);
  assert.match(repo.read('.claude/agents/researcher.md'), 'mcp__docs');
  assert.is(policy(repo, 'reviewer').memory, 'project');
});

test('the entries in the manual pass registry check', () => {
  const repo = project({
    'registry/migration-checker.yaml': blocks('docs/entries.md', 'yaml')[0],
    'registry/reviewer.yaml': blocks('docs/team-repos.md', 'yaml')[0],
    'templates/migration-checker.md.ejs': 'Check <%= folder %>.',
  });
  assert.match(succeeds(repo.run(['registry', 'check'])).stdout, '2 of 2');
});

test('every link between pages leads somewhere', () => {
  for (const page of pages) {
    for (const [link, file, anchor] of read(page).matchAll(
      /\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g,
    )) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(fs.existsSync(packagePath(target)), `${page}: ${link}`);
      if (!anchor) continue;
      const headings = read(target).match(/(?<=^#+ ).*/gm) ?? [];
      const anchors = headings.map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
      assert.ok(anchors.includes(anchor), `${page}: ${link}`);
    }
  }
});

test.run();
