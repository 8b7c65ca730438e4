import fc from 'fast-check';

const pick = (...values) => fc.constantFrom(...values);
const weighted = (...pairs) =>
  fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));

const ODD_WORDS = [
  ...String.raw`note: e.g. #12 C# # -> - -- --- ... ? ! now! !tag @me 50% % & &a * *a **bold** *.ts | > <example> </example>
    [tag] [ ] {x} {{x}} { } a,b , : a:b http://a.b/c \n \ C:\src \" " ' user's "quoted" 'single' ${'`npm`'} (x) $HOME ~ = <<
    null true 1 0x1f 1e3 é 日本語 🙂 — “smart”`.split(/\s+/),
  'Use when: x',
  '\t',
  '\u00a0',
  '\u2028',
  '\u0085',
  '\u001b',
];
const word = weighted(
  [5, pick('Checks', 'code', 'use it', 'when', 'the tests')],
  [2, pick(...ODD_WORDS)],
);
const phrase = fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => words.join(' '));
const margin = weighted([10, pick('  ')], [5, pick('', ' ', '    ', '\t', '  \t', '\n  ', '\n')]);
const moreLines = fc
  .array(fc.tuple(margin, phrase), { minLength: 1, maxLength: 3 })
  .map((lines) => lines.map((line) => `\n${line.join('')}`).join(''));
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(''));
const comment = weighted([6, pick('')], [1, pick(' # note', ' ', '\t', '#x', ' #a: b')]);

const value = weighted(
  [8, phrase],
  [2, joined(pick('"'), phrase, pick('"'), comment)],
  [2, joined(pick("'"), phrase, pick("'"), comment)],
  [1, phrase.map((text) => JSON.stringify(text))],
  [3, joined(phrase, moreLines)],
  [1, moreLines],
  [1, joined(pick('"'), phrase, moreLines, pick('"'))],
  [1, joined(pick("'"), phrase, moreLines, pick("'"))],
  [4, joined(pick('|', '|', '>', '>-', '|-', '|+', '|2', '>1-'), comment, moreLines)],
);

const handler = pick(
  'type: command\n          command: "true"',
  'type: command\n          command: echo hi || exit 2\n          onFailure: block',
  'type: command\n          command: x\n          onFailure: stop',
  'type: command\n          command: x\n          onFailure: continue',
  'type: command\n          command: x\n          timeout: "5"',
  'type: command\n          command: x\n          timeout: 0',
  'type: command\n          command: x\n          timeout: 1.5\n          async: true',
  'type: command\n          command: x\n          async: "yes"',
  'type: command\n          command: x\n          args: [a, 1]',
  'type: command\n          command: x\n          args: [a]\n          extra: 1',
  'type: command\n          command: x\n          shell: zsh',
  'type: command\n          command: x\n          if: Bash(git *)',
  'type: command\n          command: ""',
  'type: command\n          command: true',
  'type: command\n          command: "$DIR"/gate.sh',
  'type: command',
  'type: script\n          command: x',
  'command: x',
  'type: prompt\n          prompt: Is it safe?',
  'type: prompt\n          prompt: Is it safe?\n          onFailure: stop',
  'type: agent\n          prompt: Is it safe?\n          model: 4',
  'type: http\n          url: http://127.0.0.1/hook',
  'type: http\n          url: nowhere',
  'type: mcp_tool\n          server: s\n          tool: t',
  'type: mcp_tool\n          server: s',
);
const event = pick(
  'PreToolUse',
  'PreToolUse',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'Stop',
  'preToolUse',
);
const hooks = joined(
  weighted([8, pick('hooks')], [1, pick('Hooks', 'hook', 'metadata', 'extra')]),
  pick(':\n  '),
  event,
  weighted(
    [
      8,
      joined(
        pick(':\n    - matcher: '),
        pick('Bash', 'Bash', '"*"', 'Edit|Write', '', '[Bash]'),
        pick('\n      hooks:\n        - '),
        handler,
      ),
    ],
    [
      1,
      pick(
        ':',
        ': []',
        ': x',
        ':\n    - matcher: Bash\n      command: x',
        ':\n    matcher: Bash\n    hooks:\n      - type: command\n        command: x',
        ':\n    - hooks: []',
      ),
    ],
  ),
);

const otherField = weighted(
  [
    8,
    pick(
      'tools: Read, Grep',
      'tools: [Read, Grep]',
      'tools: [Read, Grep] # few',
      'tools: ["Read",\n  "Grep"]',
      'tools: [\n  Read,\n]',
      'tools: [Read,\nGrep]',
      'tools: [Read',
      'tools: [Read,, Grep]',
      'tools: "Read", "Grep"',
      'tools:\n  - Read\n  - Grep',
      'tools:\n- Read',
      'tools:\n\t- Read',
      'tools:\n  -\tRead',
      'tools:\n  - Read\n - Grep',
      'tools:\n  - Read\n    - Grep',
      'tools: - Read',
      'tools:\n  - *',
      'tools: *',
      'tools: Bash(git diff:*), Read',
      'tools: [Bash(git diff:*), mcp__x__*]',
      'tools:',
      'model: haiku',
      'model: haiku # cheap',
      'model: "haiku" # cheap',
      'model : haiku',
      'model:haiku',
      ' model: haiku',
      '\tmodel: haiku',
      '"model": haiku',
      'model: sonnet[1m]',
      'color: #ff0000',
      'maxTurns: 5',
      '# comment',
      '  # comment',
      '\t# comment',
      '',
      '  ',
      '\t',
      '...',
      'meta:\n  a: b',
      'meta: {a: b, c}',
      'meta:\n\ta: b',
      'meta:\n  a: b: c',
      'base: &b\n  x: 1\n<<: *b',
      'copy: *none',
      'kind: !!str x',
      'kind: !custom x',
      '? odd\n: key',
      'hooks: []',
      'hooks: {}',
      'hooks: false',
      'PreToolUse: x',
      'mcpServers:\n  - s:\n      command: x',
    ),
  ],
  [2, joined(pick('note: ', 'note2: ', 'when-to-use: '), value)],
  [2, hooks],
);

/** Agent files as people write them and break them. Each is a function of the name to give the agent. */
export const agentFile = fc
  .record({
    nameForm: weighted(
      [8, pick('name: @')],
      [2, pick('name: "@"', "name: '@' # c", 'name: @ # c', 'name:\t@ ', 'name:\n  @')],
    ),
    description: value,
    others: fc.array(otherField, { maxLength: 3 }),
    turn: fc.nat(4),
    newline: pick('\n', '\n', '\n', '\r\n'),
    opening: weighted([20, pick('---')], [1, pick('--- ', '---\n', '\uFEFF---', '\n---')]),
  })
  .map(({ nameForm, description, others, turn, newline, opening }) => (name) => {
    const lines = [nameForm.replace('@', name), `description: ${description}`, ...others];
    const turned = [...lines.slice(turn), ...lines.slice(0, turn)];
    return [opening, ...turned, '---', 'Body.', ''].join('\n').replaceAll('\n', newline);
  });

export function agentFiles(amount, seed) {
  return fc
    .sample(agentFile, { numRuns: amount, seed, unbiased: true })
    .map((make, index) => ({ name: `z${index}z`, text: make(`z${index}z`) }));
}
