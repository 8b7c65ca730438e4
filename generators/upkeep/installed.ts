import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type AgentReport, inspect } from '../check/inspect.ts';
import type { Context } from '../cli/command.ts';
import { Refusal } from '../errors.ts';
import { normalized, readText } from '../files/read.ts';
import type { Scope } from '../files/scope.ts';
import type { AgentRecord, Lock } from '../lock/lock.ts';
import { agentFile } from '../lock/revision.ts';
import { didYouMean } from '../terminal/suggest.ts';

/** A generated agent as its lock has it. */
export interface Installed {
  name: string;
  record: AgentRecord;
  scope: Scope;
  /** Where its file is now. Claude Code knows an agent by its name, so the user may have moved it. */
  file: string;
  /** The other files of the scope that have its name. */
  namesakes: string[];
  /** The other agents of the scope whose hooks need its policy or script. */
  borrowers: string[];
}

/** The agents with these names, or all for none. */
export function installedAgents(
  scope: Scope,
  { agents }: Lock,
  context: Context,
  names: string[] = [],
): Installed[] {
  const known = Object.keys(agents);
  const present = agentsIn(scope, context);
  return [...new Set(names.length > 0 ? names : known)].map((name) => {
    const record = agents[name];
    if (!record) {
      const elsewhere =
        scope.kind === 'user' ? 'For a project agent, drop --user.' : 'For user scope, add --user.';
      const hint = didYouMean(
        name,
        known,
        `\`create-subagent status\` shows those that are. ${elsewhere}`,
      );
      throw new Refusal(`"${name}" is not among the agents that were generated here.`, hint);
    }
    const named = present.filter((agent) => agent.name === name).map((agent) => agent.file);
    const written = agentFile(scope, name);
    const file = existsSync(written) ? written : (named[0] ?? written);
    const borrows = (agent: AgentReport): boolean =>
      agent.file !== file &&
      record.hook !== undefined &&
      JSON.stringify(agent.fields.hooks ?? '').includes(record.hook.file);
    const borrowers = present.filter(borrows).map((agent) => agent.file);
    return {
      name,
      record,
      scope,
      file,
      namesakes: named.filter((other) => other !== file),
      borrowers,
    };
  });
}

function agentsIn({ folder }: Scope, { cwd, env }: Context): AgentReport[] {
  const agents = join(folder, 'agents');
  return existsSync(agents) ? inspect({ cwd, env, paths: [agents] }).agents : [];
}

/** A file in the form in which it is compared with what was generated. A relative path starts from the scope's folder. */
export function localText(scope: Scope, file: string): string | undefined {
  const text = readText(resolve(scope.folder, file));
  return text === undefined ? undefined : normalized(text);
}
