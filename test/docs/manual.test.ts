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

const [lead, inClone, inProject, ...others] = blocks('README.md', 'sh');

const [start, tests] = inClone.split('\n');

test('the README leads with creating, and has no command that these tests leave out', () => {
  assert.equal([lead, tests, others], ['npm create subagent\n', 'npm test', []]);
});

ciTest("the README's first command works in a fresh clone", () => {
  const { root } = cloneOfCheckout();
  fs.ensureDirSync(join(root, '../my-app'));
  assert.match(shell(start, root), 'loads reviewer, researcher');
  assert.ok(fs.existsSync(join(root, '../my-app/.claude/agents/reviewer.md')));
});

test("the README's other commands, and the custom agent of the templates page, work from the tarball", () => {
  const repo = projectWithPackage({ ...NODE_PROJECT, 'prompt.md': 'Check the SQL.\n' });
  assert.match(shell(inProject, repo.root), /test-runner +current/);
  shell(blocks('docs/templates.md', 'sh')[0], repo.root);
  assert.equal(policy(repo, 'sql-checker').run, ['sqlfluff lint']);
});

test('the entries in the manual pass registry check', () => {
  const repo = project({
    'registry/migration-checker.yaml': blocks('docs/templates.md', 'yaml')[0],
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
