import { effectiveTools } from '../claude/tools.ts';
import type { AgentRecord } from '../lock/lock.ts';
import { fieldsOf } from '../render/frontmatter.ts';
import { hasHookEntry, ownEntry, preToolUse, withoutHookEntry } from '../render/hook-entry.ts';
import { isGuardKind } from '../wiring/files.ts';
import { RAISED_MODES } from './grants.ts';
import { parsePolicy } from './policy-merge.ts';

const MODES_BY_POWER = ['plan', 'default', ...RAISED_MODES];

export interface Powers {
  tools: string[];
  hasEveryTool: boolean;
  servers: string[];
  mode: string;
  hook: string;
  allow: string[];
  /** The `hooks` field without our own entry. */
  otherHooks: unknown;
}

export interface PowerChange {
  subject: 'tools' | 'mcpServers' | 'permissionMode' | 'hook' | 'hooks' | 'allow';
  text: string;
  wider: boolean;
  /** The tool, server or allowed entry, where the change is about one. */
  item?: string;
}

/** What an agent may do, given its text and its policy's. Both default to what was generated. */
export function powersOf(
  record: AgentRecord,
  text: string = record.text,
  policyText?: string,
): Powers {
  const fields = fieldsOf(text);
  const { tools, all } = effectiveTools(fields);
  const { kind = 'none', file = '' } = record.hook ?? {};
  const policy = isGuardKind(kind)
    ? (parsePolicy(policyText) ?? parsePolicy(record.files?.[file]))
    : undefined;
  return {
    tools,
    hasEveryTool: all,
    servers: [fields.mcpServers ?? []].flat().map((server) => JSON.stringify(server)),
    mode: String(fields.permissionMode ?? 'default'),
    hook: policy?.kind ?? kind,
    allow: policy?.allow ?? [],
    otherHooks: withoutHookEntry(fields.hooks, ownEntry(record)),
  };
}

export function powerChanges(before: Powers, after: Powers): PowerChange[] {
  const rank = ({ mode }: Powers): number =>
    MODES_BY_POWER.indexOf(MODES_BY_POWER.includes(mode) ? mode : 'default');
  // With Bash, Claude Code leaves out Grep and Glob, which is neither a gain nor a loss.
  const tools = (powers: Powers): string[] =>
    [before, after].some((side) => side.tools.includes('Bash'))
      ? powers.tools.filter((tool) => tool !== 'Grep' && tool !== 'Glob')
      : powers.tools;
  const isStricterHook =
    before.hook === 'none' || (before.hook === 'commands' && after.hook === 'read-only');
  const isWiderHook =
    !isStricterHook && after.tools.some((tool) => !['Read', 'Grep', 'Glob'].includes(tool));
  const losesHook = preToolUse(before.otherHooks).some(
    (entry) => !hasHookEntry(after.otherHooks, entry),
  );
  const changes: (PowerChange | false)[] = [
    ...(after.hasEveryTool && !before.hasEveryTool
      ? [{ subject: 'tools' as const, text: 'gains every tool', wider: true }]
      : listChanges('tools', tools(before), tools(after), 'gains', 'loses')),
    ...listChanges(
      'mcpServers',
      before.servers,
      after.servers,
      'gains the MCP server',
      'loses the MCP server',
    ),
    before.mode !== after.mode && {
      subject: 'permissionMode',
      text: `permission mode: ${before.mode} → ${after.mode}`,
      wider: rank(after) > rank(before),
    },
    before.hook !== after.hook && {
      subject: 'hook',
      text: `hook: ${before.hook} → ${after.hook}`,
      wider: isWiderHook,
    },
    losesHook && {
      subject: 'hooks',
      text: "a PreToolUse hook of the template's is removed or altered",
      wider: true,
    },
    ...listChanges(
      'allow',
      before.allow,
      after.allow,
      'its guard allows',
      'its guard no longer allows',
    ).map((change) => (before.hook === 'none' ? { ...change, wider: false } : change)),
  ];
  return changes.filter((change) => change !== false);
}

function listChanges(
  subject: PowerChange['subject'],
  before: string[],
  after: string[],
  gains: string,
  loses: string,
): PowerChange[] {
  return [
    ...after
      .filter((item) => !before.includes(item))
      .map((item) => ({ subject, item, text: `${gains} ${item}`, wider: true })),
    ...before
      .filter((item) => !after.includes(item))
      .map((item) => ({ subject, item, text: `${loses} ${item}`, wider: false })),
  ];
}
