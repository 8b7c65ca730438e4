import assert from 'node:assert/strict';
import fc from 'fast-check';
import { test } from 'uvu';
import { stringify } from 'yaml';
import { splitFrontmatter } from '../../generators/claude/frontmatter.ts';
import { loadAgent } from '../../generators/claude/loader.ts';
import { readSimpleYaml } from '../../generators/claude/simple-yaml.ts';
import { behaviourOf, NEWEST_VERSION, TESTED_VERSIONS } from '../../generators/claude/versions.ts';
import { readFullYaml } from '../../generators/claude/yaml.ts';
import { inspected, repoWith } from '../check/support.ts';
import { NEWEST_CLAUDE } from '../support/claude.ts';
import { fixture } from '../support/project.ts';
import { agentFiles } from './generate.ts';

const cases = [...fixture('loader.json'), ...fixture('loader-generated.json')];
const pathOf = ({ id, file }) => `.claude/agents/${id}/${file}`;
const repo = repoWith(
  Object.fromEntries(
    cases.map((each) => [pathOf(each), each.text ?? Buffer.from(each.base64, 'base64')]),
  ),
);

for (const claudeVersion of TESTED_VERSIONS) {
  test(`the model gives the recorded verdicts of ${claudeVersion}`, () => {
    const names = new Map(
      inspected(repo, { claudeVersion }).agents.map(({ file, name }) => [file, name]),
    );
    assert.deepEqual(
      cases.filter((each) => names.get(repo.path(pathOf(each))) !== each.loads[claudeVersion]),
      [],
    );
  });
}

test('every file that does not load has a finding that says so', () => {
  const { agents, findings } = inspected(repo);
  const explained = new Set(
    findings.filter(({ severity }) => severity !== 'note').map(({ file }) => file),
  );
  assert.deepEqual(
    agents.filter(({ file, name }) => name === null && !explained.has(file)),
    [],
  );
});

test('the table ends at the release that the tests run, and versions compare as numbers', () => {
  assert.equal(NEWEST_VERSION, NEWEST_CLAUDE.version);
  const versions = ['1.9.999', '2.1.30', '2.1.238', '2.1.239', '2.1.1000', '2.10.0'];
  assert.deepEqual(
    versions.map((version) => behaviourOf(version).dropsByteOrderMark),
    [false, false, false, true, true, true],
  );
});

test('the size limit counts bytes', () => {
  const head = '---\nname: a\ndescription: b\n---\n';
  const fill = (1024 * 1024 - head.length - 1) / 2;
  assert.deepEqual(
    ['x', 'xx'].map((end) => loadAgent(head + 'é'.repeat(fill) + end).loads),
    [true, false],
  );
});

/** Says whether the fast path took the source. */
function agreesWithLibrary(source) {
  const simple = readSimpleYaml(source);
  if (simple && 'value' in simple)
    assert.deepEqual(simple, readFullYaml(source), JSON.stringify(source));
  else if (simple) assert.ok('problem' in readFullYaml(source), JSON.stringify(source));
  return simple !== undefined;
}

test('the fast path reads generated frontmatter as the yaml library does', () => {
  const sources = agentFiles(4000, 1).map(({ text }) => splitFrontmatter(text)?.frontmatter ?? '');
  assert.ok(sources.filter(agreesWithLibrary).length > 300);
});

test('the fast path reads nested and misaligned lines as the yaml library does', () => {
  const pick = (...values) => fc.constantFrom(...values);
  const scalar = pick(
    'x',
    'a b',
    'a: b',
    'a #b',
    '"q\\n"',
    "'it''s'",
    '[a, b]',
    '[a, null]',
    '7',
    'true',
    'Null',
    'é',
    'x\u3000',
    '1.2.3',
    '1.2',
    'a:',
    '',
  );
  const line = fc.tuple(
    pick('', '', '  ', '  ', '    ', ' '),
    pick('k: ', 'j: ', 'k:', '- ', '- k: ', '-  k: ', '# ', ''),
    scalar,
  );
  const lines = fc
    .array(
      line.map((parts) => parts.join('')),
      { maxLength: 5 },
    )
    .map((all) => `k:\n${all.join('\n')}\n`);
  const written = fc
    .dictionary(
      pick('a', 'b', 'c'),
      fc.letrec((tie) => ({
        value: fc.oneof(
          { maxDepth: 3 },
          scalar,
          fc.string(),
          fc.array(tie('value'), { maxLength: 2 }),
          fc.dictionary(pick('a', 'b'), tie('value')),
        ),
      })).value,
    )
    .map((value) => stringify(value));
  assert.ok(
    fc.sample(fc.oneof(lines, written), { seed: 2, numRuns: 8000 }).filter(agreesWithLibrary)
      .length > 2000,
  );
});

test('the fast path reads block scalars as the yaml library does', () => {
  const line = fc.constantFrom(
    '  a',
    '  a',
    '  b: c ',
    '  # d',
    '    e',
    '',
    '',
    ' ',
    '  ',
    '   ',
    ' f',
    '# g',
    'h: i',
  );
  const source = fc
    .tuple(
      fc.constantFrom('|', '>', '|-', '>-', '|+'),
      fc.array(line, { maxLength: 5 }),
      fc.constantFrom('\n', '\n', ''),
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom(['', ''], ['m:\n', ' '], ['m:\n  - j: x\n', '    ']),
    )
    .map(([style, lines, end, newline, [parent, margin]]) => {
      const block = [`k: ${style}`, ...lines].map((each) => each && margin + each);
      return `${parent}${block.join('\n')}${end}`.replaceAll('\n', newline);
    });
  assert.ok(fc.sample(source, { seed: 3, numRuns: 6000 }).filter(agreesWithLibrary).length > 500);
});

test.run();
