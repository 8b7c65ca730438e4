import { fieldsOf } from '../agent/frontmatter.ts';
import { buildPowers, type Powers } from '../agent/powers/powers.ts';
import { ownEntry } from '../catalog/render/hook-entry.ts';
import { hookLabel, policyIn, policyOf } from '../catalog/render/policy.ts';
import type { Session } from '../claude/session.ts';
import type { AgentRecord } from '../lock/lock.ts';
import { withUnjudgedEdits } from '../wiring/format-1.ts';
import { startCheckIn } from '../wiring/start-check.ts';

/** What is known of an agent beyond its record. The texts replace the recorded ones. */
interface PresentState {
  text?: string;
  policyText?: string;
  session?: Session;
}

/** The powers of a generated or adopted agent. */
export function recordedPowers(
  record: AgentRecord,
  { text = record.text, policyText, session }: PresentState = {},
): Powers {
  const fields = fieldsOf(text);
  const generated = policyOf(record);
  const entry = ownEntry(record);
  let policy = generated && (policyIn(policyText) ?? generated);
  if (policy) policy = withUnjudgedEdits(policy, fields, entry?.matcher ?? '');
  const guard = {
    label: hookLabel(record, policy),
    policy,
    script: policy ? undefined : record.hook?.file,
    hasStartCheck: startCheckIn(fields.skills) !== undefined,
    commands: entry?.hooks.map(({ command }) => command),
  };
  return buildPowers({ fields, guard, session });
}
