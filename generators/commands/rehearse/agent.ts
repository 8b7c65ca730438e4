import { dirname, join, relative } from 'node:path';
import { writeFrontmatter } from '../../agent/frontmatter.ts';
import type { Powers } from '../../agent/powers/powers.ts';
import { judgeAgent } from '../../check/loaded-agent.ts';
import type { PlacedHook } from '../../check/verdict/guards.ts';
import type { Protection } from '../../check/verdict/verdict.ts';
import type { Fields } from '../../claude/frontmatter.ts';
import { type Hook, hooksIn, hooksValue } from '../../claude/hooks.ts';
import { loadAgent, loadPluginAgent } from '../../claude/loader.ts';
import { type Policy, presetPolicy } from '../../guard/index.ts';
import type { AgentRecord } from '../../lock/lock.ts';
import { normalized } from '../../shared/read.ts';
import { digest } from '../../shared/values.ts';
import { hookKindOf } from '../../wiring/hook-kinds.ts';
import type { AgentFile } from './agent-files.ts';
import type { RehearsalEnvironment } from './environment.ts';
import { findNeeds, type HookNeeds, wiringPaths } from './hook-files.ts';

export type RehearsedHook = PlacedHook & HookNeeds;

/** An agent that loads, with all that its rehearsal needs to know. */
export interface RehearsedAgent extends AgentFile {
  fields: Fields;
  body: string;
  /** What the model of Claude Code expects it to get. */
  tools: string[];
  powers: Powers;
  protection: Protection;
  /** The hooks of its protection. */
  hooks: RehearsedHook[];
  /**
   * Set if our guard is, or is meant to be, its hook. It is then known what must pass and what must
   * not.
   */
  policy?: Policy;
  record?: AgentRecord;
  /** Its policy or script is not as generated, so the template's examples may no longer apply. */
  isHookEdited: boolean;
  /** The files and folders that the scratch project needs for it. */
  paths: string[];
  /** Its file in the scratch project. */
  copy: string;
  /**
   * A word of this file alone. It ends the copy's prompt, and names the files that its markers
   * write.
   */
  tag: string;
}

export function prepareAgent(
  agentFile: AgentFile,
  environment: RehearsalEnvironment,
  record: AgentRecord | undefined,
): RehearsedAgent {
  const { name, file, agentFolder } = agentFile;
  const { disk, version } = environment;
  const text = disk.text(file) ?? '';
  const loaded = agentFolder.plugin
    ? loadPluginAgent(text, [], name, version)
    : loadAgent(text, version);
  const facts = judgeAgent({ ...environment, name, agentFolder, loaded });
  const { protection, powers } = facts;

  const hooks = protection.hooks.map((hook) => {
    const needs = hook.own ? { paths: [] } : findNeeds(hook, facts, environment);
    return { ...hook, ...needs };
  });
  const runnable = hooks.filter(({ obstacle }) => !obstacle);
  const paths = runnable.flatMap((hook) => hook.paths);
  if (protection.wiring) paths.push(...wiringPaths(protection.wiring));

  const folder = dirname(agentFolder.folder);
  const isEdited = ([path, generated]: [string, string]): boolean =>
    normalized(disk.text(join(folder, path)) ?? generated) !== generated;
  const tag = `rehearsal-${digest(relative(agentFolder.root, file)).slice(-8)}`;
  const inFrontmatter = runnable.filter(({ settings }) => !settings);
  // Claude Code starts nothing that the frontmatter of a plugin's agent names.
  const harmless = agentFolder.plugin ? text : harmlessText(text, loaded, inFrontmatter);
  return {
    ...agentFile,
    fields: facts.fields,
    body: loaded.body,
    tools: powers.toolsHere,
    powers,
    protection,
    hooks,
    policy: expectedPolicy(protection, record),
    record,
    isHookEdited: Object.entries(record?.files ?? {}).some(isEdited),
    paths,
    copy: `${harmless}\n${tag}\n`,
    tag,
  };
}

/** A guard whose policy or hook is gone is still held to the least that any policy allows. */
function expectedPolicy(
  { policy, wiring }: Protection,
  record: AgentRecord | undefined,
): Policy | undefined {
  const { installs } = hookKindOf(record?.hook);
  const hasScript =
    wiring?.program?.kind === 'script' || installs === 'starter' || installs === 'script';
  const isMeant = installs === 'policy' || (wiring !== undefined && !hasScript);
  return policy ?? (isMeant ? presetPolicy('read-only') : undefined);
}

/** The text as it is, unless it would start a server or a hook that is no part of a rehearsal. */
export function harmlessText(
  text: string,
  { fields, body }: { fields: Fields; body: string },
  kept: Hook[],
): string {
  if (fields.mcpServers === undefined && hooksIn(fields.hooks).length === kept.length) return text;
  const safe = { ...fields, mcpServers: undefined, hooks: hooksValue(kept) };
  return `---\n${writeFrontmatter(safe)}---\n${body}`;
}
