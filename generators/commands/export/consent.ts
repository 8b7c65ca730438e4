import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { PortableAgent } from '../../install/export/agent.ts';
import type { ExportSource } from '../../install/export/source.ts';
import { type Grant, newGrants, showGrants } from '../../install/grants.ts';
import { effective, type Plan } from '../../plan/plan.ts';
import { showDiff } from '../../plan/show.ts';
import type { Context } from '../../shared/command.ts';
import { UserError } from '../../shared/errors.ts';
import { displayPath } from '../../shared/paths.ts';
import { confirmOrCancel } from '../../shared/terminal/ask.ts';
import { paragraphs } from '../../shared/terminal/text.ts';
import { pointerFile, policyFile } from '../../wiring/files.ts';
import type { ExportTarget } from '../../wiring/target.ts';
import type { ExportFlags } from './flags.ts';
import type { Export } from './output.ts';

/** What the templates of `--from` would run on their users' machines, and the last export did not hold. */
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

/** A source's scripts and the loss of a file each need a flag, or a yes of their own. */
export async function askForConsent(
  { grants, conflicts }: Export,
  flags: ExportFlags,
  { cwd, interactive }: Context,
): Promise<void> {
  if (grants !== '' && !flags.trust) {
    if (!interactive) {
      const message = `Nothing was written: this needs your consent.\n${stripVTControlCharacters(grants)}`;
      throw new UserError(message, 'Read it, then pass --trust.');
    }
    await confirmOrCancel(grants, 'Do you trust the source with this?', false);
  }
  if (conflicts.length === 0 || flags.force) return;
  if (!interactive) {
    const names = conflicts.map(({ path }) => displayPath(path, cwd)).join(', ');
    throw new UserError(
      `Nothing was written. These files were edited, or no export wrote them: ${names}.`,
      'Make the change in the source instead. --dry-run shows what would be lost, and --force goes ahead.',
    );
  }
  const diffs = paragraphs(conflicts.map((change) => showDiff(change, cwd)));
  await confirmOrCancel(diffs, 'Replace what is there?', false);
}
