import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parse } from 'yaml';
import { sampleAnswers } from '../../generators/catalog/answers.ts';
import { findTemplate } from '../../generators/catalog/catalog.ts';
import { renderAgent } from '../../generators/catalog/render/agent.ts';
import { loadAgent } from '../../generators/claude/loader.ts';
import { UserError } from '../../generators/shared/errors.ts';
import { agentsSeenBy } from '../claude/real.ts';
import { CLAUDES } from '../support/claude.ts';
import { project } from '../support/project.ts';

const PIECES = [
  ': ',
  ' #',
  '#',
  '---',
  '-',
  '\n---\n',
  '"',
  "'",
  '<%',
  '%>',
  '<%= 1 %>',
  '{{ x }}',
  '\n',
  '\r\n',
  '\t',
  ' ',
  '\\',
  'n',
  '&a',
  '*a',
  '|',
  '>',
  '[',
  '{',
  '!',
  '@',
  '`',
  'null',
  'true',
  'yes',
  '1e3',
  '0o7',
  '~',
  '检查',
  'é',
  'שלום',
  '🙂',
  '\u0085',
  '\u00a0',
  '\u2028',
  '\ufeff',
  '\u001b',
  '\u007f',
  'Use when',
  '$&',
  '?',
  ',',
];
const description = fc
  .array(
    fc.oneof(
      { weight: 5, arbitrary: fc.constantFrom(...PIECES) },
      { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 3 }) },
    ),
    { minLength: 1, maxLength: 7 },
  )
  .map((parts) => parts.join(''));
const template = findTemplate('builtin:reviewer', []).load();

/** The agent file, or nothing if the description was refused for one of the stated reasons. */
async function fileFor(name, text) {
  try {
    const order = {
      template,
      answers: sampleAnswers(template.questions),
      overrides: { fields: { name, description: text } },
    };
    return (await renderAgent(order, 'project')).record.text;
  } catch (error) {
    assert.instance(error, UserError);
    assert.ok(
      text.trim() === '' || /\\n|\0/.test(text),
      `${JSON.stringify(text)}: ${error.message}`,
    );
    return undefined;
  }
}

test('any description is read back exactly, or refused with a reason', async () => {
  const property = fc.asyncProperty(description, async (text) => {
    const file = await fileFor('a', text);
    if (file === undefined) return;
    assert.is(parse(file.split('---')[1]).description, text);
    for (const { version } of CLAUDES) {
      assert.is(loadAgent(file, version).description, text);
      assert.is(loadAgent(file.replaceAll('\n', '\r\n'), version).description, text);
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 1000 });
});

for (const claude of CLAUDES) {
  test(`Claude Code ${claude.version} receives a sample of descriptions exactly`, async () => {
    const repo = project();
    const wanted = {};
    for (const [index, text] of [
      ...PIECES,
      ...fc.sample(description, { seed: 3, numRuns: 300 }),
    ].entries()) {
      const file = await fileFor(`a${index}`, text);
      if (file === undefined) continue;
      repo.write({ [`.claude/agents/a${index}.md`]: file });
      wanted[`a${index}`] = text;
    }
    const agents = await agentsSeenBy(claude, repo.root);
    const got = Object.fromEntries(
      agents.filter(({ name }) => name in wanted).map((agent) => [agent.name, agent.description]),
    );
    assert.ok(Object.keys(wanted).length > 300);
    assert.equal(got, wanted);
  });
}

test.run();
