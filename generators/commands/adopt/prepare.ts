import { join } from 'node:path';
import { buildPowers } from '../../agent/powers/powers.ts';
import { policyIn } from '../../catalog/render/policy.ts';
import { type LoadResult, loadAgent } from '../../claude/loader.ts';
import { readSession } from '../../claude/session.ts';
import type { Policy } from '../../guard/index.ts';
import { adoptedChange } from '../../install/adopt/change.ts';
import {
  type Adopted,
  isUnedited,
  isWired,
  keepOriginal,
  restored,
} from '../../install/adopt/give-back.ts';
import { hasReadingJob, hasWorkingJob, meantToEdit } from '../../install/adopt/intent.ts';
import {
  type AdoptRequest,
  adoptedRecord,
  readToolRules,
  refuseListsWithoutTools,
} from '../../install/adopt/record.ts';
import type { AgentChange } from '../../install/agent-change.ts';
import { combinedOverrides } from '../../install/render-again.ts';
import type { Adoption, AgentRecord, Overrides } from '../../lock/lock.ts';
import { displayPath } from '../../shared/paths.ts';
import { readText } from '../../shared/read.ts';
import { policyFile } from '../../wiring/files.ts';
import type { Target } from '../../wiring/target.ts';
import type { FoundAgent, Inventory } from './find.ts';
import { findNeededTools } from './prompt-needs.ts';

/** One agent's adoption, worked out but not written. */
export interface AdoptionProposal {
  request: AdoptRequest;
  record: AgentRecord;
  change: AgentChange;
  /** The agent's file and its policy, as `change` would leave them. */
  loaded: LoadResult;
  policy: Policy | undefined;
  /** A guard that its author wrote does not work, and adopting leaves it as it is. */
  hasBrokenHook: boolean;
}

/** `typed` holds this run's flags. */
export function prepareAdoption(
  agent: FoundAgent,
  typed: Overrides,
  inventory: Inventory,
): AdoptionProposal {
  const { name, file } = agent;
  const { target } = inventory;
  const earlier = inventory.lock.agents[name];
  const text = readText(file) ?? '';
  const adopted: Adoption = {
    file: displayPath(file, target.folder),
    // Adopting again accepts the edits that were made to the frontmatter since.
    ...keepOriginal(earlier ? restored(text, earlier as Adopted) : text),
  };
  const byHand = earlier ? earlier.adopted?.policy : ownPolicy(name, text, target);
  if (byHand !== undefined) adopted.policy = byHand;
  // An agent that is adopted again keeps its proposal, so that it gains nothing unasked.
  const { readsOnly, works, needs } = earlier?.adopted ?? readJob(agent, text, inventory);
  if (readsOnly) adopted.readsOnly = true;
  if (works) adopted.works = true;
  if (needs?.length) adopted.needs = needs;

  const saved = earlier ? savedOverrides(name, earlier, text) : {};
  const request = { name, adopted, overrides: combinedOverrides(saved, typed) };
  const record = adoptedRecord(request, target.kind);
  refuseListsWithoutTools(record, typed);
  const change = adoptedChange({ name, file, target, record: earlier }, record, {
    setsTools: true,
  });
  const hasBrokenHook = agent.guard === 'broken' && !agent.protection?.wiring;
  const loaded = loadAgent(change.agent.after ?? '');
  const policy = policyIn(change.files[0]?.after);
  return { request, record, change, loaded, policy, hasBrokenHook };
}

function readJob(
  { name, description, fields, file }: FoundAgent,
  text: string,
  { claimReadOnly, context }: Inventory,
): Pick<Adoption, 'readsOnly' | 'works' | 'needs'> {
  const readsOnly = claimReadOnly.has(file) || hasReadingJob(name, description);
  const { all, inheritedServers } = buildPowers({ fields, session: readSession(context) });
  const needs = all ? findNeededTools(loadAgent(text).body, inheritedServers) : [];
  if (all && meantToEdit(fields) && !needs.includes('Edit')) needs.push('Write', 'Edit');
  return { readsOnly, works: !readsOnly && hasWorkingJob(fields), needs };
}

/** The policy of an agent that was wired by hand, as a renamed copy of a generated one is. */
function ownPolicy(name: string, agentText: string, target: Target): string | undefined {
  const text = isWired(agentText) ? readText(join(target.folder, policyFile(name))) : undefined;
  return policyIn(text) ? text : undefined;
}

/**
 * A list that was edited by hand replaces the original one, whose rules must then be kept as flags.
 */
function savedOverrides(name: string, earlier: AgentRecord, text: string): Overrides {
  const { overrides = {}, adopted } = earlier;
  if (!adopted || isUnedited(text, 'tools', earlier)) return overrides;
  const { fields: _, ...others } = overrides;
  if (overrides.hook) return others;
  const { run, edit } = readToolRules({ name, adopted, overrides });
  return combinedOverrides({ allowCommands: run, allowPaths: edit }, others);
}
