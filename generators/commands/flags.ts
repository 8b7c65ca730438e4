import type { AgentFlags, PolicyFlags, ProbeFlags, WriteFlags } from '../install/flags.ts';
import { SELECTABLE_HOOK_KINDS } from '../wiring/hook-kinds.ts';
import type { FlagTable } from './define.ts';

export const YES_FLAG = { short: 'y', help: 'never ask' };
export const DRY_RUN_FLAG = { help: 'show the plan and write nothing' };
export const USER_FLAG = { help: 'user scope, instead of this project' };
export const FROM_FLAG = {
  value: 'source',
  help: 'a folder, git URL or github:owner/repo, with an optional #ref',
};

export const POLICY_FLAGS: FlagTable<PolicyFlags> = {
  allowCommand: { value: 'cmd', help: 'let it run this command', repeatable: true },
  allowPath: { value: 'glob', help: 'let it edit these files', repeatable: true },
  denyCommand: { value: 'cmd', help: 'never let it run this command', repeatable: true },
  denyPath: { value: 'glob', help: 'never let it change these files', repeatable: true },
  startCheck: {
    help: 'stop it where its guard would not run (the default)',
    negatedHelp: 'let it start even where its guard would not run',
  },
};

export const PROBE_FLAGS: FlagTable<ProbeFlags> = {
  probe: { negatedHelp: 'do not ask Claude Code whether it loads' },
  requireProbe: { help: 'fail if the probe cannot run', conflicts: 'probe' },
  claude: { value: 'path', help: 'the claude to probe with' },
};

export const AGENT_FLAGS: FlagTable<Omit<AgentFlags, keyof WriteFlags>> = {
  description: { value: 'text', help: 'when Claude should delegate to it' },
  tools: { value: 'a,b', help: 'the tool allowlist' },
  model: { value: 'model', help: 'inherit, haiku, sonnet, opus or a full id' },
  maxTurns: { value: 'n', help: 'stop the agent after this many turns' },
  color: { value: 'color', help: 'its colour in Claude Code' },
  field: { value: 'key=value', help: 'any other frontmatter field', repeatable: true },
  prompt: { value: 'text', help: 'the system prompt, for the template custom' },
  promptFile: { value: 'file', help: 'the same, from a file' },
  instruction: { value: 'text', help: 'add a rule of your own to its prompt', repeatable: true },
  mcpServer: {
    value: 'server',
    help: 'an MCP server: name, name=command or name=URL',
    repeatable: true,
  },
  set: { value: 'key=value', help: 'answer a question', repeatable: true },
  answers: { value: 'file', help: 'answers from a YAML or JSON file' },
  hook: { value: 'kind', help: 'the PreToolUse hook', choices: SELECTABLE_HOOK_KINDS },
  ...POLICY_FLAGS,
  from: FROM_FLAG,
  trust: { help: "consent to a source's scripts, servers and powers" },
  ...PROBE_FLAGS,
};

export function writeFlags(forceHelp: string): FlagTable<WriteFlags> {
  return { user: USER_FLAG, yes: YES_FLAG, force: { help: forceHelp }, dryRun: DRY_RUN_FLAG };
}
