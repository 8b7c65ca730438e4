import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { fieldsOf, frontmatterOf } from '../../generators/agent/frontmatter.ts';
import { mergeAgent } from '../../generators/install/merge.ts';

const KEYS = ['description', 'model', 'skills', 'experimental'];
const value = fc.constantFrom(
  'a',
  'b: c',
  'x --- y',
  'two\nlines',
  '#1',
  7,
  ['p', 'q'],
  { k: 'v' },
  undefined,
);
const fieldSet = fc.record({
  description: fc.constantFrom('One.', 'Two: b', 'a\nb'),
  model: value,
  skills: value,
  experimental: value,
});
const edited = (base) =>
  fc.tuple(fieldSet, fc.subarray(KEYS)).map(([other, keys]) => ({
    ...base,
    ...Object.fromEntries(keys.map((key) => [key, other[key]])),
  }));
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

function file(fields, withComments = false) {
  const lines = Object.entries({ name: 'a', ...fields }).map(
    ([key, item]) =>
      (withComments ? `# about ${key}\n` : '') +
      (item === undefined ? '' : frontmatterOf({ [key]: item })),
  );
  return `---\n${lines.join('')}---\n\nPrompt.\n`;
}

test('each field takes the side that changed it, comments stay, and only a double change conflicts', () => {
  const versions = fieldSet.chain((base) =>
    fc.tuple(fc.constant(base), edited(base), edited(base)),
  );
  const property = fc.property(versions, ([base, local, template]) => {
    const texts = { base: file(base), local: file(local, true), template: file(template) };
    const clashes = KEYS.filter(
      (key) =>
        !same(base[key], local[key]) &&
        !same(base[key], template[key]) &&
        !same(local[key], template[key]),
    );
    assert.is(mergeAgent(texts).conflicts.length, clashes.length);
    const { text } = mergeAgent(texts, { prefer: 'local' });
    for (const key of KEYS) {
      assert.ok(
        same(fieldsOf(text)[key], same(base[key], local[key]) ? template[key] : local[key]),
        text,
      );
      assert.match(text, `# about ${key}\n`);
    }
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});

const agent = (frontmatter, body = 'Prompt.\n') => `---\nname: a\n${frontmatter}---\n${body}`;

test("the user's own layout and comments survive a change to the same field's value", () => {
  const { text, conflicts } = mergeAgent({
    base: agent('description: Old.\ntools: Read, Grep\nmodel: haiku\n'),
    local: agent(
      'description: >-\n  Old.\n\ntools:\n  - Grep # for search\n  - Read\nmodel: haiku # cheap\n',
    ),
    template: agent('description: Old.\ntools: Read\nmodel: sonnet\n'),
  });
  assert.equal(conflicts, []);
  assert.is(
    text,
    agent('description: >-\n  Old.\n\n# for search\ntools:\n  - Read\nmodel: sonnet # cheap\n'),
  );
});

test('a comment stays on its list item when the list changes around it', () => {
  const local =
    'skills:\n  # first of all\n  - a\n  - b # the slow one\ntools:\n  - Read # always\n';
  const { text } = mergeAgent(
    {
      base: agent('description: D.\nskills: [a, b]\ntools: Read\n'),
      local: agent(`description: D.\n${local}`),
      template: agent('description: D.\nskills: [z, b, a]\ntools: Grep, Read\n'),
    },
    {},
  );
  const skills = 'skills:\n  - z\n  - b # the slow one\n  # first of all\n  - a\n';
  assert.is(text, agent(`description: D.\n${skills}tools:\n  - Grep\n  - Read # always\n`));
});

test('our hook is reworded where it stands, with its timeout and the comments around it', () => {
  const entry = (command) => ({ matcher: 'Bash', hooks: [{ type: 'command', command }] });
  const yaml = (command, more = '') =>
    `    - matcher: Bash\n      hooks:\n        - type: command\n          command: ${command}\n${more}`;
  const file = (...entries) => agent(`description: D.\nhooks:\n  PreToolUse:\n${entries.join('')}`);
  const edited = (command) =>
    file(yaml(command, '          timeout: 30 # slow disk\n'), '    # ours\n', yaml('audit # log'));
  const { text } = mergeAgent(
    { base: file(yaml('old')), local: edited('old'), template: file(yaml('new')) },
    { entries: { base: entry('old'), template: entry('new') } },
  );
  assert.is(text, edited('new'));
});

test('a frontmatter that loads only on a retry still merges into one that loads', () => {
  const { text } = mergeAgent({
    base: agent('description: Old.\nmodel: haiku\n'),
    local: agent('description: Use when: asked.\n# note\nmodel: haiku # cheap\n'),
    template: agent('description: Old.\nmodel: haiku\ncolor: red\n'),
  });
  assert.equal([fieldsOf(text).description, fieldsOf(text).color], ['Use when: asked.', 'red']);
  assert.match(text, '# note');
});

test.run();
