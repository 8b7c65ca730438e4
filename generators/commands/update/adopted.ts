import { adoptedChange } from '../../install/adopt/change.ts';
import { withoutStaleLines } from '../../install/adopt/give-back.ts';
import { adoptedRecord, refuseListsWithoutTools } from '../../install/adopt/record.ts';
import type { AgentChange } from '../../install/agent-change.ts';
import type { Installed } from '../../install/installed.ts';
import type { Side } from '../../install/merge/lines.ts';
import { combinedOverrides } from '../../install/render-again.ts';
import type { Adoption, Overrides } from '../../lock/lock.ts';
import { UsageError } from '../../shared/errors.ts';
import { readText } from '../../shared/read.ts';
import { inlineCommand } from '../../shared/terminal/package-manager.ts';
import { hookKindOf } from '../../wiring/hook-kinds.ts';

/**
 * What `update` does to an adopted agent: it renews the guard, with these flags laid over the
 * saved.
 */
export function adoptedUpdate(
  agent: Installed,
  adopted: Adoption,
  typed: Overrides,
  prefer: Side | undefined,
): AgentChange {
  const { name, target } = agent;
  refuseOtherFlags(name, typed);
  const overrides = combinedOverrides(agent.record.overrides ?? {}, typed);
  const text = readText(agent.file);
  const kept = text === undefined ? adopted : withoutStaleLines(adopted, text);
  const record = adoptedRecord({ name, adopted: kept, overrides }, target.kind);
  refuseListsWithoutTools(record, typed);
  const setsTools = typed.fields?.tools !== undefined;
  return adoptedChange(agent, record, { setsTools, prefer, typed });
}

function refuseOtherFlags(name: string, overrides: Overrides): void {
  const { fields = {}, prompt, instructions, servers, hook } = overrides;
  const field = servers ? 'mcpServers' : Object.keys(fields).find((key) => key !== 'tools');
  if (field !== undefined || prompt !== undefined || instructions) {
    throw new UsageError(
      `${name} is adopted, so its ${field ?? 'prompt'} is yours: update changes only its tools and guard.`,
      'Edit its file.',
    );
  }
  if (hook && hookKindOf({ kind: hook }).installs !== 'policy') {
    throw new UsageError(
      `${name} is adopted, and --hook ${hook} is not a guard.`,
      `To take its guard away, use ${inlineCommand('remove')}, which leaves you its file.`,
    );
  }
}
