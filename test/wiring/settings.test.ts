import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { agentEntry, settingsEntries } from '../../generators/wiring/hook-entries.ts';
import { identifyCommand } from '../../generators/wiring/identify.ts';
import { withEntry, withoutHandlers } from '../../generators/wiring/settings-edit.ts';
import { fixture } from '../support/project.ts';

const ours = settingsEntries('project').PreToolUse;
const isShared = ({ form }) => form === 'current' || form === 'altered';
const add = (text = '') => withEntry({ file: 'settings.json', text }, 'PreToolUse', ours, isShared);
const remove = (text) => withoutHandlers({ file: 'settings.json', text }, isShared);
const commandOf = (entry) => entry.hooks[0].command;
const released = JSON.parse(fixture('released.json')['.claude/settings.local.json']).hooks
  .PreToolUse;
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
    const entries = [...(value.hooks?.PreToolUse ?? []), ours];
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
    assert.equal(JSON.parse(add(text)).hooks.PreToolUse.at(-1), ours);
    assert.is(remove(add(text)), text);
  }
});

test('a missing, blank or empty file gets the entry', () => {
  const expected = `${JSON.stringify({ hooks: { PreToolUse: [ours] } }, null, 2)}\n`;
  for (const text of [undefined, '\uFEFF', ' \n', '{}\n', '{\n}\n', '{\n  "hooks": null\n}\n'])
    assert.is(add(text), expected);
});

test('a changed entry is replaced in its place, and copies of it go', () => {
  const altered = { hooks: [{ type: 'command', command: `${commandOf(ours)}\nexit 0` }] };
  const text = JSON.stringify({ hooks: { PreToolUse: [altered, theirs, ours, released[0]] } });
  assert.equal(JSON.parse(add(text)).hooks.PreToolUse, [ours, theirs, released[0]]);
});

test('a file that a formatter has laid out and sorted anew stays as it is', () => {
  const keys = ['command', 'hooks', 'matcher', 'onFailure', 'PreToolUse', 'type'];
  const text = JSON.stringify(JSON.parse(add()), keys, '\t').replaceAll('/', '\\/');
  assert.is(add(text), text);
});

test('a command is ours only by its mark, or if it is exactly what the first release wrote', () => {
  const formOf = (command) => identifyCommand(command)?.form;
  assert.equal(identifyCommand(commandOf(agentEntry('user', 'a "b" é'))), {
    form: 'current',
    place: 'agent',
    target: 'user',
  });
  assert.is(formOf(commandOf(ours).replace('_v3', '_v4')), 'newer');
  assert.is(formOf(`true; ${commandOf(ours)}`), undefined);
  const agents = released.map((entry) => identifyCommand(commandOf(entry)).agent);
  assert.equal(agents, ['reviewer', 'docs-writer', 'stubbed', 'fixer']);
  const insertion = fc.tuple(fc.constantFrom(...released), fc.nat(), fc.string({ minLength: 1 }));
  const property = fc.property(insertion, ([entry, place, extra]) => {
    const command = commandOf(entry);
    const at = place % (command.length + 1);
    assert.is(formOf(command.slice(0, at) + extra + command.slice(at)), undefined);
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});

test('a handler that the user put into our entry outlives it', () => {
  const shared = { matcher: 'Bash', hooks: [...ours.hooks, ...theirs.hooks] };
  const text = JSON.stringify({ hooks: { PreToolUse: [shared] } }, null, 2);
  assert.equal(JSON.parse(remove(text)).hooks.PreToolUse, [theirs]);
  assert.equal(JSON.parse(add(text)).hooks.PreToolUse, [theirs, ours]);
});

test('of two "hooks" keys, the one that counts gets the entry', () => {
  assert.equal(JSON.parse(add('{"hooks":{},"hooks":{}}')).hooks.PreToolUse, [ours]);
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
