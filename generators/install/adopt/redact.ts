// The lock is committed, and an agent's frontmatter can hold passwords. So the lock keeps only the
// fields that decide its powers, with a digest in place of each command and address.

import { writeFrontmatter } from '../../agent/frontmatter.ts';
import { TOOL_FIELDS } from '../../claude/fields.ts';
import type { Fields } from '../../claude/frontmatter.ts';
import { hooksIn, hooksValue, withoutUserKeys } from '../../claude/hooks.ts';
import { intendedField } from '../../claude/spelling.ts';
import { digest, isMap } from '../../shared/values.ts';
import { identifyCommand } from '../../wiring/identify.ts';

/** These hold only names and numbers. */
const PLAIN_FIELDS = [
  ...TOOL_FIELDS,
  'name',
  'skills',
  'model',
  'effort',
  'maxTurns',
  'permissionMode',
  'memory',
  'isolation',
  'background',
  'observer',
];

/** An agent file without a prompt, which has the powers of one with these fields. */
export function redactedAgent(fields: Fields): string {
  const kept: Fields = { name: fields.name, description: 'Adopted' };
  for (const [key, value] of Object.entries(fields)) {
    const isToolList = TOOL_FIELDS.includes(intendedField(key) ?? '');
    if (PLAIN_FIELDS.includes(key) || isToolList) kept[key] = value;
  }
  if (Array.isArray(fields.mcpServers)) kept.mcpServers = fields.mcpServers.map(redactedServers);
  kept.hooks = redactedHooks(fields.hooks);
  return `---\n${writeFrontmatter(kept)}---`;
}

function redactedServers(item: unknown): unknown {
  if (!isMap(item)) return typeof item === 'string' ? item : null;
  const servers = Object.entries(item).map(([name, server]) => {
    // A new password is no new power, and a digest would let a weak one be guessed.
    const { env, headers, ...rest } = isMap(server) ? server : {};
    const variables = Object.keys({ ...Object(env), ...Object(headers) });
    return [name, { command: standIn([rest, variables]) }];
  });
  return Object.fromEntries(servers);
}

function redactedHooks(hooks: unknown): Fields | undefined {
  const redacted = hooksIn(hooks).map((hook) => {
    if (identifyCommand(hook.handler.command)) return hook;
    return {
      ...hook,
      handler: { type: 'command', command: standIn(withoutUserKeys(hook.handler)) },
    };
  });
  return redacted.length > 0 ? hooksValue(redacted) : undefined;
}

function standIn(value: unknown): string {
  return `digest ${digest(JSON.stringify(value))}`;
}
