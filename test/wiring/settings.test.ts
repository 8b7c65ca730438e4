import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { guardWiring, settingsEntry } from '../../generators/wiring/entries.ts';
import {
  entriesFor,
  format1Of,
  withEntry,
  withoutHandlers,
} from '../../generators/wiring/settings-edit.ts';

const entryOf = (agent, kind = 'read-only') => settingsEntry(guardWiring(agent, 'project', kind));
const add = (text, agent = 'a', kind = undefined) =>
  withEntry(
    { file: 'settings.json', text: text ?? '' },
    'PreToolUse',
    entryOf(agent, kind),
    format1Of(agent),
  );
const remove = (text, agent = 'a') =>
  withoutHandlers({ file: 'settings.json', text }, format1Of(agent));
const theirs = { matcher: 'Bash', hooks: [{ type: 'command', command: 'echo é' }] };

function isOneInsertion(before, after) {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  return after.endsWith(before.slice(same));
}

test('an entry is one insertion in the style of the file, and removing it gives back every byte', () => {
  const settings = fc.record(
    {
      model: fc.string({ unit: 'grapheme' }),
      hooks: fc.constantFrom(
        { PreToolUse: [theirs] },
        { Stop: [theirs] },
        { PreToolUse: [theirs, theirs], Stop: [] },
      ),
      env: fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 })),
    },
    { requiredKeys: ['model'] },
  );
  const style = [
    fc.constantFrom('', '  ', '    ', '\t'),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom('', '\uFEFF'),
  ];
  const property = fc.property(settings, ...style, (value, indent, newline, bom) => {
    const saved = (data) =>
      bom + `${JSON.stringify(data, null, indent)}\n`.replaceAll('\n', newline);
    const entries = [...(value.hooks?.PreToolUse ?? []), entryOf('a')];
    const after = add(saved(value));
    assert.is(after, saved({ ...value, hooks: { ...value.hooks, PreToolUse: entries } }));
    assert.is(add(after), after);
    assert.is(remove(after), saved(value));
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

test('neighbours that were formatted by hand stay as they are', () => {
  const texts = [
    '{\n  "permissions": { "allow": ["a",   "b"] }\n}',
    '{\n\t"hooks": {\n\t\t"PreToolUse": [\n\t\t\t{"matcher":"x", "hooks": [ ]}\n\t\t]\n\t},\n\t"n": 1.50\n}\n',
    '{ "hooks": { "PreToolUse": [{ "hooks": [] }] }, "big": 12345678901234567890 }',
  ];
  for (const text of texts) {
    assert.ok(isOneInsertion(text, add(text)), text);
    assert.equal(JSON.parse(add(text)).hooks.PreToolUse.at(-1), entryOf('a'));
    assert.is(remove(add(text)), text);
  }
});

test('a missing, blank or empty file gets the entry', () => {
  const expected = `${JSON.stringify({ hooks: { PreToolUse: [entryOf('a')] } }, null, 2)}\n`;
  for (const text of [undefined, '', '\uFEFF', ' \n', '{}\n', '{\n}\n'])
    assert.is(add(text), expected);
});

test('a changed entry is replaced in its place, and copies of it go', () => {
  const text = JSON.stringify(
    { hooks: { PreToolUse: [entryOf('a'), theirs, entryOf('a'), entryOf('ab')] } },
    null,
    2,
  );
  assert.equal(JSON.parse(add(text, 'a', 'paths')).hooks.PreToolUse, [
    entryOf('a', 'paths'),
    theirs,
    entryOf('ab'),
  ]);
  assert.equal(entriesFor('settings.json', text, 'ab'), [entryOf('ab')]);
});

test("a handler that the user put into the agent's entry outlives it", () => {
  const shared = { matcher: 'Bash', hooks: [...entryOf('a').hooks, ...theirs.hooks] };
  const text = JSON.stringify({ hooks: { PreToolUse: [shared] } }, null, 2);
  assert.equal(JSON.parse(remove(text)).hooks.PreToolUse, [theirs]);
  assert.equal(JSON.parse(add(text)).hooks.PreToolUse, [theirs, entryOf('a')]);
});

test('of two "hooks" keys, the one that counts gets the entry', () => {
  assert.equal(JSON.parse(add('{"hooks":{},"hooks":{}}')).hooks.PreToolUse, [entryOf('a')]);
});

test('settings that do not parse, or have the wrong shape, are refused with the place', () => {
  const cases = [
    ['{\n  "a": 1,\n}', /settings.json, line 3, column 1: this is not valid JSON/],
    ['{\n  // note\n}', /line 2, column 3: this is not valid JSON \(invalid comment/],
    ['<<<<<<< HEAD\n{}', /line 1, column 1: this is not valid JSON/],
    ['[]', /must be a JSON object/],
    ['{"hooks": 5}', /column 11: "hooks" must be an object/],
    ['{"hooks": {"PreToolUse": {}}}', /column 26: "PreToolUse" must be a list/],
    ['{"permissions": {"allow": "Bash"}}', /column 27: "permissions.allow" must be a list/],
  ];
  for (const [text, message] of cases) assert.throws(() => add(text), message);
});

test.run();
