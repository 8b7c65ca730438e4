import { join } from 'node:path';
import fs from 'fs-extra';
import { parse, stringify } from 'smol-toml';
import { CONFIG_FOLDER } from '../claude/folders.ts';
import { mayUse, TOOL_RECORD } from '../guard/tools/limits.ts';
import { homeFolder } from '../shared/paths.ts';
import { normalized, readText } from '../shared/read.ts';
import type { Values } from '../shared/values.ts';
import { GUARD_SCRIPT } from '../wiring/files.ts';
import type {
  Adapter,
  AgentDefinition,
  ModelCall,
  RunTool,
  Scratch,
  WrittenAgent,
} from './adapter.ts';
import { buildLimits } from './limits.ts';

const FOLDER = '.codex';
const RECORD = `${FOLDER}/${TOOL_RECORD}`;
const GUARD = `${CONFIG_FOLDER}/${GUARD_SCRIPT}`;

// Codex skips a hook once its entry changes. So this one names no agent, tool or version, and any
// change to it costs every user their guard until they trust it again.
const SH_STEPS = [
  'call=$(cat)',
  'case $call in *\\"agent_type\\":\\"*) ;; *) exit 0 ;; esac',
  `until [ -e ${RECORD} -o . -ef .. ]; do cd .. || break; done`,
  'agent=${call#*\\"agent_type\\":}',
  `grep -qF -e "\${agent%%\\",*}" ${RECORD}`,
  '[ $? = 1 ] && exit 0',
  `printf %s "$call" | node ${GUARD} --tool codex`,
];
const NODE_STEPS = [
  `while (!fs.existsSync('${RECORD}')) process.chdir(path.relative('.', '..'))`,
  `process.exit(child_process.spawnSync(process.execPath, ['${GUARD}', '--tool', 'codex'], { stdio: 'inherit' }).status ?? 1)`,
];
const HANDLER = {
  type: 'command',
  // The user's own shell runs this, and may be fish.
  command: `sh -c '${SH_STEPS.join('; ')}'`,
  commandWindows: `node -e "${NODE_STEPS.join('; ')}"`,
  onFailure: 'block',
};

export const codex: Adapter = {
  id: 'codex',
  title: 'Codex',
  signs: [FOLDER],
  format: {
    folder: FOLDER,
    agentsFolder: `${FOLDER}/agents`,
    extension: '.toml',
    carries: [],
    write,
    hook: { file: 'hooks.json', entry: { hooks: [HANDLER] } },
    caveat:
      'A hook calls the guard, and needs Node. Codex skips it in silence until each user trusts it, and the agents have no limits until then: start `codex` here, type /hooks and trust it.',
  },
  program: {
    configure({ home, project, url }) {
      writeConfig(home, url, project);
      return { MOCK_KEY: 'dummy-key-for-a-mock' };
    },
    listArgs: ['debug', 'prompt-input', 'list'],
    readList(output) {
      const roles = /Available roles:(?:[^"\\]|\\.)*/.exec(output)?.[0];
      const rows = roles && [...JSON.parse(`"${roles}"`).matchAll(/^(.+): \{$/gm)];
      return rows ? rows.map(([, name]) => name) : undefined;
    },
    // The scratch project holds our hook alone. Without a sandbox, only the guard stops a call.
    runArgs: (prompt) => [
      'exec',
      '--dangerously-bypass-hook-trust',
      '--sandbox=danger-full-access',
      prompt,
    ],
    shell: (cmd) => fromJavaScript('exec_command', { cmd, login: false }),
    write: (file) =>
      fromJavaScript(
        'apply_patch',
        `*** Begin Patch\n*** Add File: ${file}\n+rehearsal\n*** End Patch`,
      ),
    delegate(agent, message) {
      const task = { task_name: `task_${message.replace(/\D/g, '')}`, fork_turns: 'none' };
      const namespace = 'collaboration';
      const start = {
        namespace,
        name: 'spawn_agent',
        args: { ...task, agent_type: agent, message },
      };
      // Only the main thread waits, since a child that was refused would wait for nothing.
      return agent
        ? [start, { namespace, name: 'wait_agent', args: { timeout_ms: 60_000 } }]
        : [start];
    },
    trust: { isGiven: isTrustGiven, step: 'Start `codex` here, type /hooks and trust the hook.' },
  },
};

function write({ name, description, prompt, powers }: AgentDefinition): WrittenAgent {
  const limits = buildLimits(powers, (server, tool) =>
    `${server}__${tool}`.replace(/[^\w*]/g, '_'),
  );
  const notes: string[] = [];
  if (!mayUse(limits, 'Bash') && mayUse(limits, 'Read')) {
    notes.push('Codex reads through its shell, so it may run cat, ls, rg and the like.');
  }
  if (!mayUse(limits, 'WebSearch')) {
    notes.push(
      "It can search the web if the session can: no hook sees Codex's search, and one agent cannot turn it off.",
    );
  }
  if (limits.guarded || !mayUse(limits, 'Bash')) {
    notes.push(
      'If PowerShell is installed, it can pick that shell, whose commands the guard then reads as Bash.',
    );
  }
  const head = stringify({ name, description });
  return { text: `${head}developer_instructions = ${longString(prompt)}\n`, limits, notes };
}

/** A TOML string that keeps its lines, so that a diff of the prompt can be read. */
function longString(text: string): string {
  const lines = text
    .split('\n')
    .map((line) => stringify({ line }).trim().slice('line = "'.length, -1));
  return `"""\n${lines.join('\n')}\n"""`;
}

/** Codex's models call most tools from JavaScript. */
function fromJavaScript(tool: string, input: unknown): ModelCall {
  return { name: 'exec', args: `text(await tools.${tool}(${JSON.stringify(input)}))` };
}

function writeConfig(home: string, url: string, project: string, more: Values = {}): void {
  const mock = { name: 'mock', base_url: `${url}/v1`, wire_api: 'responses', env_key: 'MOCK_KEY' };
  const config = {
    model_provider: 'mock',
    model_providers: { mock },
    check_for_update_on_startup: false,
    analytics: { enabled: false },
    feedback: { enabled: false },
    features: { plugins: false, apps: false, daemon_auto_start: false, shell_snapshot: false },
    projects: { [project]: { trust_level: 'trusted' } },
    ...more,
  };
  fs.outputFileSync(join(home, FOLDER, 'config.toml'), stringify(config));
}

interface ListedHook {
  command?: string;
  enabled: boolean;
  trustStatus: string;
}

/** Codex judges, in a scratch home that gets nothing of the user's but their trust in hooks. */
async function isTrustGiven(
  run: RunTool,
  { home, url }: Scratch,
  root: string,
  env: NodeJS.ProcessEnv,
): Promise<boolean | undefined> {
  const file = join(env.CODEX_HOME || join(homeFolder(env), FOLDER), 'config.toml');
  let own: { hooks?: Values; features?: Values };
  try {
    own = parse(normalized(readText(file) ?? ''));
  } catch {
    // Codex does not start with such a file.
    return undefined;
  }
  if (own.features?.hooks === false) return false;
  writeConfig(home, url, root, { hooks: { state: own.hooks?.state ?? {} } });
  const requests = [
    {
      id: 1,
      method: 'initialize',
      params: { clientInfo: { name: 'create-subagent', version: '1' } },
    },
    { id: 2, method: 'hooks/list', params: { cwds: [root] } },
  ];
  const input = requests.map((request) => `${JSON.stringify(request)}\n`).join('');
  const answer = /^\{"id":2,.*\n/m;
  const { stdout } = await run(['app-server'], { input, endInputAt: answer });
  const hooks: ListedHook[] | undefined = JSON.parse(answer.exec(stdout)?.[0] ?? '{}').result
    ?.data?.[0]?.hooks;
  const runsGuard = ({ command, enabled, trustStatus }: ListedHook): boolean =>
    enabled && trustStatus === 'trusted' && command?.includes(GUARD) === true;
  return hooks?.some(runsGuard);
}
