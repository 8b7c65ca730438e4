import { join } from 'node:path';
import { Refusal } from '../errors.ts';
import { normalized, readText } from '../files/read.ts';
import type { Scope } from '../files/scope.ts';
import type { AgentRecord, Lock } from '../lock/lock.ts';
import { didYouMean } from '../terminal/suggest.ts';

/** A generated agent as its lock has it. */
export interface Installed {
  name: string;
  record: AgentRecord;
  scope: Scope;
}

/** The agents with these names, or all for none. */
export function installedAgents(scope: Scope, { agents }: Lock, names: string[] = []): Installed[] {
  const known = Object.keys(agents);
  return [...new Set(names.length > 0 ? names : known)].map((name) => {
    const record = agents[name];
    if (record) return { name, record, scope };
    const elsewhere =
      scope.kind === 'user' ? 'For a project agent, drop --user.' : 'For a user-scope agent, add --user.';
    const hint = didYouMean(name, known, `\`create-subagent status\` shows those that are. ${elsewhere}`);
    throw new Refusal(`"${name}" is not among the agents that were generated here.`, hint);
  });
}

/** A file of the scope in the form in which it is compared with what was generated. */
export function localText(scope: Scope, file: string): string | undefined {
  const text = readText(join(scope.folder, file));
  return text === undefined ? undefined : normalized(text);
}
