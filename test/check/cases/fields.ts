import { A, agent, described, PLUGIN } from '../support.ts';

const AUDIT = { audit: true };

export const FIELD_CASES = [
  [
    'an agent without an allowlist has an open shell and open edits',
    agent('model: opus'),
    ['note unguarded-edit', 'note unguarded-shell', 'note no-allowlist'],
    AUDIT,
  ],
  ['memory opens edits too', agent('tools: Edit\nmemory: user'), ['note unguarded-edit'], AUDIT],
  [
    'a reading agent leaves nothing open',
    agent('tools: Read, Bash\ndisallowedTools: Bash'),
    [],
    AUDIT,
  ],
  [
    'allowed-tools leaves the agent with every tool',
    agent('allowed-tools: Read'),
    ['error misspelt-tools-key'],
  ],
  [
    'disallowed-tools takes nothing away',
    agent('tools: Read\ndisallowed-tools: Bash'),
    ['error misspelt-tools-key'],
  ],
  [
    'a specifier grants the whole tool',
    agent('tools: Read, Bash(git diff:*)'),
    ['error tool-specifier'],
  ],
  [
    'a specifier removes the whole tool',
    agent('tools: Read, Bash\ndisallowedTools: Bash(rm *)'),
    ['warning tool-specifier'],
  ],
  [
    'a lower-case name in the deny list removes nothing',
    agent('tools: Read, Bash\ndisallowedTools: bash'),
    ['error ineffective-disallow'],
  ],
  [
    'memory adds editing tools',
    agent('tools: Read\nmemory: project'),
    ['warning memory-grants-write'],
  ],
  [
    'memory on a read-only agent is an error',
    described('Read-only. Use it.', 'tools: Read\nmemory: user'),
    ['error memory-grants-write'],
  ],
  [
    'a reading agent can escape through Task',
    agent('tools: Read, Task'),
    ['warning agent-tool-escape'],
  ],
  [
    'an inline server adds tools to a reading agent',
    agent('tools: Read\nmcpServers:\n  - db:\n      command: db'),
    ['warning inline-server-tools'],
  ],
  [
    'bypassPermissions is flagged',
    agent('tools: Read\npermissionMode: bypassPermissions'),
    ['warning bypass-permissions'],
  ],
  [
    'a read-only agent with a bare shell can write',
    described('Use for a read-only audit.', 'tools: Read, Bash'),
    ['warning read-only-can-write'],
  ],
  [
    'plan mode does not make a shell read-only',
    agent('tools: Read, Bash\npermissionMode: plan'),
    ['warning read-only-can-write'],
  ],
  ['a misspelt tool is dropped', agent('tools: Read, Grepp'), ['warning unknown-tool']],
  [
    'a wildcard for all servers grants nothing',
    agent('tools: Read, mcp__*'),
    ['warning unknown-tool'],
  ],
  ['a retired tool is dropped', agent('tools: Read, LS'), ['warning retired-tool']],
  [
    'a subagent cannot ask the user',
    agent('tools: Read, AskUserQuestion'),
    ['warning never-given-tool'],
  ],
  [
    'task tools are lost in the background',
    agent('tools: Read, TaskCreate'),
    ['warning background-dropped-tool'],
  ],
  [
    'a list of dead names keeps the agent from launching',
    agent('tools: read'),
    ['error no-usable-tools', 'warning unknown-tool'],
  ],
  ['an empty value means no tools', agent('tools:'), ['warning empty-tools']],
  ['an empty list is taken as deliberate', agent('tools: []'), ['note empty-tools']],
  [
    'each bad value is reported',
    agent('tools: Read\nmaxTurns: -3\ncolor: mauve'),
    ['warning bad-value', 'warning bad-value'],
  ],
  [
    'a misspelt alias goes to the API',
    agent('tools: Read\nmodel: sonet'),
    ['warning unknown-model'],
  ],
  ['a misspelt key is ignored', agent('tools: Read\nmax_turns: 3'), ['warning unknown-field']],
  [
    'a skill that does not exist is skipped',
    agent('tools: Read\nskills: [absent]'),
    ['warning missing-skill'],
  ],
  [
    'a plugin ignores permissionMode',
    { ...PLUGIN, 'agents/a.md': agent('tools: Read\npermissionMode: auto') },
    ['warning plugin-ignores-field'],
    { paths: ['.'] },
  ],
  [
    'broken YAML in a plugin loads with every tool',
    { ...PLUGIN, 'agents/a.md': described('Use for:') },
    ['note no-allowlist', 'error invalid-yaml'],
    { paths: ['.'] },
  ],
  ['a description without a trigger gets a note', described('Checks things.'), ['note no-trigger']],
  ['an agent without an allowlist gets a note', agent('model: haiku'), ['note no-allowlist']],
  [
    'a name with capitals and spaces gets a note',
    agent('tools: Read', 'My Agent'),
    ['note name-style'],
  ],
  [
    'an agent without a prompt gets a note',
    agent().replace('Report what you find.', ''),
    ['note empty-prompt'],
  ],
  [
    'long descriptions exceed the budget',
    described(`Use it. ${'word '.repeat(13_000)}`),
    ['note description-budget'],
  ],
  [
    'a README, a backup and a text file get no finding',
    {
      '.claude/agents/README.md': '# Our agents\n',
      '.claude/agents/a.md.bak': agent(),
      '.claude/agents/x.txt': 'x',
    },
    [],
  ],
  [
    'every valid form of tool name gets no finding',
    agent(
      'tools: Read, Grep, Glob, Bash, LSP, KillShell, mcp__db, mcp__git__*, mcp__x__get\ndisallowedTools: mcp__*',
    ),
    [],
  ],
  [
    'memory with the editing tools denied gets no finding',
    agent('tools: Read\nmemory: local\ndisallowedTools: Write, Edit'),
    [],
  ],
  [
    'a Bedrock model id and metadata get no finding',
    agent(
      'tools: Read\nmodel: us.anthropic.claude-sonnet-4-5-20250929-v1:0\nmetadata:\n  owner: us',
    ),
    [],
  ],
  [
    'every field with a valid value gets no finding',
    {
      '.claude/skills/style/SKILL.md': 'x',
      '.mcp.json': '{"mcpServers":{"github":{}}}',
      [A]: agent(`tools: [Read, Write, Edit]\nmodel: Sonnet\npermissionMode: acceptEdits\nmaxTurns: 9\neffort: high
skills: [style, kit:other]\nmcpServers: [github]\nmemory: user\nbackground: true\nisolation: worktree\ncolor: red
omitClaudeMd: true\ninitialPrompt: Go\nautoCompactWindow: 100000\nexperimental:\n  cacheTtl: 1h`),
    },
    [],
  ],
];
