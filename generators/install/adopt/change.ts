import { join } from 'node:path';
import { fieldsOf } from '../../agent/frontmatter.ts';
import { acceptedPolicy, withEditedPolicy } from '../../catalog/render/policy.ts';
import { loadAgent } from '../../claude/loader.ts';
import { toolList } from '../../claude/tools.ts';
import { type AgentRecord, type Overrides, readLock } from '../../lock/lock.ts';
import { UserError } from '../../shared/errors.ts';
import { changeTo, type FileChange, type Plan } from '../../shared/plan/plan.ts';
import { normalized, readText } from '../../shared/read.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import type { Target } from '../../wiring/target.ts';
import { type AgentChange, obsolete, refuseUnloadable } from '../agent-change.ts';
import { mergeList, type Side } from '../merge/lines.ts';
import { mergePolicy } from '../merge/policy.ts';
import { readOwnFile } from '../own-files.ts';
import { withGuard, withTools } from './frontmatter.ts';
import { type Adopted, restored, withoutGuard } from './give-back.ts';

const HOW_TO_FIX = `Fix it, then run the command again. ${inlineCommand('check --fix')} may do that.`;

/** An agent file, and its record if it has been adopted. */
interface Adoptee {
  name: string;
  file: string;
  target: Target;
  record?: AgentRecord;
  /** Set if it was renamed by hand. */
  former?: { name: string };
}

interface ChangeOptions {
  /** The record's tools replace those in the file, edited or not. */
  setsTools: boolean;
  prefer?: Side;
  typed?: Overrides;
}

/** Brings the agent's file and policy in line with `record`. All else in the file stays. */
export function adoptedChange(
  agent: Adoptee,
  record: AgentRecord,
  options: ChangeOptions,
): AgentChange {
  const { name, file, record: earlier } = agent;
  const before = loadableText(agent);
  const files = policyChanges(agent, record, options);
  return {
    name,
    earlier,
    record: withEditedPolicy(record, files[0]?.after),
    agent: { path: file, before, after: editedText(before, agent, record, options) },
    files,
  };
}

/** Gives the agent back to its author. A file that is gone stays gone. */
export function planRestoration(agent: Adoptee, record: AgentRecord): AgentChange {
  const files = Object.keys(record.files ?? {}).map((file) => {
    const path = join(agent.target.folder, file);
    return { path, before: readText(path), after: record.adopted?.policy };
  });
  const { name } = agent;
  return { name, earlier: record, record: undefined, agent: restoredFile(agent, record), files };
}

function restoredFile(agent: Adoptee, record: AgentRecord): FileChange {
  const before = readText(agent.file);
  if (before === undefined) return { path: agent.file, before, after: before };
  const loaded = loadAgent(before);
  if (!loaded.loads)
    throw new UserError(`${agent.file} does not load. ${loaded.reason}`, HOW_TO_FIX);
  // Another agent may have taken its place, whose guard must stay.
  const isOthers =
    loaded.name !== agent.name && loaded.name in readLock(agent.target.folder).agents;
  if (isOthers) return { path: agent.file, before, after: before };
  return { path: agent.file, before, after: restored(before, record as Adopted) };
}

function loadableText({ name, file }: Adoptee): string {
  const text = readText(file);
  if (text === undefined) {
    throw new UserError(
      `${file} is gone, and the lock has no copy of an adopted agent's prompt.`,
      `Restore it from git, or take its guard away with ${inlineCommand('remove')}.`,
    );
  }
  refuseUnloadable(text, name, file, HOW_TO_FIX);
  return text;
}

function editedText(
  text: string,
  { name, target, record: earlier }: Adoptee,
  record: AgentRecord,
  { setsTools }: ChangeOptions,
): string {
  const tools = earlier && !setsTools ? mergedTools(text, earlier, record) : toolsIn(record.text);
  const listed = withTools(text, tools);
  if (record.hook) {
    return withGuard(listed, name, target.kind, record.overrides?.startCheck !== false);
  }
  return earlier?.hook ? withoutGuard(listed, earlier as Adopted) : listed;
}

/** Keeps what the user added to the list or took from it, and applies what the record did. */
function mergedTools(text: string, earlier: AgentRecord, record: AgentRecord): string[] {
  const base = toolsIn(earlier.text);
  const local = toolsIn(text);
  const fresh = toolsIn(record.text);
  const isReverted = local.join() === toolsIn(earlier.adopted?.original ?? '').join();
  if (isReverted || fieldsOf(text).tools === undefined) return fresh;
  return mergeList({ base, local, template: fresh });
}

function toolsIn(text: string): string[] {
  return toolList(fieldsOf(text).tools);
}

function policyChanges(
  agent: Adoptee,
  record: AgentRecord,
  { prefer, typed }: ChangeOptions,
): Plan {
  const { name, target, record: earlier } = agent;
  const file = record.hook?.file ?? earlier?.hook?.file;
  if (file === undefined) return [];
  const path = join(target.folder, file);
  const own = record.adopted?.policy;
  const base = earlier?.files?.[file] ?? (own && normalized(own));
  const template = record.files?.[file];
  if (template === undefined) return obsolete(target, name, file, base);

  const before = readText(path);
  const local = readOwnFile(agent, file) ?? (earlier && acceptedPolicy(earlier));
  if (local === undefined || local === template) {
    return [changeTo(path, before, template)];
  }
  if (base === undefined) {
    // Such a policy limits the agent already, and ours might allow more.
    throw new UserError(
      `${path} exists already, and differs from the policy that it would get.`,
      'Delete that file, or move it away, then run the command again.',
    );
  }
  const { text, conflicts } = mergePolicy(
    { base: earlier?.uneditedPolicy ?? base, local, template },
    prefer,
    typed,
  );
  if (conflicts.length === 0) return [changeTo(path, before, text)];
  throw new UserError(
    `Your edits to ${path} conflict with this change.`,
    `Use ${inlineCommand('update')} with --prefer local or --prefer template.`,
  );
}
