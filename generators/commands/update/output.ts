import { ownFiles } from '../../install/agent-change.ts';
import type { PlannedChanges } from '../../install/apply.ts';
import type { SkippedAgent } from '../../install/refusals.ts';
import { displayPath } from '../../shared/paths.ts';
import { actionOf } from '../../shared/plan/plan.ts';
import { showDiffs } from '../../shared/plan/show.ts';
import { color, escapeControls, paragraphs, warning } from '../../shared/terminal/text.ts';
import type { Update } from './prepare.ts';

/** Changes in powers first, then the diffs. */
export function showUpdates(updates: Update[], planned: PlannedChanges, cwd: string): string {
  const clean = updates
    .filter(({ conflicts }) => conflicts.length === 0)
    .map(({ change }) => change);
  const changes = clean.flatMap(ownFiles).filter((file) => actionOf(file) === 'change');
  return paragraphs([
    ...updates.map(showPowers),
    showDiffs(changes, cwd),
    planned.warnings.map(warning).join('\n'),
    ...planned.lostEdits.map(
      ({ path }) =>
        `The guard program was altered and is restored: ${escapeControls(displayPath(path, cwd))}`,
    ),
  ]);
}

function showPowers({ change: { name }, powers, grants, notice }: Update): string {
  const lines = powers.map(({ text, wider }) => {
    const shown = escapeControls(text);
    return wider ? color.yellow(`  + ${shown}`) : `  - ${shown}`;
  });
  return paragraphs([
    lines.length > 0 &&
      [color.bold(`The powers of ${escapeControls(name)} change:`), ...lines].join('\n'),
    grants,
    notice && warning(notice),
  ]);
}

export function skipForConflict(
  { change: { name }, conflicts }: Update,
  isDryRun: boolean,
  cwd: string,
): SkippedAgent {
  const parts = conflicts.flatMap((conflict) => conflict.parts);
  const outdated = conflicts.flatMap((conflict) => conflict.outdated);
  const lines = [`The proposed merge ${isDryRun ? 'would go to' : 'is in'}:`];
  for (const { proposal } of conflicts) lines.push(`  ${displayPath(proposal.path, cwd)}`);
  for (const path of outdated) {
    lines.push('A side has changed since your earlier resolution, which is kept in:');
    lines.push(`  ${displayPath(path, cwd)}`);
  }
  lines.push(
    'To resolve it, edit the proposed merge until no <<<<<<< is left, and run this command again.',
    'Or add --prefer local or --prefer template.',
  );
  const hint = lines.join('\n');
  return {
    name,
    status: 'conflict',
    message: `Conflict: both you and the template changed ${parts.join(' and ')}.`,
    hint,
  };
}

export function skipForConsent({ change: { name } }: Update): SkippedAgent {
  const message = 'Its update gives it wider powers, or new code to run.';
  return { name, status: 'needs-consent', message, hint: 'Read the change, then pass --trust.' };
}
