import { readHookCommand } from '../../claude/hook-command.ts';
import { commandOf, type Hook, hooksIn } from '../../claude/hooks.ts';
import type { SettingsFile } from '../../claude/settings.ts';
import { addToGroup, cached } from '../../shared/values.ts';
import { identifyCommand, type OwnCommand } from '../../wiring/identify.ts';
import type { AgentFacts } from './agent.ts';
import { resolveHookPath } from './scripts.ts';

/** A hook that concerns an agent, with the place where it is written. */
export interface PlacedHook extends Hook {
  /** Undefined for the agent's frontmatter. */
  settings?: SettingsFile;
  /** Set if create-subagent wrote it. */
  own?: OwnCommand;
}

/** The hooks of a settings file, sorted by whom they serve. */
interface HookIndex {
  /** Our entries that serve all agents. */
  shared: PlacedHook[];
  byAgent: Map<string, PlacedHook[]>;
  byCommand: Map<string, PlacedHook[]>;
}

const CALLER_TEST = /agent_type\W{1,16}([\w.:-]+)/g;
/** A word in quotes, or a pattern of a shell's `case`. */
const QUOTED_WORD = /(?<![\w.:-])[\w.:-]+(?=\\?["'|)])/g;

const indexes = new WeakMap<SettingsFile, HookIndex>();

export function frontmatterGuards({ hooks }: AgentFacts): PlacedHook[] {
  const guards = hooks.filter(({ event }) => event === 'PreToolUse');
  return guards.map((hook) => ({ ...hook, own: identifyCommand(hook.handler.command) }));
}

/** Our entries that serve all agents, of both events. */
export function sharedEntries(agent: AgentFacts): PlacedHook[] {
  return agent.settings.files.flatMap(
    (file) => cached(indexes, file, () => indexHooks(file, agent)).shared,
  );
}

/** The PreToolUse hooks in settings that pick this agent by name, or repeat one of its own. */
export function namedGuards(agent: AgentFacts, inFrontmatter: Hook[]): PlacedHook[] {
  const found = agent.settings.files.flatMap((file) => {
    const { byAgent, byCommand } = cached(indexes, file, () => indexHooks(file, agent));
    const repeated = inFrontmatter.flatMap((hook) => byCommand.get(commandOf(hook)) ?? []);
    return [...(byAgent.get(agent.name) ?? []), ...repeated];
  });
  return [...new Set(found)];
}

function indexHooks(settings: SettingsFile, agent: AgentFacts): HookIndex {
  const index: HookIndex = { shared: [], byAgent: new Map(), byCommand: new Map() };
  for (const written of hooksIn(settings.values.hooks)) {
    const own = identifyCommand(written.handler.command);
    const hook = { ...written, settings, own };
    if (own && own.form !== 'format-1') {
      index.shared.push(hook);
    } else if (hook.event === 'PreToolUse' && commandOf(hook)) {
      const callers = own ? [own.agent] : findCallers(hook, agent);
      for (const caller of new Set(callers)) addToGroup(index.byAgent, caller, hook);
      addToGroup(index.byCommand, commandOf(hook), hook);
    }
  }
  return index;
}

/** The names that a hook, or a script that it runs, may compare with `agent_type`. */
function findCallers(hook: Hook, agent: AgentFacts): string[] {
  const command = commandOf(hook);
  const tested = [...command.matchAll(CALLER_TEST)].map(([, name = '']) => name);
  if (command.includes('"agent_type":"')) return tested;
  const files = readHookCommand(hook).scripts.flatMap(
    (script) => resolveHookPath(script, agent) ?? [],
  );
  const text = [command, ...files.map((file) => agent.disk.text(file))].join('\n');
  return text.includes('agent_type') ? [...tested, ...(text.match(QUOTED_WORD) ?? [])] : [];
}
