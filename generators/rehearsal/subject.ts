import { dirname, join, relative } from 'node:path';
import { hookDefect } from '../claude/hook-shape.ts';
import { type Hook, hooksIn } from '../claude/hooks.ts';
import { readJson } from '../claude/settings.ts';
import { effectiveTools } from '../claude/tools.ts';
import { behaviourOf } from '../claude/versions.ts';
import type { AgentRecord } from '../lock/lock.ts';
import { digest } from '../shared/digest.ts';
import type { Disk } from '../shared/disk.ts';
import { normalized } from '../shared/read.ts';
import { GUARD_SCRIPT, isGuardKind, type Policy, policyFile } from '../wiring/files.ts';
import type { AgentFile } from './cast.ts';
import { type Needs, needsOf } from './scripts.ts';
import { hooksValue, LAYERS, type Layer, preToolUse, type Setting } from './setting.ts';

export interface OwnHook extends Hook, Needs {
  source: Layer | 'frontmatter';
}

/** An agent with all that its rehearsal needs to know. */
export interface Subject extends AgentFile {
  /** What the model of Claude Code expects it to get. */
  tools: string[];
  hooks: OwnHook[];
  /** Set if our guard is, or is meant to be, its hook. It is then known what must pass and what must not. */
  policy?: Pick<Policy, 'kind' | 'allow'>;
  record?: AgentRecord;
  /** Its policy or script is not as generated, so the template's examples may no longer apply. */
  isHookEdited: boolean;
  /** The file for the scratch project. */
  copy: string;
  /** A word of this file alone. It ends the copy's prompt, and names the files that its markers write. */
  tag: string;
}

export function prepare(
  disk: Disk,
  agent: AgentFile,
  setting: Setting,
  version: string,
  record?: AgentRecord,
): Subject {
  const { name, fields, home } = agent;
  const folder = dirname(home.folder);
  // A version that loads a file with malformed hooks drops them all.
  const written = hookDefect(fields, behaviourOf(version)) ? [] : preToolUse(fields.hooks);
  const own = (source: OwnHook['source'], hooks: Hook[]): OwnHook[] =>
    hooks.map((hook) => ({ ...hook, ...needsOf(disk, hook, setting.places), source }));
  const frontmatter = own('frontmatter', written);
  const inSettings = LAYERS.flatMap((layer) =>
    setting.layers[layer].flatMap(({ values }) => own(layer, preToolUse(values.hooks))),
  );
  const hooks = [
    ...frontmatter,
    ...inSettings.filter((hook) => isFor(disk, hook, name, frontmatter)),
  ];
  const isGuarded = isGuardKind(record?.hook?.kind ?? '') || hooks.some(runsGuard);
  const tag = `rehearsal-${digest(relative(folder, agent.file)).slice(-8)}`;
  return {
    ...agent,
    tools: effectiveTools(fields, version).tools,
    hooks,
    policy: isGuarded ? readPolicy(disk, join(folder, policyFile(name))) : undefined,
    record,
    isHookEdited: Object.entries(record?.files ?? {}).some(
      ([file, text]) => normalized(disk.text(join(folder, file)) ?? text) !== text,
    ),
    copy: `${harmless(agent, frontmatter)}\n${tag}\n`,
    tag,
  };
}

/** A settings entry is the agent's if it repeats one of its hooks, or if it or its script picks the agent by name. */
function isFor(
  disk: Disk,
  { handler, paths }: OwnHook,
  agent: string,
  frontmatter: OwnHook[],
): boolean {
  const command = String(handler.command);
  if (handler.command && frontmatter.some((hook) => hook.handler.command === command)) return true;
  if (command.includes('"agent_type":"')) return command.includes(`"agent_type":"${agent}"`);
  const words = [command, ...paths.map((path) => disk.text(path))].join(' ').split(/[^\w-]+/);
  return words.includes('agent_type') && words.includes(agent);
}

export function runsGuard({ handler }: Hook): boolean {
  return String(handler.command).includes(GUARD_SCRIPT);
}

/** A policy that cannot be read still has to let reading through, and fails the rehearsal for not doing so. */
function readPolicy(disk: Disk, file: string): Subject['policy'] {
  const { kind, allow } = readJson(disk, file).values;
  return {
    kind: typeof kind === 'string' && isGuardKind(kind) ? kind : 'read-only',
    allow: Array.isArray(allow) ? allow.map(String) : [],
  };
}

/** The text as it is, unless it would start a server or a hook that is no part of a rehearsal. */
function harmless({ text, fields, body }: AgentFile, hooks: OwnHook[]): string {
  const kept = hooks.filter(({ obstacle }) => !obstacle);
  if (fields.mcpServers === undefined && hooksIn(fields.hooks).length === kept.length) return text;
  const safe = { ...fields, mcpServers: undefined, hooks: hooksValue(kept) };
  return `---\n${JSON.stringify(safe).replaceAll('---', '-\\u002d-')}\n---\n${body}`;
}
