import { A, agent, described, hooked } from '../support.ts';

export const LOADING_CASES = [
  ['a file of notes is no agent', '# Notes\n', ['warning no-frontmatter']],
  ['an empty file is no agent', '', ['warning no-frontmatter']],
  ['a blank line above the frontmatter hides it', `\n${agent()}`, ['error misplaced-frontmatter']],
  [
    'a title above the frontmatter hides it',
    `# Title\n${agent()}`,
    ['error misplaced-frontmatter'],
  ],
  [
    'frontmatter that is never closed does not load',
    '---\nname: a\ndescription: b\n',
    ['error misplaced-frontmatter'],
  ],
  [
    'a description that ends in a colon is not YAML',
    described('Use for these:'),
    ['error invalid-yaml'],
  ],
  ['three dashes inside quotes break the YAML', described('"Use a --- b"'), ['error invalid-yaml']],
  [
    'a file without a name does not load',
    '---\ndescription: Use it.\n---\nBody.\n',
    ['error missing-name'],
  ],
  ['a name may not hold a colon', agent('tools: Read', 'team:a'), ['error invalid-name']],
  ['a description in brackets is a list', described('[TODO]'), ['error missing-description']],
  [
    'a quoted timeout keeps the agent from loading',
    hooked({ command: 'exit 2', timeout: '5' }),
    ['error malformed-hooks'],
  ],
  [
    'a quoted timeout costs the hooks on an old version',
    hooked({ command: 'exit 2', timeout: '5' }),
    ['error malformed-hooks'],
    { claudeVersion: '2.1.224' },
  ],
  [
    'a malformed hook that guards nothing is a warning',
    hooked({}, { event: 'Stop' }),
    ['warning malformed-hooks'],
  ],
  ['UTF-16 does not load', Buffer.from(`\uFEFF${agent()}`, 'utf16le'), ['error encoding']],
  ['lines that end in CR alone do not load', agent().replaceAll('\n', '\r'), ['error encoding']],
  [
    'Latin-1 loads with garbled letters',
    Buffer.from(described('Use in a café.'), 'latin1'),
    ['warning encoding'],
  ],
  [
    'a byte-order mark loads on the newest version',
    `\uFEFF${agent()}`,
    ['warning byte-order-mark'],
  ],
  [
    'a byte-order mark does not load on an old version',
    `\uFEFF${agent()}`,
    ['error byte-order-mark'],
    { claudeVersion: '2.1.224' },
  ],
  [
    'a bare colon in a value loads only on the retry',
    described('Use when: it fails.'),
    ['warning needs-quotes'],
  ],
  [
    'an unindented closing bracket fails on old versions',
    agent('tools: [\n  Read,\n]'),
    ['warning version-dependent'],
  ],
  [
    'a field can be newer than the version asked for',
    agent('tools: Read\nomitClaudeMd: true'),
    ['warning version-dependent'],
    { claudeVersion: '2.1.266' },
  ],
  ['a hash cuts the description', described('Use for issue #12.'), ['warning description-cut']],
  [
    'three dashes cut the description and the tool list',
    described('Use a --- b'),
    ['note no-allowlist', 'error description-cut'],
  ],
  [
    'three dashes in another field cut the frontmatter',
    agent('tools: Read\ninitialPrompt: a --- b'),
    ['warning frontmatter-cut'],
  ],
  [
    'only the last of two equal keys counts',
    agent('tools: Read\ntools: Grep'),
    ['warning duplicate-key'],
  ],
  ['a file over 1 MiB does not load', agent() + 'x'.repeat(1024 * 1024), ['error too-large']],
  ['deep nesting is past the limit', agent(`x: ${'['.repeat(30_000)}`), ['error too-complex']],
  ['an upper-case ending is not read', { '.claude/agents/a.MD': agent() }, ['error not-read']],
  ['a folder named agent is not read', { '.claude/agent/a.md': agent() }, ['error not-read']],
  ['node_modules is not read', { '.claude/agents/node_modules/a.md': agent() }, ['error not-read']],
  [
    'two files of one name are both reported',
    { [A]: agent(), '.claude/agents/b/a.md': agent() },
    ['error duplicate-name', 'error duplicate-name'],
  ],
  [
    "a project agent shadows the user's",
    { [A]: agent(), '../home/.claude/agents/a.md': agent() },
    ['note shadows', 'warning shadowed'],
  ],
  [
    'an agent named Explore replaces the built-in one',
    agent('tools: Read', 'Explore'),
    ['note replaces-built-in'],
  ],
];
