import { matches } from '../../claude/hooks.ts';
import type { Plan } from '../../shared/plan/plan.ts';
import { groupBy } from '../../shared/values.ts';

export type ReferenceKind =
  /** `agent:` in a skill or a command. */
  | 'skill'
  /** `subagent_type` in a skill, a command, an agent's prompt or CLAUDE.md. */
  | 'delegation'
  /** The `agent` setting. */
  | 'setting'
  /** `Agent(name)` in a list of tools. */
  | 'tool'
  /** `Agent(name)` in a permission rule. */
  | 'permission'
  /** The matcher of a SubagentStart or SubagentStop hook. */
  | 'matcher'
  /** An agent's `observer:`. */
  | 'observer';

/** A place where a file names an agent. */
export interface Reference {
  kind: ReferenceKind;
  /** As it is written. */
  name: string;
  file: string;
  /** The whole file. The name starts at `offset` in it. */
  text: string;
  offset: number;
  /** The matcher that holds the name, if Claude Code takes it as a regular expression. */
  pattern?: string;
}

export function lineNumber({ text, offset }: Reference): number {
  return text.slice(0, offset).split('\n').length;
}

/** The Agent tool compares names in this form. */
export function looseName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

/** Whether Claude Code takes the reference to mean this agent. Each kind has its own comparison. */
export function pointsAt({ kind, name, pattern }: Reference, agent: string): boolean {
  if (pattern) return matches(pattern, agent) && (name === pattern || agent.includes(name));
  if (kind === 'delegation') return looseName(name) === looseName(agent);
  return name === agent || (kind === 'setting' && agent.endsWith(`:${name}`));
}

/** Whether it holds the agent's name in full, unlike a matcher such as `review.*`. */
function spellsOut(reference: Reference, agent: string): boolean {
  return pointsAt(reference, agent) && looseName(reference.name) === looseName(agent);
}

/** The plan that writes `to` wherever one of the references spells out `from`. */
export function planRenaming(references: Reference[], from: string, to: string): Plan {
  const toChange = references.filter((reference) => spellsOut(reference, from));
  return [...groupBy(toChange, ({ file }) => file)].map(([path, inFile]) => {
    const before = inFile[0].text;
    let after = before;
    // From the end, so that the earlier offsets stay right.
    for (const { offset, name } of inFile.toSorted((left, right) => right.offset - left.offset)) {
      after = after.slice(0, offset) + to + after.slice(offset + name.length);
    }
    return { path, before, after };
  });
}
