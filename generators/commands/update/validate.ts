import type { Finding } from '../../check/finding.ts';
import { planInstall } from '../../install/plan.ts';
import { findingsByAgent, validationError, withoutKnown } from '../../install/validate.ts';
import type { Context } from '../../shared/command.ts';
import { UserError } from '../../shared/errors.ts';
import { effective } from '../../shared/plan/plan.ts';
import type { Target } from '../../wiring/target.ts';
import type { Update } from './prepare.ts';

/**
 * Judges all the updates in one planned tree, since each look at the tree reads every agent.
 * Gives each update its findings, and returns those that must not be applied, with the cause.
 */
export function validateUpdates(
  updates: Update[],
  target: Target,
  context: Context,
): Map<Update, UserError> {
  const mergeable = updates.filter(({ conflicts }) => conflicts.length === 0);
  try {
    return newErrors(mergeable, target, context);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // Settings that cannot be edited hold back only the agents that have a hook.
    const hooked = mergeable.filter(hasHook);
    const others = mergeable.filter((update) => !hasHook(update));
    const refused = newErrors(others, target, context);
    for (const update of hooked) refused.set(update, error);
    return refused;
  }
}

function hasHook({ agentChange: { earlier, record } }: Update): boolean {
  return earlier?.hook !== undefined || record?.hook !== undefined;
}

function newErrors(updates: Update[], target: Target, context: Context): Map<Update, UserError> {
  const refused = new Map<Update, UserError>();
  const changes = updates.map(({ agentChange }) => agentChange);
  const plan = planInstall(target, changes);
  if (effective(plan).length === 0) return refused;

  const files = changes.map(({ agent }) => agent.path);
  const after = findingsByAgent(files, plan, context);
  let before: Map<string, Finding[]> | undefined;
  for (const update of updates) {
    const file = update.agentChange.agent.path;
    update.findings = after.get(file) ?? [];
    const errors = update.findings.filter(({ severity }) => severity === 'error');
    if (errors.length === 0) continue;
    // What was wrong before is the user's own edit, and no reason to hold the update back.
    before ??= findingsByAgent(files, [], context);
    const fresh = withoutKnown(errors, before.get(file));
    if (fresh.length > 0) refused.set(update, validationError(fresh, context.cwd));
  }
  return refused;
}
