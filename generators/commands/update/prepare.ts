import { splitCommands } from '../../catalog/answers.ts';
import type { Template } from '../../catalog/template.ts';
import { newGrants, showGrants } from '../../install/grants.ts';
import { type Installed, localText } from '../../install/installed.ts';
import type { Side } from '../../install/merge.ts';
import type { AgentChange } from '../../install/plan.ts';
import { type PowerChange, powerChanges, powersOf } from '../../install/powers.ts';
import { renderAgain } from '../../install/render-again.ts';
import type { Finding } from '../../lint/finding.ts';
import type { Overrides } from '../../lock/lock.ts';
import type { Context } from '../../shared/command.ts';
import { normalized } from '../../shared/read.ts';
import { type Conflict, reconcile } from './reconcile.ts';

/** What the user asked of this update, beyond the new template. */
export interface Request {
  given: Map<string, unknown>;
  overrides: Overrides;
  prefer: Side | undefined;
}

/** One agent's update, worked out but not written. */
export interface Update {
  agentChange: AgentChange;
  conflicts: Conflict[];
  powers: PowerChange[];
  /** New or changed scripts, hook commands, servers and modes, ready to print. */
  grants: string;
  needsConsent: boolean;
  /** Filled in by `validateUpdates`. */
  findings: Finding[];
}

export async function prepareUpdate(
  agent: Installed,
  template: Template,
  request: Request,
  context: Context,
): Promise<Update> {
  const { name, record: earlier, target } = agent;
  const record = await renderAgain(agent, template, context, request.given, request.overrides);
  const { agentChange, conflicts } = reconcile(
    agent,
    record,
    request.prefer,
    Object.keys(request.overrides.fields ?? {}),
  );
  if (conflicts.length > 0)
    return { agentChange, conflicts, powers: [], grants: '', needsConsent: false, findings: [] };

  const text = (value: string | undefined): string | undefined =>
    value === undefined ? undefined : normalized(value);
  const policy = agentChange.files.find(
    ({ path }) => record.hook && path.replaceAll('\\', '/').endsWith(record.hook.file),
  );
  const powers = powerChanges(
    powersOf(
      earlier,
      text(agentChange.agent.before),
      earlier.hook && localText(target, earlier.hook.file),
    ),
    powersOf(record, text(agentChange.agent.after), policy?.after),
  );
  const grants = showGrants({ name, record }, newGrants(record, earlier));
  const needsConsent =
    grants !== '' || powers.some((change) => change.wider && !wasAskedFor(change, request));
  return { agentChange, conflicts, powers, grants, needsConsent, findings: [] };
}

/** A power that the user has just typed needs no second consent. */
function wasAskedFor({ subject, item }: PowerChange, { given, overrides }: Request): boolean {
  const { fields = {}, hook, allowCommands = [], allowPaths = [] } = overrides;
  if (subject === 'hook') return hook !== undefined || allowCommands.length + allowPaths.length > 0;
  if (subject !== 'allow') return subject in fields;
  const answers = [...given.values()]
    .flat()
    .flatMap((answer) => [String(answer).trim(), ...splitCommands(String(answer))]);
  const typed = [
    ...allowCommands,
    ...allowPaths,
    ...answers.flatMap((answer) => [answer, `${answer.replace(/\/+$/, '')}/**`]),
  ];
  return typed.includes(item ?? '');
}
