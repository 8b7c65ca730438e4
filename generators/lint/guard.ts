import { join } from 'node:path';
import { type Hook, hooksIn } from '../claude/hooks.ts';
import { type JsonFile, readJson, type Settings } from '../claude/settings.ts';
import {
  anchorFileIn,
  frontmatterEntry,
  guardWiring,
  scriptWiring,
  type Wiring,
} from '../wiring/entries.ts';
import { GUARD_SCRIPT, isGuardKind, policyFile } from '../wiring/files.ts';
import { type AgentSource, allGuards, commandOf, type LoadedAgent, ownGuards } from './agent.ts';
import type { Violation } from './rule.ts';
import { scriptsOf } from './scripts.ts';

const BREAKING = [
  'malformed-hooks',
  'hook-event',
  'hook-matcher',
  'hook-async',
  'hook-script-missing',
  'hook-not-executable',
  'guard-policy',
  'hooks-disabled',
  'plugin-ignores-field',
];

const CALLER_TEST = /agent_type\W{1,16}([\w.:-]+)/g;
const guardIndexes = new WeakMap<JsonFile, Map<string, Hook[]>>();

/** The PreToolUse hooks in settings that test for this agent's name, or that repeat one of its own. */
export function guardsInSettings(
  { user, shared, local }: Settings,
  name: string,
  own: Hook[],
  { disk, agentFolder }: AgentSource,
): LoadedAgent['settingsGuards'] {
  const keys = [
    `agent ${name}`,
    ...own
      .filter(({ event }) => event === 'PreToolUse')
      .map((hook) => `command ${commandOf(hook)}`),
  ];
  // A local entry outlives a change of hook that came with a pull or another branch.
  const isLive = (hook: Hook): boolean => {
    const anchorFile = anchorFileIn(commandOf(hook));
    return (
      !anchorFile ||
      own.some((each) => commandOf(each).includes(anchorFile)) ||
      disk.kind(join(agentFolder.root, anchorFile)) !== undefined
    );
  };
  const guardsIn = (file: JsonFile): Hook[] =>
    keys.flatMap((key) => guardIndex(file).get(key) ?? []).filter(isLive);
  return { user: guardsIn(user), shared: guardsIn(shared), local: guardsIn(local) };
}

/** Built once, since a settings file has an entry for every guarded agent. */
function guardIndex(file: JsonFile): Map<string, Hook[]> {
  const known = guardIndexes.get(file);
  if (known) return known;
  const index = new Map<string, Hook[]>();
  for (const hook of hooksIn(file.values.hooks).filter(
    (each) => each.event === 'PreToolUse' && commandOf(each),
  )) {
    const callers = [...commandOf(hook).matchAll(CALLER_TEST)].map(([, name]) => `agent ${name}`);
    for (const key of [...callers, `command ${commandOf(hook)}`])
      index.set(key, [...(index.get(key) ?? []), hook]);
  }
  guardIndexes.set(file, index);
  return index;
}

/** The policy that the agent's hook hands to the ready-made guard, if it runs that guard. */
export function policyOf(agent: LoadedAgent): JsonFile | undefined {
  const command = allGuards(agent)
    .map(commandOf)
    .find((text) => text.includes(GUARD_SCRIPT));
  const owner = command && /^["']? +([\w-]+)/.exec(command.split(GUARD_SCRIPT).at(-1) ?? '')?.[1];
  const { scope, root } = agent.agentFolder;
  if (!owner || (scope !== 'project' && scope !== 'user')) return undefined;
  return readJson(agent.disk, join(root, scope === 'project' ? '.claude' : '', policyFile(owner)));
}

export function guardLabel(agent: LoadedAgent, problems: Violation[]): string {
  if (
    problems.some(
      ({ rule, severity = 'error' }) => BREAKING.includes(rule.id) && severity === 'error',
    )
  )
    return 'broken';
  if (allGuards(agent).length === 0) return 'none';
  const kind = policyOf(agent)?.values.kind;
  return typeof kind === 'string' && isGuardKind(kind) ? kind : 'custom';
}

/** The wiring of a project agent whose hook is exactly the one that create-subagent writes. */
export function ownWiring(agent: LoadedAgent): Wiring | undefined {
  // The name and the script become part of a shell command, so they have to be plain words.
  if (agent.agentFolder.scope !== 'project' || !/^[\w-]+$/.test(agent.name)) return undefined;
  for (const hook of ownGuards(agent)) {
    for (const { interpreter, path } of scriptsOf(hook)) {
      const script = /^\.claude\/([\w./-]+)$/.exec(path)?.[1];
      if (!script || !interpreter) continue;
      const base =
        script === GUARD_SCRIPT
          ? guardWiring(agent.name, 'project', 'read-only')
          : scriptWiring(agent.name, 'project', interpreter, script);
      if (frontmatterEntry(base).hooks[0]?.command === commandOf(hook))
        return { ...base, matcher: hook.matcher };
    }
  }
  return undefined;
}
