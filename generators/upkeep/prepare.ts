import type { Finding } from '../check/finding.ts';
import type { Context } from '../cli/command.ts';
import { newGrants, showGrants } from '../create/grants.ts';
import { findingsFor, refuseErrors } from '../create/validate.ts';
import { normalized } from '../files/read.ts';
import type { Overrides } from '../lock/lock.ts';
import { planRevisions, type Revision } from '../lock/revision.ts';
import { splitCommands } from '../registry/answers.ts';
import type { Template } from '../registry/template.ts';
import { type Installed, localText } from './installed.ts';
import type { Side } from './merge.ts';
import { type PowerChange, powerChanges, powersOf } from './powers.ts';
import { type Conflict, reconcile } from './reconcile.ts';
import { redraft } from './redraft.ts';

/** What the user asked of this update, beyond the new template. */
export interface Request {
  given: Map<string, unknown>;
  overrides: Overrides;
  prefer: Side | undefined;
}

/** One agent's update, worked out and validated but not written. */
export interface Update {
  revision: Revision;
  conflicts: Conflict[];
  powers: PowerChange[];
  /** New or changed scripts, hook commands, servers and modes, ready to print. */
  grants: string;
  needsConsent: boolean;
  findings: Finding[];
}

export async function prepareUpdate(
  agent: Installed,
  template: Template,
  request: Request,
  context: Context,
): Promise<Update> {
  const { name, record: earlier, scope } = agent;
  const record = await redraft(agent, template, context, request.given, request.overrides);
  const { revision, conflicts } = reconcile(
    agent,
    record,
    request.prefer,
    Object.keys(request.overrides.fields ?? {}),
  );
  if (conflicts.length > 0)
    return { revision, conflicts, powers: [], grants: '', needsConsent: false, findings: [] };

  const findings = findingsFor(planRevisions(scope, [revision]), context);
  const errors = findings.filter(({ severity }) => severity === 'error');
  // What was wrong before is the user's own edit, and no reason to hold the update back.
  const known =
    errors.length > 0
      ? findingsFor([{ ...revision.agent, after: revision.agent.before }], context)
      : [];
  refuseErrors(
    errors.filter(({ message }) => !known.some((finding) => finding.message === message)),
    context.cwd,
  );

  const text = (value: string | undefined): string | undefined =>
    value === undefined ? undefined : normalized(value);
  const policy = revision.files.find(
    ({ path }) => record.hook && path.replaceAll('\\', '/').endsWith(record.hook.file),
  );
  const powers = powerChanges(
    powersOf(
      earlier,
      text(revision.agent.before),
      earlier.hook && localText(scope, earlier.hook.file),
    ),
    powersOf(record, text(revision.agent.after), policy?.after),
  );
  const grants = showGrants({ name, record }, newGrants(record, earlier));
  const needsConsent =
    grants !== '' || powers.some((change) => change.wider && !wasAskedFor(change, request));
  return { revision, conflicts, powers, grants, needsConsent, findings };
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
