import { A, agent, described, settings } from '../support.ts';

const withModel = (model) => agent(`tools: Read\nmodel: ${model}`);
const prompted = (prompt, lines = 'tools: Read') =>
  agent(lines).replace('Report what you find.', prompt);
const servers = (...names) =>
  JSON.stringify({ mcpServers: Object.fromEntries(names.map((name) => [name, {}])) });
const manifest = (values) => ({
  '.claude-plugin/plugin.json': JSON.stringify({ name: 'kit', ...values }),
  'agents/a.md': agent(),
});
const AS_PLUGIN = { paths: ['.'] };
const NO_TRIGGER = { [A]: described('Checks things.').replace('name: a', 'name: auditor') };

const UNSERVED_MODELS = [
  'claude-sonnet-4',
  'claude-sonnet-4.6',
  'claude-sonnet-4-5-20250929',
  'claude-sonnet-4-6-20260101',
  'claude-3-5-haiku-latest',
  'claude-4-opus',
  'claude-opus-4-1',
  'claude-2.1',
  'claude-sonnet',
];
const OTHER_MODELS = [
  'Claude-Sonnet-4-6[1m]',
  'haiku[1m]',
  'Fable[1m]',
  'opusplan[1m]',
  'best[1m]',
  'claude-haiku-4-5-20251001',
  'claude-opus-5-7',
  'claude-sonnet-6-20270301',
  'claude-ballad-1',
  'claude-sonnet-4@20250514',
  'anthropic/claude-sonnet-4.6',
];
const ORDERS = [
  'Use the Write tool for the report.',
  '1. **Always** use the `Write` tool.',
  'To delegate, call the Task tool.',
  'You must use the AskUserQuestion tool first.',
  'Save the plan with the Write tool.',
  `${'Read on. '.repeat(400)}\nNever guess. Then use the Write tool.`,
];
const NO_ORDERS = [
  'Use the Read tool.',
  'Never use the Write tool.',
  "You don't have it, so do not try and use the Write tool.",
  'Use the Write tool if you have it.',
  'Tell the main agent to stop, then use the Write tool.',
  'You must never:\n- Use the Write tool',
  '```\nUse the Write tool.\n```',
  'assistant: "Now, use the Task tool."',
  'Use the Terraform tool.',
];

export const REFERENCE_CASES = [
  ...UNSERVED_MODELS.map((id) => [`${id} is not served`, withModel(id), ['warning retired-model']]),
  ...OTHER_MODELS.map((id) => [`${id} may be served`, withModel(id), []]),
  ...ORDERS.map((text) => [
    `${JSON.stringify(text.slice(-50))} orders a tool`,
    prompted(text),
    ['warning prompt-needs-tool'],
  ]),
  ...NO_ORDERS.map((text) => [
    `${JSON.stringify(text)} orders no missing tool`,
    prompted(text),
    [],
  ]),
  [
    "a plugin's skills and commands lie where its manifest says",
    {
      ...manifest({ skills: ['./skills/eng/tdd', './more'], commands: './ship.md' }),
      'agents/a.md': agent('tools: Read\nskills: tdd, deep, ship'),
      'skills/eng/tdd/SKILL.md': 'Test.',
      'more/deep/SKILL.md': 'Dig.',
      'ship.md': 'Ship.',
    },
    [],
    AS_PLUGIN,
  ],
  [
    "a bare name may be an enabled plugin's skill",
    {
      [A]: agent('tools: Read\nskills: sketching'),
      ...settings({ enabledPlugins: { 'a@b': true } }),
    },
    ['note missing-skill'],
  ],
  ['a shell stands in for Grep', prompted('Use the Grep tool.', 'tools: Grep, Bash'), []],

  [
    'a server in the wrong case does not arrive',
    { [A]: agent('tools: Read, mcp__db__get, mcp__db__put'), '.mcp.json': servers('DB') },
    ['warning missing-mcp-server'],
  ],
  [
    'a server that .mcp.json lacks does not arrive',
    { [A]: agent('tools: Read\nmcpServers: [github]'), '.mcp.json': servers('db') },
    ['warning missing-mcp-server'],
  ],
  [
    'a project that defines no server gets only a note',
    agent('tools: Read, mcp__github'),
    ['note missing-mcp-server'],
  ],
  [
    'a disabled server does not arrive',
    {
      [A]: agent('tools: Read, mcp__db'),
      '.mcp.json': servers('db'),
      ...settings({ disabledMcpjsonServers: ['db'] }),
    },
    ['warning missing-mcp-server'],
  ],
  [
    "the user's, a plugin's and an account's servers may arrive",
    {
      [A]: agent('tools: Read, mcp__own__get, mcp__plugin_kit_db, mcp__claude_ai_Mail__send'),
      '../home/.claude.json': servers('own'),
    },
    [],
  ],
  [
    "a plugin's own server has the plugin's name in its tools",
    {
      'kit/.claude-plugin/plugin.json': '{"name":"kit"}',
      'kit/agents/a.md': agent('tools: Read, mcp__db'),
      'kit/.mcp.json': servers('db'),
    },
    ['warning missing-mcp-server'],
    { paths: ['kit'] },
  ],

  [
    'a folder under agents gets the plugin rejected',
    manifest({ agents: './agents/' }),
    ['error plugin-manifest'],
    AS_PLUGIN,
  ],
  [
    'a rejected manifest is found from one of its agents',
    manifest({ name: 'my kit' }),
    ['error plugin-manifest'],
    { paths: ['agents/a.md'] },
  ],
  [
    'a rejected manifest is found although it names no agent',
    manifest({ agents: 5 }),
    ['error plugin-manifest'],
    AS_PLUGIN,
  ],
  [
    'a listed agent file that does not exist is reported',
    manifest({ agents: ['./agents/a.md', './agents/b.md'] }),
    ['error plugin-manifest'],
    AS_PLUGIN,
  ],
  [
    'an author as text is rejected only by older versions',
    manifest({ author: 'Acme' }),
    ['warning plugin-manifest'],
    AS_PLUGIN,
  ],

  [
    'an agent that a command calls needs no trigger',
    { ...NO_TRIGGER, '.claude/commands/ci/audit.md': 'Run the auditor subagent on $ARGUMENTS.' },
    [],
  ],
  [
    'an agent that a skill forks into needs no trigger',
    { ...NO_TRIGGER, '.claude/skills/audit/SKILL.md': '---\ncontext: fork\nagent: auditor\n---\n' },
    [],
  ],
  [
    'its name as a mere word in a command is no call',
    { ...NO_TRIGGER, '.claude/commands/audit.md': 'Write as an auditor would.' },
    ['note no-trigger'],
  ],
];
