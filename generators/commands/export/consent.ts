import { join } from 'node:path';
import { confirmLoss, confirmTrust } from '../../install/consent.ts';
import { type Grant, newGrants, showGrants } from '../../install/grants.ts';
import type { Context } from '../../shared/command.ts';
import { UserError } from '../../shared/errors.ts';
import { effective, type Plan } from '../../shared/plan/plan.ts';
import { paragraphs } from '../../shared/terminal/text.ts';
import { pointerFile, policyFile } from '../../wiring/files.ts';
import type { ExportTarget } from '../../wiring/target.ts';
import type { PortableAgent } from './agent.ts';
import type { ExportFlags } from './flags.ts';
import type { Export } from './output.ts';
import type { ExportSource } from './source.ts';

/**
 * What the templates of `--from` would run on their users' machines, and the last export did not
 * hold.
 */
export function grantsText(
  source: ExportSource,
  agents: PortableAgent[],
  target: ExportTarget,
  plan: Plan,
): string {
  if (!source.needsConsent) return '';
  const changed = new Set(effective(plan).map(({ path }) => path));
  const texts = agents.map(({ name, files }) => {
    const record = source.agents.find((agent) => agent.name === name)?.record;
    if (!record) return '';
    const grants: Grant[] = [];
    for (const [path, { text, binary }] of Object.entries(files)) {
      const isOurs = path === policyFile(name) || path === pointerFile(name);
      if (isOurs || !changed.has(join(target.folder, path))) continue;
      grants.push({ what: `the file ${path}`, content: binary ? '(binary)' : text });
    }
    // Only JSON carries servers and a permission mode.
    if (target.jsonFile && changed.has(target.jsonFile)) {
      grants.push(...newGrants({ ...record, files: {} }, undefined));
    }
    return showGrants({ name, record }, grants);
  });
  return paragraphs(texts);
}

export async function askForConsent(
  { grants, conflicts }: Export,
  flags: ExportFlags,
  context: Context,
): Promise<void> {
  if (grants !== '' && !flags.trust) await confirmTrust(grants, context);
  if (!flags.force) await confirmLoss(conflicts, context, wereEdited);
}

function wereEdited(names: string): UserError {
  return new UserError(
    `Nothing was written. These files were edited, or no export wrote them: ${names}.`,
    'Make the change in the source instead. --dry-run shows what would be lost, and --force goes ahead.',
  );
}
