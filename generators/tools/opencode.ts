import { join } from 'node:path';
import fs from 'fs-extra';
import { agentText } from '../agent/frontmatter.ts';
import { isValid } from '../claude/fields.ts';
import { mayUse } from '../guard/tools/limits.ts';
import { OPENCODE_TOOLS } from '../guard/tools/opencode.ts';
import type { Adapter, AgentDefinition, Scratch, WrittenAgent } from './adapter.ts';
import { buildLimits } from './limits.ts';

const FOLDER = '.opencode';
/** Matches the tools of every MCP server. */
const SERVER_TOOLS = '*_*';

export const opencode: Adapter = {
  id: 'opencode',
  title: 'OpenCode',
  signs: [FOLDER, 'opencode.json', 'opencode.jsonc'],
  format: {
    folder: FOLDER,
    agentsFolder: `${FOLDER}/agents`,
    extension: '.md',
    reservedNames: ['build', 'plan', 'title', 'summary', 'compaction'],
    carries: ['maxTurns'],
    write,
    plugin: { file: 'plugins/subagent-guard.js', template: 'tools/opencode-plugin.js' },
    caveat:
      'A plugin calls the guard, and needs Node. Where OpenCode runs no plugins, as with --pure, a guarded agent has no shell and cannot edit.',
  },
  program: {
    configure,
    listArgs: ['agent', 'list'],
    readList(output) {
      const rows = [...output.matchAll(/^(.+) \((?:primary|subagent|all)\)\r?$/gm)];
      return rows.length > 0 ? rows.map(([, name = '']) => name) : undefined;
    },
    runArgs: (prompt) => ['run', prompt],
    shell: (command) => ({ name: 'bash', args: { command, description: 'Rehearse' } }),
    write: (filePath) => ({ name: 'write', args: { filePath, content: 'rehearsal\n' } }),
    delegate: (agent = 'general', prompt) => [
      { name: 'task', args: { subagent_type: agent, description: 'Rehearse', prompt } },
    ],
  },
};

/** The file only denies. An `allow` in it would outrank the user's own rules. */
function write({ name, description, prompt, powers }: AgentDefinition): WrittenAgent {
  const limits = buildLimits(powers, (server, tool) =>
    `${server}_${tool}`.replace(/[^\w*-]/g, '_'),
  );
  const held = [...OPENCODE_TOOLS].filter(([, tool]) => mayUse(limits, tool)).map(([key]) => key);
  const unlocks: string[] = limits.guarded
    ? held.filter((key) => key === 'bash' || key === 'edit')
    : [];
  if (!powers.all || limits.denied?.some((tool) => tool.startsWith('mcp__')))
    unlocks.push(SERVER_TOOLS);
  const lacking = [...OPENCODE_TOOLS.keys()].filter((key) => !held.includes(key));
  const { maxTurns } = powers.fields;
  const fields = {
    name,
    description,
    mode: 'subagent',
    steps: isValid('maxTurns', maxTurns) ? Number(maxTurns) : undefined,
    permission: Object.fromEntries([...lacking, ...unlocks].map((key) => [key, 'deny'])),
  };
  const notes = held.includes('task') ? ['It cannot start other agents.'] : [];
  return { text: agentText(fields, prompt), limits: { ...limits, unlocks }, notes };
}

function configure({ home, project, url }: Scratch): NodeJS.ProcessEnv {
  const config = join(home, '.config', 'opencode');
  const options = { baseURL: `${url}/v1`, apiKey: 'dummy-key-for-a-mock' };
  fs.outputJsonSync(join(config, 'opencode.json'), {
    model: 'mock/mock',
    provider: { mock: { npm: '@ai-sdk/openai', options, models: { mock: {} } } },
    enabled_providers: ['mock'],
    autoupdate: false,
    share: 'disabled',
    snapshot: false,
    // Several calls to a tool that the agent lacks would count as a loop, and end its run.
    permission: { doom_loop: 'allow' },
  });
  // OpenCode downloads its plugin package into each of its folders, unless it looks installed.
  const installed = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };
  for (const folder of [config, join(project, FOLDER)]) {
    fs.ensureDirSync(join(folder, 'node_modules'));
    fs.writeJsonSync(join(folder, 'package-lock.json'), installed);
  }
  const features = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'];
  return Object.fromEntries(features.map((feature) => [`OPENCODE_DISABLE_${feature}`, '1']));
}
