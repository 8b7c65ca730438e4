import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type AgentReport, inspect } from '../lint/inspect.ts';
import type { AgentRecord, Lock } from '../lock/lock.ts';
import type { Context } from '../shared/command.ts';
import { UserError } from '../shared/errors.ts';
import { normalized, readText } from '../shared/read.ts';
import { didYouMean } from '../shared/terminal/suggest.ts';
import type { Target } from '../wiring/target.ts';
import { agentFile } from '../wiring/target.ts';

/** A generated agent as its lock has it. */
export interface Installed {
  name: string;
  record: AgentRecord;
  target: Target;
  /** Where its file is now. Claude Code knows an agent by its name, so the user may have moved it. */
  file: string;
  /** The other files of the scope that have its name. */
  namesakes: string[];
  /** The other agents of the scope whose hooks need its policy or script. */
  borrowers: string[];
}

/** The agents with these names, or all for none. */
export function installedAgents(
  target: Target,
  { agents }: Lock,
  context: Context,
  names: string[] = [],
): Installed[] {
  const known = Object.keys(agents);
  const present = agentsIn(target, context);
  return [...new Set(names.length > 0 ? names : known)].map((name) => {
    const record = agents[name];
    if (!record) {
      const elsewhere =
        target.kind === 'user'
          ? 'For a project agent, drop --user.'
          : 'For user scope, add --user.';
      const hint = didYouMean(
        name,
        known,
        `\`create-subagent status\` shows those that are. ${elsewhere}`,
      );
      throw new UserError(`"${name}" is not among the agents that were generated here.`, hint);
    }
    const named = present.filter((agent) => agent.name === name).map((agent) => agent.file);
    const written = agentFile(target, name);
    const file = existsSync(written) ? written : (named[0] ?? written);
    const borrows = (agent: AgentReport): boolean =>
      agent.file !== file &&
      record.hook !== undefined &&
      JSON.stringify(agent.fields.hooks ?? '').includes(record.hook.file);
    const borrowers = present.filter(borrows).map((agent) => agent.file);
    return {
      name,
      record,
      target,
      file,
      namesakes: named.filter((other) => other !== file),
      borrowers,
    };
  });
}

function agentsIn({ folder }: Target, { cwd, env }: Context): AgentReport[] {
  const agents = join(folder, 'agents');
  return existsSync(agents) ? inspect({ cwd, env, paths: [agents] }).agents : [];
}

/** A file in the form in which it is compared with what was generated. A relative path starts from the target's folder. */
export function localText(target: Target, file: string): string | undefined {
  const text = readText(resolve(target.folder, file));
  return text === undefined ? undefined : normalized(text);
}
