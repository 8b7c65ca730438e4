import { join } from 'node:path';
import { comparePowers } from '../../agent/powers/compare.ts';
import type { PowerChange } from '../../agent/powers/powers.ts';
import { splitCommands } from '../../catalog/answers.ts';
import { withServers } from '../../catalog/mcp-servers.ts';
import { editNotice } from '../../catalog/render/policy.ts';
import type { Template } from '../../catalog/template.ts';
import { EDIT_TOOLS, holdsTool } from '../../claude/tools.ts';
import { entryKey, exactEntry } from '../../guard/index.ts';
import { adoptedChange } from '../../install/adopt/change.ts';
import { withoutStaleLines } from '../../install/adopt/give-back.ts';
import { adoptedRecord, refuseListsWithoutTools } from '../../install/adopt/record.ts';
import { type AgentChange, changesFiles } from '../../install/agent-change.ts';
import { newGrants, showGrants } from '../../install/grants.ts';
import type { Installed } from '../../install/installed.ts';
import type { Side } from '../../install/merge/lines.ts';
import { readOwnFile } from '../../install/own-files.ts';
import { recordedPowers } from '../../install/powers.ts';
import { withRenaming } from '../../install/rename/change.ts';
import { combinedOverrides, isAsRecorded, renderAgain } from '../../install/render-again.ts';
import type { Adoption, AgentRecord, Overrides } from '../../lock/lock.ts';
import type { Context } from '../../shared/command.ts';
import { UsageError } from '../../shared/errors.ts';
import { readText } from '../../shared/read.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import { distinctBy } from '../../shared/values.ts';
import { hookKindOf } from '../../wiring/hook-kinds.ts';
import { type Conflict, reconcile } from './reconcile.ts';

/** What the user asked of this update, beyond the new template. */
export interface UpdateRequest {
  given: Map<string, unknown>;
  overrides: Overrides;
  prefer: Side | undefined;
}

/** One agent's update, worked out but not written. */
export interface Update {
  change: AgentChange;
  conflicts: Conflict[];
  powers: PowerChange[];
  /** New or changed scripts, hook commands, servers and modes, ready to print. */
  grants: string;
  needsConsent: boolean;
  /** Set if the update leaves it with an editing tool that may write nowhere. */
  notice?: string;
}

export async function prepareUpdate(
  agent: Installed,
  template: Template,
  request: UpdateRequest,
  context: Context,
): Promise<Update> {
  let { answers } = agent.record;
  const render = async (editedPolicy?: string): Promise<AgentRecord> => {
    const answered = { ...agent, record: { ...agent.record, answers } };
    const record = await renderAgain(answered, template, context, { ...request, editedPolicy });
    // A new question is asked only once.
    answers = record.answers;
    return record;
  };
  const { change, conflicts } = await reconcile(agent, render, request);
  const isCurrent =
    !changesFiles(change) && !agent.former && isAsRecorded(change.record ?? agent.record, agent);
  if (conflicts.length > 0 || isCurrent) {
    return { change, conflicts, powers: [], grants: '', needsConsent: false };
  }
  return judgeChange(agent, withRenaming(agent, change, context.cwd), request, context.cwd);
}

export function prepareAdoptedUpdate(
  agent: Installed,
  adopted: Adoption,
  request: UpdateRequest,
  cwd: string,
): Update {
  const change = adoptedUpdate(agent, adopted, request.overrides, request.prefer);
  return judgeChange(agent, withRenaming(agent, change, cwd), request, cwd);
}

function judgeChange(
  agent: Installed,
  change: AgentChange,
  request: UpdateRequest,
  cwd: string,
): Update {
  const { name, record: earlier, target } = agent;
  const record = change.record ?? earlier;
  const { before: oldText, after: newText = '' } = change.agent;
  const oldPolicy = earlier.hook && readOwnFile(agent, earlier.hook.file);
  const policyPath = record.hook && join(target.folder, record.hook.file);
  const newPolicy = change.files.find(({ path }) => path === policyPath)?.after;
  const before = recordedPowers(earlier, { text: oldText, policyText: oldPolicy });
  const after = recordedPowers(record, { text: newText, policyText: newPolicy });
  // An edit to the policy is about to be recorded, so it counts as a change too.
  const recorded = recordedPowers(earlier, { text: oldText });
  const changes = [before, recorded].flatMap((each) => comparePowers(each, after, cwd));
  const powers = distinctBy(changes, ({ text }) => text);
  const grants = showGrants({ name, record }, newGrants(record, earlier));
  const isAdopted = record.adopted !== undefined;
  const needsConsent =
    grants !== '' || powers.some((power) => power.wider && !wasAskedFor(power, request, isAdopted));
  const update: Update = { change, conflicts: [], powers, grants, needsConsent };
  const notice = editNotice(name, after.fields, after.guard.policy);
  const isChanged = newText !== oldText || newPolicy !== oldPolicy;
  if (notice && isChanged) update.notice = `${name}: ${notice}`;
  return update;
}

/** A power that the user has just typed needs no second consent. */
function wasAskedFor(
  { subject, item = '' }: PowerChange,
  request: UpdateRequest,
  isAdopted: boolean,
): boolean {
  const { hook, startCheck, servers } = request.overrides;
  const fields = withServers({ tools: [], ...request.overrides.fields }, servers);
  if (subject === 'hook') return hook !== undefined;
  if (subject === 'startCheck') return startCheck === false;
  if (subject === 'allow') return typedEntries(request).includes(item);
  // An adopted reader gets its editing tools back along with its first path.
  if (isAdopted && request.overrides.allowPaths && EDIT_TOOLS.includes(item)) return true;
  // The template's own `memory` or inline server can add a tool that `--tools` does not name.
  if (subject === 'tools' && item) return holdsTool(fields, item);
  if (subject === 'mcpServers' && servers) return true;
  return subject in (request.overrides.fields ?? {});
}

/** The commands and globs that the flags and answers of this run can put into a policy. */
function typedEntries({ given, overrides }: UpdateRequest): string[] {
  const { allowCommands = [], allowPaths = [] } = overrides;
  const typed = [...allowCommands.map(entryKey), ...allowPaths];
  const answers = [...given.values()].flat().map((answer) => String(answer).trim());
  for (const answer of answers.flatMap((each) => [each, ...splitCommands(each)])) {
    const asFolder = `${answer.replace(/\/+$/, '')}/**`;
    typed.push(answer, asFolder, entryKey(answer), entryKey(exactEntry(answer)));
  }
  return typed;
}

/**
 * What `update` does to an adopted agent: it renews the guard, with these flags laid over the
 * saved.
 */
function adoptedUpdate(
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
