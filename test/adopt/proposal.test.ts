import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { toolList } from '../../generators/claude/tools.ts';
import { findCommands } from '../../generators/commands/adopt/prompt-commands.ts';
import { askGuard } from '../../generators/guard/index.ts';
import { hasReadingJob } from '../../generators/install/adopt/intent.ts';
import { scratchFolder } from '../support/project.ts';
import { adoptText, agentText } from './support.ts';

const USUAL = 'Read Grep Glob Bash WebFetch WebSearch';
const EDITORS = 'Write Edit NotebookEdit';

/** What each shows: the file's lines, the tools and policy that it gets, and any flags. */
const PROPOSALS = {
  'rules in tools become the policy': [
    'tools: Read, Bash(git log:*), Bash(npm test), Write(notes/**), Edit(./docs/**)',
    'Read Bash Write Edit',
    { run: ['git log', 'npm test'], edit: ['notes/**', 'docs/**'] },
  ],
  'rules are read in all their spellings': [
    'tools: Bash(npm run lint *), Bash(make check*), Bash(a:*, b:*), Write(/out/**), Edit(*.md)',
    'Bash Write Edit',
    { run: ['npm run lint *', 'make check *', 'a *', 'b *'], edit: ['out/**', '**/*.md'] },
  ],
  'a path that no policy can express opens nothing': ['tools: Write(~/notes/**)', 'Write', {}],
  'a rule for a denied tool is left out': [
    'tools: Write, Bash(make:*)\ndisallowedTools: Bash',
    'Write Bash',
    { edit: ['**'] },
  ],
  'a misspelt list becomes the allowlist': [
    'allowed-tools: read, MultiEdit(src/**), Bash(make:*), Nonsense',
    'Read Edit Bash',
    { run: ['make *'], edit: ['src/**'] },
  ],
  'a misspelt list brings back no denied tool': [
    'allowedTools: Read, Bash, Write, Grep\ndisallowedTools: Write, Grep',
    'Read Bash',
    {},
  ],
  'a misspelt list adds no tool to the real one': [
    'tools: Read, Bash\nallowed-tools: Write, Bash(make:*)',
    'Read Bash',
    { run: ['make *'] },
  ],
  'a misspelt deny list counts': ['disallowed-tools: Write, Edit, NotebookEdit', USUAL, {}],
  'an agent with every tool gets the usual ones': ['', `${USUAL} ${EDITORS}`, { edit: ['**'] }],
  'a star is every tool': ['tools: "*"', `${USUAL} ${EDITORS}`, { edit: ['**'] }],
  'its own MCP servers stay': [
    'mcpServers: [db]\ndisallowedTools: Bash, NotebookEdit',
    'Read Grep Glob WebFetch WebSearch Write Edit mcp__db',
    { edit: ['**'] },
  ],
  'a guarded agent loses Agent': ['tools: Task, Bash, mcp__a__b', 'Bash mcp__a__b', {}],
  'an agent with nothing to guard keeps Agent': ['tools: Read, Agent', 'Read Agent', undefined],
  'the tools that memory adds reach only the memory': [
    'tools: Read\nmemory: project',
    'Read',
    { memory: 'project' },
  ],
  'a typed path replaces the whole project': [
    'tools: Edit',
    'Edit',
    { edit: ['src/**'] },
    { allowPaths: ['src/**'] },
  ],
  '--hook read-only gives no editing tool': ['', USUAL, {}, { hook: 'read-only' }],
  '--hook keeps only the rules that it is for': [
    'tools: Bash(make:*), Write(a/**)',
    'Bash Write',
    { run: ['make *'] },
    { hook: 'commands' },
  ],
  '--tools may swap Bash for Grep and Glob': [
    'tools: Read, Bash',
    'Read Grep Glob',
    undefined,
    { fields: { tools: 'Read,Grep,Glob' } },
  ],
  '--tools may narrow an MCP server, and hold rules': [
    'tools: Bash, mcp__db',
    'Bash mcp__db__query',
    { run: ['make *'] },
    { fields: { tools: 'Bash(make:*),mcp__db__query' } },
  ],
};

for (const [title, [lines, tools, lists, overrides]] of Object.entries(PROPOSALS)) {
  test(title, () => {
    const { fields, policy } = adoptText(agentText('a', lines), overrides);
    assert.equal(toolList(fields.tools), tools.split(' '));
    assert.equal(
      policy,
      lists && {
        version: 3,
        shell: 'read-only',
        run: [],
        deny: [],
        edit: [],
        denyPaths: [],
        ...lists,
      },
    );
  });
}

test('a rule for a reader allows its reading options, and none that write', () => {
  const { policy } = adoptText(
    agentText('a', 'tools: Bash(git log:*), Bash(find:*), Bash(git tag:*)'),
  );
  const folder = scratchFolder();
  const isAllowed = (command) =>
    !askGuard({ policy, agent: 'a', folder, tool: 'Bash', input: { command } });
  const allowed = ['git log --oneline -5 main', 'find . -name x', 'git tag v1'];
  assert.equal([...allowed, 'git log --output=x', 'find . -delete'].filter(isAllowed), allowed);
});

test('--tools refuses a tool that the agent lacks, and names it', () => {
  const lacking = [
    ['tools: Read, Bash', 'Write'],
    ['disallowedTools: Bash', 'Bash'],
    ['allowed-tools: Read, Edit\ndisallowedTools: Edit', 'Edit'],
    ['tools: mcp__db__query', 'mcp__db'],
    ['tools: mcp__db\ndisallowedTools: mcp__db__drop', 'mcp__db__drop'],
    ['tools: Read', '*'],
  ];
  for (const [lines, tool] of lacking) {
    assert.throws(
      () => adoptText(agentText('a', lines), { fields: { tools: tool } }),
      ({ message }) => message.startsWith('--tools names') && message.includes(tool),
    );
  }
});

test('a reader gets editing tools only when it is given a path', () => {
  assert.ok(hasReadingJob('code-reviewer', 'Reviews code. <example>Fix the bug</example>'));
  assert.not.ok(hasReadingJob('code-reviewer', 'Reviews code and fixes what it finds.'));
  assert.not.ok(hasReadingJob('backend', 'Knows the API.'));
  const toolsWith = (overrides) =>
    toolList(adoptText(agentText('a'), overrides, { readsOnly: true }).fields.tools).join(' ');
  assert.is(toolsWith({}), USUAL);
  assert.is(toolsWith({ allowPaths: ['notes/**'] }), `${USUAL} ${EDITORS}`);
});

test('commands are found in shell blocks and code spans, and other code is not', () => {
  const prompt = [
    'Run `npm test`, then `pytest`. Look at `package.json`, `git` and `useState()`.',
    '```bash',
    '# a comment',
    '$ ./check.sh --all  # slow',
    'docker build \\',
    '  .',
    'cat > a <<END',
    'make believe',
    'END',
    '```',
    '```js',
    'go home',
    '```',
    '```',
    'cargo fmt',
    'Finished in 3s',
    '```',
  ].join('\r\n');
  const found = findCommands(prompt).map(({ command }) => command);
  assert.equal(found, [
    'npm test',
    'pytest',
    './check.sh --all',
    'docker build .',
    'cat > a <<END',
    'cargo fmt',
  ]);
});

test.run();
