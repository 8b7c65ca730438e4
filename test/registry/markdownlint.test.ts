import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parseAnswer, sampleAnswers } from '../../generators/catalog/answers.ts';
import { registryTemplates } from '../../generators/catalog/entries.ts';
import { renderAgent } from '../../generators/catalog/render/agent.ts';
import { builtinSource } from '../../generators/catalog/sources/source.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { create, NODE_PROJECT, succeeds } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';

const tools = createRequire(packagePath('test/tools/package.json'));
const { lint } = await import(pathToFileURL(tools.resolve('markdownlint/sync')).href);
const templates = registryTemplates(builtinSource()).map(({ load }) => load());

/** What markdownlint's defaults find, with no comment allowed to turn a rule off. */
function lintErrors(strings, noInlineConfig = true) {
  return Object.entries(lint({ strings, noInlineConfig })).flatMap(([name, errors]) =>
    errors.map(({ lineNumber, ruleNames }) => {
      const line = strings[name].split('\n')[lineNumber - 1];
      return `${name}:${lineNumber} ${ruleNames[1]}: ${line}`;
    }),
  );
}

async function render(id, given, overrides = {}) {
  const template = templates.find((candidate) => candidate.id === id);
  const answers = sampleAnswers(template.questions);
  for (const question of template.questions) {
    if (question.name in given)
      answers[question.name] = parseAnswer(question, given[question.name]);
  }
  return (await renderAgent({ template, answers, overrides }, 'project')).record.text;
}

test('every Markdown file that we write passes', () => {
  const repo = project({ ...NODE_PROJECT, 'docs/a.md': '# A\n' });
  const ids = templates.map(({ id }) => id);
  create(repo, ...ids, '--set', 'job=Counts things', '--set', 'trigger=things change', '--trust');
  succeeds(repo.run(['export', 'reviewer', '--plugin', 'plugin', '--yes', '--no-probe']));
  succeeds(repo.run(['registry', 'init', 'team']));
  create(repo, 'migration-checker', '--from', 'team');
  const files = Object.entries(snapshot(repo.root)).filter(([name]) => name.endsWith('.md'));
  assert.ok(files.length > ids.length);
  // The start check's command cannot be wrapped, so its skill alone turns the line length off.
  const skills = files.filter(([name]) => name.endsWith('SKILL.md'));
  assert.equal(lintErrors(Object.fromEntries(skills), false), []);
  const others = files.filter((file) => !skills.includes(file));
  assert.equal(lintErrors(Object.fromEntries(others)), []);
});

test('every template passes with each of its examples', async () => {
  const texts = {};
  for (const { id, examples } of templates) {
    for (const [index, answers] of examples.entries())
      texts[`${id} ${index}`] = await render(id, answers);
  }
  assert.equal(lintErrors(texts), []);
});

test('a command too long for a line stays whole, and only line length is waived', async () => {
  const command = `cd packages/${'long-name-'.repeat(6)} && npm run test -- --reporter dot`;
  const text = await render('test-runner', { testCommand: command });
  assert.match(text, command);
  assert.equal(lintErrors({ text }, false), []);
  assert.ok(lintErrors({ text }).every((error) => error.includes(' line-length: ')));
});

const WORDS = [
  ...'check the migration for locks and then 検査する größer snake_case'.split(' '),
  ...'<div> </b> <n> * ** *a* _b_ __init__.py src/**/*.ts [x] [a](b) [a][b] (c)[d] ![]()'.split(
    ' ',
  ),
  ...'# ## #1 - + 1. 2) > | --- === ~~~ ``` ` `a` \\ &amp; $ <!-- --> a|b :-'.split(' '),
  ...[
    'https://example.com/a_b.',
    '(www.example.com)',
    'me@example.com',
    '` a `',
    '\t',
    '\n',
    '\n\n',
  ],
];

test('whatever is typed as an answer stays text, and passes', async () => {
  const typed = fc
    .array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 40, size: 'max' })
    .map((words) => words.join(' '))
    .filter((text) => text.trim() !== '');
  const path = fc.constantFrom('my docs', '_posts', 'site/[lang]/a*b', `${'deep/'.repeat(20)}x`);
  const passes = async (text, folder) => {
    const texts = {
      custom: await render('custom', { job: text, trigger: 'asked', steps: text, report: text }),
      auditor: await render('content-auditor', { contentDir: folder }),
      scout: await render('roadmap-scout', { planFile: `${folder}/plan.md` }),
    };
    assert.is(lintErrors(texts, false).join('\n'), '');
  };
  await fc.assert(fc.asyncProperty(typed, path, passes), { seed: 21, numRuns: 60 });
});

test.run();
