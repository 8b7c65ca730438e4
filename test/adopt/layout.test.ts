import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { gainedPowers } from '../../generators/agent/powers/compare.ts';
import { buildPowers } from '../../generators/agent/powers/powers.ts';
import { hooksIn } from '../../generators/claude/hooks.ts';
import { loadAgent } from '../../generators/claude/loader.ts';
import { withGuard } from '../../generators/install/adopt/frontmatter.ts';
import { restored } from '../../generators/install/adopt/give-back.ts';
import { identifyCommand } from '../../generators/wiring/identify.ts';
import { agentFiles } from '../claude/generate.ts';
import { fixture } from '../support/project.ts';
import { adoptText, agentText } from './support.ts';

const OWN_HOOK = `hooks:
    # mine
    PreToolUse:
    -   matcher: 'Bash'   # why
        hooks: [{type: command, command: ./mine.sh}]
    Stop: []`;

/** The lines before and after adoption, leaving out the guard's entry and the start check. */
const LAYOUTS = {
  'a comment stays beside its list': [
    'tools: Read,Bash(ls:*)  # few\nmodel:   haiku',
    'tools: Read, Bash  # few\nmodel:   haiku',
  ],
  'items that stay keep their lines': [
    "tools:\n- 'Read'   # a\n- Bash(ls:*) # b\n# c\n- Bash(make)\n-   Grep",
    "tools:\n- 'Read'   # a\n# b\n- Bash\n# c\n-   Grep",
  ],
  'a list with tabs keeps them': ['tools:\n\t- Read\n\t- Bash(ls)', 'tools:\n\t- Read\n\t- Bash'],
  'a misspelt key is renamed where it stands': [
    'allowed-tools:  Read,Bash\ncolor: red',
    'tools:  Read,Bash\ncolor: red',
  ],
  'a list that need not change does not': ['tools: [ Bash ,LS ]', 'tools: [ Bash ,LS ]'],
  'skills in a string stay a string': [
    'tools: Bash\nskills: a, b',
    'tools: Bash\nskills: a, b, subagent-guard',
  ],
  'skills in lines get one more': [
    'tools: Bash\nskills:\n    - a # mine',
    'tools: Bash\nskills:\n    - a # mine\n    - subagent-guard',
  ],
};

for (const [title, [before, after]] of Object.entries(LAYOUTS)) {
  test(title, () => {
    const { text } = adoptText(agentText('a', before));
    const guard = /(skills: \[subagent-guard\]\n)?# <!-- biome.*?\n(?=---\n)/s;
    assert.is(text.replace(guard, ''), agentText('a', after));
  });
}

test("an agent's own hooks keep every line, and come first", () => {
  const before = agentText('a', `tools: Bash\n${OWN_HOOK}`);
  const { text, fields } = adoptText(before);
  const lines = before.split('\n');
  assert.equal(
    text.split('\n').filter((line) => lines.includes(line)),
    lines,
  );
  const commands = hooksIn(fields.hooks).map(({ handler }) => handler.command);
  assert.equal([commands[0], identifyCommand(commands[1]).form], ['./mine.sh', 'current']);
});

test('edits to the fields that adoption changed outlast it', () => {
  const before = agentText('a', `tools: Bash(ls)\nskills:\n  - a\n${OWN_HOOK}`);
  const edit = (text) =>
    text
      .replace(/tools: .*/, '$&, Read')
      .replace('  - a\n', '  - b # new\n')
      .replace('./mine.sh', './other.sh');
  const { text, record } = adoptText(before);
  assert.is(restored(edit(text), record), edit(before));
});

test('a checkout with other line endings is given back in those', () => {
  const before = agentText('a', `allowed-tools:\n  - Bash(ls)\n${OWN_HOOK}`);
  const withCrlf = (text) => text.replaceAll('\n', '\r\n');
  const { text, record } = adoptText(before);
  assert.is(restored(withCrlf(text), record), withCrlf(before));
});

function assertRoundTrip(before) {
  const was = loadAgent(before);
  const { text, record, policy } = adoptText(before);
  const now = loadAgent(text);
  const context = JSON.stringify(before);
  assert.equal([now.name, now.description, now.body], [was.name, was.description, was.body]);
  assert.equal(gainedPowers(buildPowers(was), buildPowers(now)), [], context);
  const others = hooksIn(now.fields.hooks).filter(
    ({ handler }) => !identifyCommand(handler.command),
  );
  assert.equal(others, hooksIn(was.fields.hooks), context);
  if (policy) assert.is(withGuard(text, was.name, 'project', true), text, context);
  assert.is(restored(text, record), before, context);

  // With a later edit to the frontmatter, each field has to be put back on its own.
  const edit = (file) => file.replace(/\r?\n/, (newline) => `${newline}# edited${newline}`);
  if (!loadAgent(edit(text)).loads) return;
  assert.is(restored(edit(text), record), edit(before), context);
}

test('any generated file that loads keeps its prompt, gains nothing and comes back whole', () => {
  const loading = agentFiles(400, 15).filter(({ text }) => loadAgent(text).loads);
  assert.ok(loading.length > 150);
  for (const { text } of loading) assertRoundTrip(text);
});

test("so does each of the loader's edge cases", () => {
  const texts = fixture('loader.json').flatMap(({ text }) => text ?? []);
  const loading = texts.filter((text) => loadAgent(text).loads);
  assert.ok(loading.length > 50);
  for (const text of loading) assertRoundTrip(text);
});

test.run();
