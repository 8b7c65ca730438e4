import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { fieldsOf, writeFrontmatter } from '../../generators/agent/frontmatter.ts';
import { mergeAgent } from '../../generators/install/merge/agent.ts';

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
      (item === undefined ? '' : writeFrontmatter({ [key]: item })),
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
    agent('description: >-\n  Old.\n\ntools:\n  # for search\n  - Read\nmodel: sonnet # cheap\n'),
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
  assert.is(text, agent(`description: D.\n${skills}tools:\n  - Read # always\n  - Grep\n`));
});

test('our hook is reworded where it stands, with its timeout and the comments around it', () => {
  const entry = (command) => ({ matcher: 'Bash', hooks: [{ type: 'command', command }] });
  const yaml = (command, more = '') =>
    `    - matcher: Bash\n      hooks:\n        - type: command\n          command: ${command}\n${more}`;
  const file = (...entries) => agent(`description: D.\nhooks:\n  PreToolUse:\n${entries.join('')}`);
  const edited = (command) =>
    file(yaml(command, '          timeout: 30 # slow disk\n'), '    # ours\n', yaml('audit # log'));
  const [was, is] = ['old // create_subagent_v2', 'new // create_subagent_v3'];
  const { text } = mergeAgent(
    { base: file(yaml(was)), local: edited(was), template: file(yaml(is)) },
    { entries: { base: entry(was), template: entry(is) } },
  );
  assert.is(text, edited(is));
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

test('a field is changed without touching a line that loads only on a retry', () => {
  const local = 'description: Use when: asked.\ntools:  Read,Grep\n';
  const { text } = mergeAgent({
    base: agent('description: Old.\ntools: Read, Grep\nmodel: haiku\n'),
    local: agent(`${local}model: haiku\n`),
    template: agent('description: Old.\ntools: Read, Grep\nmodel: opus\n'),
  });
  assert.is(text, agent(`${local}model: opus\n`));
});

test('lists that both sides changed merge by entry', () => {
  const lists = (tools, skills) => agent(`description: D.\ntools: ${tools}\nskills: [${skills}]\n`);
  const merged = mergeAgent({
    base: lists('Read, Grep, Bash', 'a, b'),
    local: lists('Read, Grep, Bash, WebFetch', 'b'),
    template: lists('Read, Grep, Glob', 'a, b, c'),
  });
  assert.equal(merged, { text: lists('Read, Grep, WebFetch, Glob', 'b, c'), conflicts: [] });
});

/** Each letter is a line. */
function mergePrompts(base, local, template) {
  const file = (lines) => agent('description: D.\n', [...lines, ''].join('\n'));
  const merged = mergeAgent({ base: file(base), local: file(local), template: file(template) });
  return merged.conflicts.length > 0 ? 'conflict' : merged.text.split('---')[2].replace(/\n/g, '');
}

for (const [title, base, local, template, expected] of [
  ['a line added after one that the template changed', 'abc', 'abcX', 'abC', 'abCX'],
  ['a line added before one that the template changed', 'abc', 'Xabc', 'Abc', 'XAbc'],
  ['a line added after one that the template removed', 'abc', 'abcX', 'ab', 'abX'],
  ['a line added after a block that the template rewrote', 'abc', 'abcX', 'aBCD', 'aBCDX'],
  ['a line added between two that the template changed', 'abcd', 'abXcd', 'aBCd', 'aBXCd'],
  ['a line that the template added after one that was edited', 'abc', 'abC', 'abcY', 'abCY'],
  ['lines that both sides added at the end', 'abc', 'abcX', 'abcY', 'abcYX'],
  ['an added line that the template now has too', 'abc', 'abcXZ', 'abcX', 'abcXZ'],
  ['an added line that the template has in a changed block', 'abc', 'abcX', 'abCX', 'abCX'],
  ['a line that both sides changed', 'abc', 'abXZ', 'abY', 'conflict'],
  ['a line added inside a block that the template removed', 'abcd', 'abXcd', 'ad', 'conflict'],
]) {
  test(`the prompt with ${title} gives ${expected}`, () => {
    assert.is(mergePrompts(base, local, template), expected);
  });
}

test('lines added at the start or the end never conflict, whatever the template does', () => {
  const template = fc.uniqueArray(fc.constantFrom(...'abcdABCD'), { minLength: 1 });
  const property = fc.property(template, (lines) => {
    const changed = lines.join('');
    assert.is(mergePrompts('abcd', 'abcdX', changed), `${changed}X`);
    assert.is(mergePrompts('abcd', 'Xabcd', changed).replace('X', ''), changed);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

test.run();
