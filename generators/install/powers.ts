import { fieldsOf } from '../agent/frontmatter.ts';
import { buildPowers, type Powers } from '../agent/powers/powers.ts';
import { ownEntry } from '../catalog/render/hook-entry.ts';
import { hookLabel, policyIn, policyOf } from '../catalog/render/policy.ts';
import { matches } from '../claude/hooks.ts';
import { EDIT_TOOLS, holdsAny } from '../claude/tools.ts';
import type { AgentRecord } from '../lock/lock.ts';
import { startCheckIn } from '../wiring/start-check.ts';

/** The powers of a generated or adopted agent. `text` and `policyText` replace the recorded ones. */
export function recordedPowers(
  record: AgentRecord,
  text: string = record.text,
  policyText?: string,
): Powers {
  const fields = fieldsOf(text);
  const generated = policyOf(record);
  const entry = ownEntry(record);
  let policy = generated && (policyIn(policyText) ?? generated);
  // The first release's hook did not match the editing tools, except under `paths`.
  const unmatched = EDIT_TOOLS.filter((tool) => !matches(entry?.matcher ?? '', tool));
  if (policy && holdsAny(fields, unmatched)) policy = { ...policy, edit: ['**'] };
  const guard = {
    label: hookLabel(record, policy),
    policy,
    script: policy ? undefined : record.hook?.file,
    hasStartCheck: startCheckIn(fields.skills) !== undefined,
    commands: entry?.hooks.map(({ command }) => command),
  };
  return buildPowers({ fields, guard });
}
