import assert from 'node:assert/strict';
import fs from 'fs-extra';
import { test } from 'uvu';
import { findingsJson } from '../../generators/check/finding.ts';
import { RULES } from '../../generators/check/rules/index.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { fails, NODE_PROJECT } from '../support/expect.ts';
import { posixTest } from '../support/platform.ts';
import { fixture, project } from '../support/project.ts';
import { FIELD_CASES } from './cases/fields.ts';
import { HOOK_CASES } from './cases/hooks.ts';
import { LOADING_CASES } from './cases/loading.ts';
import { NAME_CASES } from './cases/names.ts';
import { PURPOSE_CASES } from './cases/purpose.ts';
import { REFERENCE_CASES } from './cases/references.ts';
import { SURROUNDINGS_CASES } from './cases/surroundings.ts';
import { A, agent, inspected, repoWith, rulesIn } from './support.ts';

/** What the case shows; one agent's text, or several files; every finding; and any options. */
const CASES = [
  ...LOADING_CASES,
  ...FIELD_CASES,
  ...REFERENCE_CASES,
  ...HOOK_CASES,
  ...NAME_CASES,
  ...PURPOSE_CASES,
  ...SURROUNDINGS_CASES,
];

for (const [title, files, expected, options] of CASES) {
  test(title, () => {
    const repo = repoWith(
      typeof files === 'string' || Buffer.isBuffer(files) ? { [A]: files } : files,
    );
    assert.deepEqual(rulesIn(repo, options), expected);
  });
}

test('a worktree needs git', () => {
  const repo = project({ [A]: agent('tools: Read\nisolation: worktree') }, { git: false });
  assert.deepEqual(rulesIn(repo), ['warning worktree-needs-git']);
});

test('a finding points at the word, also with CRLF, and suggests the likely one', () => {
  const text = agent('tools:\n  - Read\n  - Grepp').replaceAll('\n', '\r\n');
  const [{ line, column, source, hint }] = inspected(repoWith({ [A]: text })).findings;
  assert.deepEqual([line, column, source, hint], [6, 5, '  - Grepp', 'Did you mean "Grep"?']);
});

test('one cause in one agent is one finding, and the count names a file that does not load', () => {
  const repo = project({
    [A]: agent('tools: Read, LS, grep, MultiEdit, Zzyzx, NotebookRead'),
    '.claude/agents/open.md': agent('model: opus', 'open'),
    '.claude/agents/broken.md': '---\nname: broken\n---\n',
  });
  const { findings } = repo.run(['check', '--json']).json;
  assert.deepEqual(
    findings.map(({ rule }) => rule),
    ['retired-tool', 'unknown-tool', 'missing-description', 'unguarded-shell'],
  );
  assert.match(findings[0].message, /"LS", "MultiEdit" and "NotebookRead"/);
  assert.match(findings[1].hint, /^Write "Grep" for "grep"\. Remove/);
  assert.match(findings[3].message, /runs.*changes.*every tool/);
  assert.match(repo.run(['check']).stdout, /^2 of 3 files load: .*broken\.md does not load\.$/m);
});

test('our own reviewers and test runner are not created in a worktree', () => {
  const repo = project(NODE_PROJECT);
  for (const template of ['reviewer', 'security-reviewer', 'test-runner']) {
    const args = [template, '--field', 'isolation=worktree', '--yes', '--no-probe'];
    fails(repo.run(args), 1, /never sees the uncommitted changes/);
  }
});

const RANK = { note: 1, warning: 2, error: 3 };

for (const report of ['reports.json', 'reports-2.json', 'reports-3.json'].flatMap(fixture)) {
  // Windows has no executable bit.
  const define = report.id === 'hook-not-executable' ? posixTest : test;
  define(`public report: ${report.id}`, () => {
    const repo = repoWith(report.files);
    for (const file of report.executable) fs.chmodSync(repo.path(file), 0o755);
    const findings = findingsJson(
      inspected(repo, { paths: report.paths, audit: true }).findings,
      repo.root,
    );
    for (const { file, atLeast, atMost = 'error', mentions } of report.expect) {
      const own = findings.filter((finding) => finding.file === file);
      const fits = ({ severity, message, hint }) =>
        RANK[severity] >= RANK[atLeast] && new RegExp(mentions, 'i').test(message + hint);
      assert.ok(
        own.every(({ severity }) => RANK[severity] <= RANK[atMost]),
        file,
      );
      assert.ok(!atLeast || own.some(fits), file);
    }
  });
}

test('every rule has a case here or a test of its own', () => {
  const elsewhere = [
    'unreadable',
    'probe-differs',
    'worktree-needs-git',
    'hook-not-executable',
    'local-entry-missing',
    'guard-policy',
    'required-agent',
    'guard-allows-anything',
    'bad-ignore-comment',
    'guard-altered',
    'guard-outdated',
    'start-check',
    'no-start-check',
    'tool-skips-hooks',
    'tool-hook-untrusted',
  ];
  const covered = new Set([
    ...CASES.flatMap(([, , expected]) => expected.map((each) => each.split(' ')[1])),
    ...elsewhere,
  ]);
  assert.deepEqual([...covered].sort(), RULES.map(({ id }) => id).sort());
});

test('the manual has a heading for every rule, with its severity, and for no other', () => {
  const manual = fs.readFileSync(packagePath('docs/rules.md'), 'utf8');
  const headings = [...manual.matchAll(/^### `(.+)`\s+(?:```[^`]*```\s+)?(\w+)/gm)].map(
    ([, id, severity]) => [id, severity.toLowerCase()],
  );
  assert.deepEqual(headings.sort(), RULES.map(({ id, severity }) => [id, severity]).sort());
});

test.run();
