// Holds what the rules assume against the real Claude Code and the SDKs' typings.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import fs from 'fs-extra';
import { test } from 'uvu';
import { HOOK_EVENTS } from '../../generators/claude/hook-shape.ts';
import { CURRENT_MODELS, REMAPPED_MODELS } from '../../generators/claude/models.ts';
import { newScratchHome, withScratchSpace } from '../../generators/claude/probe/scratch-space.ts';
import { BUNDLED_SKILLS } from '../../generators/claude/skills.ts';
import { createMock } from '../../generators/commands/rehearse/mock.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { agentsSeenBy } from '../claude/real.ts';
import { CLAUDES } from '../support/claude.ts';
import { fixture } from '../support/project.ts';
import { DENIALS } from './cases/purpose.ts';
import { agent, hooked, inspected, repoWith, settings } from './support.ts';

/** The quoted words on the line of a typings file that holds `declaration`. */
function wordsInTypings(file, declaration) {
  const typings = fs.readFileSync(
    packagePath('test/tools/node_modules/@anthropic-ai', file),
    'utf8',
  );
  const line = typings.split('\n').find((each) => each.includes(declaration));
  return [...line.matchAll(/'([^']+)'/g)].map(([, word]) => word).sort();
}

test("the hook events are the Agent SDK's", () => {
  const declared = wordsInTypings('claude-agent-sdk/sdk.d.ts', 'const HOOK_EVENTS:');
  assert.deepEqual(HOOK_EVENTS.toSorted(), declared);
});

test("the current models are the API SDK's", () => {
  const declared = wordsInTypings('sdk/resources/messages/messages.d.ts', 'export type Model =');
  assert.deepEqual(CURRENT_MODELS.toSorted(), declared);
});

const MANIFEST_VALUES = {
  name: [undefined, '', 'a b', 'A_b', 5, 'a:b', 'a/b'],
  agents: [
    './agents/',
    ['./agents'],
    'agents/a.md',
    './agents/a.md',
    ['./agents/a.md', './b.MD'],
    null,
    {},
  ],
  version: [1, 'x'],
  description: [5],
  displayName: [5],
  author: ['me', {}, { name: 'a', email: 5 }, { name: 'a', url: 'x' }],
  homepage: ['x', 'https://example.com'],
  repository: [{ url: 'x' }, 'x'],
  license: [{}],
  keywords: ['a', [1], ['a']],
  category: ['x'],
  commands: ['commands', './commands/', '.', [{ name: 'a' }], { a: { content: 'x' } }],
  skills: ['skills', './skills/', '.', {}],
  hooks: ['hooks.json', './hooks', './hooks.json', {}, [], 5],
  mcpServers: ['.mcp.json', './.mcp.json', './x', { a: {} }, ['a']],
  outputStyles: ['s'],
  lspServers: ['l.json'],
  dependencies: [{ a: '1' }, []],
  userConfig: [5],
};
const MANIFESTS = [
  ...Object.entries(MANIFEST_VALUES).flatMap(([key, values]) =>
    values.map((value) => JSON.stringify({ name: 'NAME', [key]: value })),
  ),
  '',
  '[]',
  '{"name":"NAME",}',
  '\uFEFF{"name":"NAME"}',
];

const STOCK = fixture('reports-2.json').find(({ id }) => id === 'mcp-name-mismatch').files[
  'stock.cjs'
];
const SERVER = { command: 'node', args: ['stock.cjs'] };
const MCP_TOOLS = [
  'Stock__count',
  'stock__count',
  'my_db',
  'my.db',
  'off',
  'plugin_kit_own',
  'own',
];
const SKILL_FILES = {
  plain: ['skills/plain/SKILL.md', 'a: b'],
  hidden: ['skills/hidden/SKILL.md', 'disable-model-invocation: true'],
  renamed: ['skills/other/SKILL.md', 'name: renamed'],
  off: ['skills/off/SKILL.md', 'a: b'],
  deep: ['commands/ci/deep.md', 'a: b'],
  nested: ['skills/group/nested/SKILL.md', 'a: b'],
  flat: ['skills/flat.md', 'a: b'],
};

/** Delegates once to each agent. Gives each one's request, and the session's opening event. */
async function requestsOf(claude, repo, names, callsOf = () => []) {
  const mock = createMock();
  const bodies = [];
  const recording = (request, response) => {
    const index = bodies.push('') - 1;
    request.on('data', (chunk) => {
      bodies[index] += chunk;
    });
    mock.handler(request, response);
  };
  const conversations = names.map((name) => mock.addConversation(callsOf(name)));
  const main = mock.addConversation(
    names.map((name, index) => ({
      tool: 'Agent',
      input: { subagent_type: name, description: 'Test', prompt: conversations[index].prompt },
    })),
  );
  const run = async (space) => {
    const { config, env } = newScratchHome(space);
    const projects = { [repo.root]: { hasTrustDialogAccepted: true } };
    fs.writeJsonSync(join(config, '.claude.json'), { projects });
    const args = [
      '-p',
      main.prompt,
      '--plugin-dir',
      'kit',
      '--output-format',
      'stream-json',
      '--verbose',
      '--allowedTools',
      'Bash',
    ];
    const stdio = ['ignore', 'pipe', 'inherit'];
    const child = spawn(claude.path, args, { cwd: repo.root, env, stdio, timeout: 120_000 });
    const [output] = await Promise.all([readAll(child.stdout), once(child, 'close')]);
    return JSON.parse(output.split('\n').find((line) => line.includes('"init"')));
  };
  const session = await withScratchSpace(repo.env, run, recording);
  const bodyOf = ({ prompt }) =>
    bodies.find((body) => body.includes(prompt) && !body.includes(main.prompt));
  return {
    session,
    requests: conversations.map((conversation) => ({
      ...conversation.seen,
      body: bodyOf(conversation),
    })),
  };
}

for (const claude of CLAUDES) {
  const claudeVersion = claude.version;

  test(`Claude Code ${claudeVersion} rejects the plugins that check says it does`, async () => {
    const repo = repoWith({});
    for (const [n, text] of MANIFESTS.entries()) {
      repo.write({
        [`p${n}/.claude-plugin/plugin.json`]: text.replace('NAME', `p${n}`),
        [`p${n}/agents/a.md`]: agent('tools: Read', `a${n}`),
      });
    }
    const args = MANIFESTS.flatMap((_, n) => ['--plugin-dir', `p${n}`]);
    const real = await agentsSeenBy(claude, repo.root, { args });
    const { agents } = inspected(repo, { paths: ['.'], claudeVersion });
    const loading = (list) =>
      MANIFESTS.filter((_, n) => list.some(({ name }) => name?.endsWith(`:a${n}`)));
    assert.ok(loading(real).length > 10);
    assert.deepEqual(loading(agents), loading(real));
  });

  test(`Claude Code ${claudeVersion} ignores the denials that check says it does`, async () => {
    const repo = repoWith({});
    const names = DENIALS.map((_, n) => `a${n}`);
    for (const [n, name] of names.entries()) {
      const text = hooked({ command: `sh ${name}.sh` }).replace('name: a', `name: ${name}`);
      repo.write({ [`${name}.sh`]: DENIALS[n][0], [`.claude/agents/${name}.md`]: text });
    }
    const touch = (name) => [{ tool: 'Bash', input: { command: `touch ${name}.ran` } }];
    const { requests } = await requestsOf(claude, repo, names, touch);
    assert.ok(requests.every(({ model }) => model));
    assert.deepEqual(
      DENIALS.map(([script], n) => [script, repo.has(`a${n}.ran`)]),
      DENIALS,
    );
  });

  test(`Claude Code ${claudeVersion} resolves the names that check says it does`, async () => {
    const types = ['code-checker', 'Code Checker', 'file-name', 'own', 'KIT:own', 'explore'];
    const matchers = ['code-checker', 'Code-Checker', 'code', '^code', 'own', 'own$', 'kit:own'];
    const entries = matchers.map((matcher, n) => ({
      matcher,
      hooks: [{ type: 'command', command: `touch ${n}.fired` }],
    }));
    const repo = repoWith({
      '.claude/agents/file-name.md': agent('tools: Read', 'code-checker'),
      '.claude/commands/go.md': types.map((type) => `subagent_type: "${type}"`).join('\n'),
      'kit/.claude-plugin/plugin.json': '{"name":"kit"}',
      'kit/agents/own.md': agent('tools: Read', 'own'),
      ...settings({ hooks: { SubagentStart: entries } }),
    });
    const { requests } = await requestsOf(claude, repo, types);
    const { findings } = inspected(repo, { audit: true, packages: [repo.path('kit')] });
    const reportedIn = (ending) =>
      findings
        .filter(({ file }) => file.endsWith(ending))
        .map(({ message }) => /"(.*?)"/.exec(message)[1]);
    assert.deepEqual(
      reportedIn('go.md'),
      types.filter((_, n) => !requests[n].model),
    );
    assert.deepEqual(
      reportedIn('settings.json'),
      matchers.filter((_, n) => !repo.has(`${n}.fired`)),
    );
  });

  test(`Claude Code ${claudeVersion} gives the skills, servers and models that check says`, async () => {
    const skills = Object.keys(SKILL_FILES);
    const tools = MCP_TOOLS.map((name) => `mcp__${name}`);
    const repo = repoWith({
      'stock.cjs': STOCK,
      '.mcp.json': JSON.stringify({ mcpServers: { Stock: SERVER, 'my.db': SERVER, off: SERVER } }),
      'kit/.claude-plugin/plugin.json': '{"name":"kit"}',
      'kit/.mcp.json': JSON.stringify({
        mcpServers: { own: { ...SERVER, args: ['stock.cjs', 'own'] } },
      }),
      ...settings({
        enableAllProjectMcpServers: true,
        disabledMcpjsonServers: ['off'],
        skillOverrides: { off: 'off' },
      }),
    });
    for (const [name, [file, field]] of Object.entries(SKILL_FILES)) {
      repo.write({ [`.claude/${file}`]: `---\ndescription: d\n${field}\n---\nSKILL_${name}.\n` });
    }
    const fields = [
      `tools: Read\nskills: [${skills}]`,
      ...tools.map((tool) => `tools: Read, ${tool}`),
      ...REMAPPED_MODELS.map((model) => `tools: Read\nmodel: ${model}`),
    ];
    const names = fields.map((_, n) => `a${n}`);
    for (const [n, name] of names.entries()) {
      repo.write({ [`.claude/agents/${name}.md`]: agent(fields[n], name) });
    }
    const { session, requests } = await requestsOf(claude, repo, names);
    const { agents, findings } = inspected(repo, { claudeVersion });

    const reported = findings.filter(({ rule }) => rule === 'missing-skill');
    assert.deepEqual(
      skills.filter((name) => !reported.some(({ message }) => message.includes(`"${name}"`))),
      skills.filter((name) => requests[0].body.includes(`SKILL_${name}.`)),
    );
    assert.deepEqual(
      tools.filter((tool) => agents.some((each) => each.tools.includes(tool))),
      tools.filter((_, n) => requests[n + 1].tools.some((tool) => tool.startsWith('mcp__'))),
    );
    for (const { model } of requests.slice(-REMAPPED_MODELS.length)) {
      assert.ok(CURRENT_MODELS.includes(model) && model.includes('opus'), model);
    }
    const known = [...BUNDLED_SKILLS, ...skills, 'other'];
    assert.deepEqual(
      session.skills.filter((name) => !known.includes(name)),
      [],
    );
  });
}

test.run();
