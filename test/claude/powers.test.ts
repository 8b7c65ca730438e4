// Holds `Powers` against the real Claude Code, for generated agents under generated settings.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { test } from 'uvu';
import { familyOf } from '../../generators/claude/models.ts';
import { findDelegationRule } from '../../generators/claude/permissions.ts';
import { newScratchHome } from '../../generators/claude/probe/scratch-space.ts';
import { delegate, withMockedClaude } from '../../generators/commands/rehearse/delegate.ts';
import { inspected } from '../check/support.ts';
import { agentFile } from '../rehearse/support.ts';
import { CLAUDES } from '../support/claude.ts';
import { project, writeFiles } from '../support/project.ts';
import { IS_THOROUGH } from '../support/thorough.ts';

const SEED = Number(process.env.SEED ?? 7);
const ROUNDS = Number(process.env.ROUNDS ?? (IS_THOROUGH ? 10 : 4));
const AGENTS = 10;

const sometimes = (...values) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });
const rarely = (...values) =>
  fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, fc.constantFrom(...values));
const someOf = (items, maxLength) => fc.subarray(items.split(', '), { minLength: 1, maxLength });

const TOOLS = 'Read, Grep, Glob, Bash, Edit, Write, WebFetch, WebSearch, Agent, Skill, mcp__db';
const agent = fc.record({
  tools: fc.option(someOf(TOOLS, 3), { nil: undefined }),
  disallowedTools: rarely('Bash', 'Write', 'Read', 'mcp__*'),
  memory: rarely('project', 'user'),
  model: sometimes('opus', 'sonnet', 'haiku', 'haiku[1m]', 'inherit', 'claude-opus-4-6'),
  effort: sometimes('low', 'high'),
});
const variables = fc.record({
  CLAUDE_CODE_SUBAGENT_MODEL: rarely('haiku', 'sonnet', 'inherit', ''),
  CLAUDE_CODE_SUBAGENT_MODEL_FORCE: rarely('1', 'true', '0'),
  CLAUDE_CODE_EFFORT_LEVEL: rarely('low', 'MEDIUM', 'auto', 'unheard-of'),
  CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH: rarely('1', '2', '0'),
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: rarely('1', '0'),
});
const RULES = `Bash, Bash(*), Bash(npm *), Edit, Edit(**), Write(*), Read, Read(./.env), Web*, WebFetch, \
WebFetch(domain:example.invalid), Skill, grep, KillShell, mcp__db, mcp__db__*, mcp__*, Agent(a0), Task(a1)`;
const settings = fc.record({
  env: variables,
  permissions: fc.option(fc.record({ deny: someOf(RULES, 2) }), { nil: undefined, freq: 2 }),
  autoMemoryEnabled: rarely(false, true),
  maxEffortLevel: rarely('medium'),
  availableModels: fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, rarely(['opus'])),
});
const round = fc.record({
  agents: fc.array(agent, { minLength: AGENTS, maxLength: AGENTS }),
  user: settings,
  shared: settings,
  local: settings,
  shell: variables,
  isTrusted: fc.boolean(),
});

const SERVER = `
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = method === 'initialize'
    ? { ...params, capabilities: { tools: {} }, serverInfo: { name: 'db', version: '1' } }
    : { tools: [{ name: 'query', inputSchema: { type: 'object' } }] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`;

const defined = (object) => JSON.parse(JSON.stringify(object));

function repoFor({ agents, shared, local }) {
  const files = agents.map((fields, index) => agentFile(`a${index}`, defined(fields)));
  return project({
    ...Object.assign({}, ...files),
    '.claude/settings.json': JSON.stringify(shared),
    '.claude/settings.local.json': JSON.stringify(local),
    '.mcp.json': JSON.stringify({ mcpServers: { db: { command: 'node', args: ['db.cjs'] } } }),
    'db.cjs': SERVER,
  });
}

function predicted(powers, mainModel) {
  const { name, session, refused, tools, inheritedServers, model, fields, overrides } = powers;
  if (refused || findDelegationRule(session.rules, name)) return 'does not start';
  const override = (subject) => overrides.find((each) => each.subject === subject);
  return {
    tools: [...tools, ...inheritedServers].sort(),
    model: familyOf(model === 'inherit' ? mainModel : model),
    effort: override('effort')?.values[0] ?? fields.effort,
    hasMemory: fields.memory !== undefined && !override('memory'),
  };
}

function observed(seen, expected) {
  if (!seen) return 'does not start';
  // Haiku 4.5 takes no effort, and with none or `auto` each model has a default of its own.
  const hasNoSay =
    [undefined, 'auto'].includes(expected.effort) || seen.model.includes('haiku-4-5');
  return {
    tools: seen.tools.map((tool) => tool.replace('__query', '')).sort(),
    model: familyOf(seen.model),
    effort: hasNoSay ? expected.effort : seen.effort,
    hasMemory: /Agent Memory/i.test(seen.system),
  };
}

async function compareRound(mocked, inputs) {
  const repo = repoFor(inputs);
  const home = newScratchHome(mocked.space);
  // These settings redirect nothing, and the variable would hide their choice of model.
  home.env.CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST = undefined;
  Object.assign(home.env, defined(inputs.shell));
  writeFiles(home.config, { 'settings.json': JSON.stringify(inputs.user) });
  const { agents } = inspected(repo, { env: home.env, claudeVersion: mocked.version });
  assert.equal(agents.length, AGENTS);

  const { delegated, mainSeen } = await delegate(mocked, {
    cwd: repo.root,
    home,
    trusted: inputs.isTrusted ? repo.root : undefined,
    args: ['--mcp-config', '.mcp.json'],
    delegations: agents.map(({ name }) => ({ agent: name, calls: [] })),
  });
  for (const [index, { powers, fields }] of agents.entries()) {
    const expected = predicted(powers, mainSeen.model);
    const context = JSON.stringify({ ...inputs, agents: fields });
    assert.deepEqual([observed(delegated[index].seen, expected), context], [expected, context]);
  }
}

for (const { version, path: claude } of CLAUDES) {
  test(`${version}: each agent gets the tools, model, effort and memory that Powers shows`, async () => {
    const { root, env } = project();
    await withMockedClaude({ cwd: root, env, claude }, async (mocked) => {
      for (const inputs of fc.sample(round, { seed: SEED, numRuns: ROUNDS })) {
        await compareRound(mocked, inputs);
      }
    });
  });
}

test.run();
