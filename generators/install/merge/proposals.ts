import { basename, join } from 'node:path';
import fs from 'fs-extra';
import { type Plan, planDeletion } from '../../shared/plan/plan.ts';
import { normalized, readText } from '../../shared/read.ts';
import { digest } from '../../shared/values.ts';
import type { Installed } from '../installed.ts';

/** A merge with conflict markers, written out for the user to resolve. */
interface ProposedMerge {
  path: string;
  /** Without BOM and CRLF. */
  text: string;
}

/** Outside the agents folder, where Claude Code would load a merge that is still to be resolved. */
export function proposalFolder(targetFolder: string, name: string): string {
  return join(targetFolder, 'merges', name);
}

function digestTag(text: string): string {
  return `${digest(text).slice(0, 8)}-`;
}

/**
 * The name holds a digest of the conflict, so that a resolution is never applied to texts that have
 * changed since, and one of the template's text, by which a rerun knows a resolution it applied.
 */
export function proposalPath(
  agent: Installed,
  file: string,
  conflicted: string,
  template: string,
): string {
  return join(
    proposalFolder(agent.target.folder, agent.name),
    digestTag(conflicted) + digestTag(template) + basename(file),
  );
}

/** The agent's proposals, or those for one of its files. */
export function readProposals(agent: Installed, file?: string): ProposedMerge[] {
  const folder = proposalFolder(agent.target.folder, agent.name);
  const ending = file === undefined ? '' : `-${basename(file)}`;
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  return names
    .filter((name) => /^[0-9a-f]{8}-/.test(name) && name.endsWith(ending))
    .map((name) => join(folder, name))
    .map((path) => ({ path, text: normalized(readText(path) ?? '') }));
}

export function isForConflict({ path }: ProposedMerge, conflicted: string): boolean {
  return basename(path).startsWith(digestTag(conflicted));
}

export function isForTemplate({ path }: ProposedMerge, template: string): boolean {
  return basename(path).includes(`-${digestTag(template)}`);
}

/** Whether it holds someone's work. */
export function isEdited(proposal: ProposedMerge): boolean {
  return !isForConflict(proposal, proposal.text);
}

/** Takes away the proposals that were `applied`, and those that nobody has worked on. */
export function planProposalRemovals(agent: Installed, applied: string[] = []): Plan {
  return readProposals(agent)
    .filter((proposal) => applied.includes(proposal.path) || !isEdited(proposal))
    .map(({ path }) => planDeletion(path));
}
