import { A, agent, described, settings } from '../support.ts';

const AUDIT = { audit: true };
const deny = (...rules) => settings({ permissions: { deny: rules } });
const env = (variables) => settings({ env: variables });
const readOnly = (lines) => ({ [A]: described('Read-only. Use after a change.', lines) });
const skill = (body) => ({
  '.claude/skills/s/SKILL.md': `---\ndescription: Helps.\n---\n${body}\n`,
});
const SERVERS = { '.mcp.json': '{"mcpServers":{"db":{"command":"db"}}}' };
const OBSERVERS = env({ CLAUDE_CODE_EXPERIMENTAL_OBSERVER_AGENTS: '1' });
const observed = (tools) => ({
  [A]: agent('tools: Read\nobserver: b'),
  '.claude/agents/b.md': agent(`tools: ${tools}`, 'b'),
});
const ordering = (order) => ({ [A]: `${agent('tools: Bash')}${order}\n`, ...deny('Bash(npm *)') });
const NO_WRITERS = 'disallowedTools: Write, Edit, NotebookEdit, Bash, Agent';

export const SURROUNDINGS_CASES = [
  [
    'several rules that take tools are one finding',
    { [A]: agent('tools: Read, WebFetch, WebSearch'), ...deny('WebFetch(*)', '*Search') },
    ['warning settings-remove-tool'],
    AUDIT,
  ],
  [
    'a depth of 1 takes Agent, and with it the way out',
    { [A]: agent('tools: Read, Agent'), ...env({ CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH: '1' }) },
    ['warning settings-remove-tool'],
    AUDIT,
  ],
  [
    'a rule against all delegation is one finding',
    { [A]: agent('tools: Read, Agent'), ...deny('Agent(*)') },
    ['error agent-denied'],
    AUDIT,
  ],
  [
    'without background tasks, an agent keeps the tools of the foreground',
    { [A]: agent('tools: CronList'), ...env({ CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' }) },
    [],
    AUDIT,
  ],
  [
    'a default model beats the file only on the oldest version',
    { [A]: agent('tools: Read\nmodel: opus'), ...env({ CLAUDE_CODE_SUBAGENT_MODEL: 'haiku' }) },
    ['warning model-overridden'],
    { ...AUDIT, claudeVersion: '2.1.224' },
  ],
  [
    "an alias that points at a provider's id for its family is no override",
    {
      [A]: agent('tools: Read\nmodel: opus'),
      ...env({ ANTHROPIC_DEFAULT_OPUS_MODEL: 'us.anthropic.claude-opus-5' }),
    },
    [],
    AUDIT,
  ],
  [
    'memory that is turned off adds no tool',
    { [A]: agent('tools: Read\nmemory: project'), ...settings({ autoMemoryEnabled: false }) },
    ['warning memory-turned-off'],
    AUDIT,
  ],
  [
    'a forced effort is reported',
    { [A]: agent('tools: Read\neffort: max'), ...env({ CLAUDE_CODE_EFFORT_LEVEL: 'low' }) },
    ['warning model-overridden'],
    AUDIT,
  ],
  [
    'a denied command that the prompt orders is reported',
    ordering('First run `CI=1 npm test`.'),
    ['note unguarded-shell', 'warning permission-stops-work'],
    AUDIT,
  ],
  [
    'so is one that it starts with',
    ordering('1. Find the failure. Start with `npm run lint`.'),
    ['note unguarded-shell', 'warning permission-stops-work'],
    AUDIT,
  ],
  [
    'one that it forbids is not',
    ordering('Never run `npm publish`.'),
    ['note unguarded-shell'],
    AUDIT,
  ],
  [
    'a main thread keeps its tools, and may delegate',
    { [A]: agent('tools: Agent, AskUserQuestion, CronList'), ...settings({ agent: 'a' }) },
    [],
    AUDIT,
  ],
  [
    'a read-only agent inherits the servers of the project',
    { ...readOnly(NO_WRITERS), ...SERVERS },
    ['warning read-only-mcp', 'note no-allowlist'],
  ],
  [
    'but not one that the settings deny',
    { ...readOnly(NO_WRITERS), ...SERVERS, ...deny('mcp__db') },
    ['note no-allowlist'],
  ],
  [
    'a read-only agent holds a whole server',
    { ...readOnly('tools: Read, mcp__db'), ...SERVERS },
    ['warning read-only-mcp'],
  ],
  [
    'a server that is only named adds its tools too',
    { [A]: agent('tools: Read\nmcpServers: [db]'), ...SERVERS },
    ['warning inline-server-tools'],
  ],
  [
    "a skill's inline command writes for an agent without a shell",
    { ...readOnly('tools: Read, Skill'), ...skill('!`rm -rf build`') },
    ['warning skill-escape'],
  ],
  [
    'so does that of a preloaded skill',
    { ...readOnly('tools: Read\nskills: [s]'), ...skill('```!\ntouch seen\n```') },
    ['warning skill-escape'],
  ],
  ['one that reads is fine', { ...readOnly('tools: Read, Skill'), ...skill('!`git diff`') }, []],
  [
    'an observer with more tools',
    { ...observed('Write'), ...OBSERVERS },
    ['warning observer-escape'],
  ],
  ['is a note while observers are off', observed('Write'), ['note observer-escape']],
  ['an observer with no more tools is fine', { ...observed('Read'), ...OBSERVERS }, []],
];
