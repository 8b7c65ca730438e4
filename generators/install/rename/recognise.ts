import { join } from 'node:path';
import fs from 'fs-extra';
import { fieldsOf } from '../../agent/frontmatter.ts';
import { hooksIn } from '../../claude/hooks.ts';
import { loadAgent } from '../../claude/loader.ts';
import { AGENT_NAME, type AgentRecord } from '../../lock/lock.ts';
import { policyFile } from '../../wiring/files.ts';
import { agentEntry } from '../../wiring/hook-entries.ts';
import type { Target } from '../../wiring/target.ts';
import type { PresentAgent } from '../agent-files.ts';

interface Lost {
  name: string;
  record: AgentRecord;
  target: Target;
  /** Where its file was. */
  file: string;
}

/** The signs that a file is the lost agent under a new name, the surest first. */
const SIGNS: ((lost: Lost, candidate: PresentAgent) => boolean)[] = [
  (lost, candidate) => candidate.file === lost.file,
  hasItsHook,
  hasItsPrompt,
  hasItsPolicy,
];

/**
 * The file to which the user renamed an agent that no longer loads under its name. `unknown` are
 * the agents that the lock does not have. Where several fit as well, none is chosen.
 */
export function findRenamed(lost: Lost, unknown: PresentAgent[]): PresentAgent | undefined {
  // Files are named after a generated agent, so the lock takes only plain names for those.
  let candidates = unknown.filter(({ name = '' }) => lost.record.adopted || AGENT_NAME.test(name));
  let hasSign = false;
  for (const sign of SIGNS) {
    const fitting = candidates.filter((candidate) => sign(lost, candidate));
    if (fitting.length === 0) continue;
    candidates = fitting;
    hasSign = true;
  }
  return hasSign && candidates.length === 1 ? candidates[0] : undefined;
}

function hasItsHook({ name, target }: Lost, { text }: PresentAgent): boolean {
  const command = agentEntry(target.kind, name).hooks[0]?.command;
  return hooksIn(fieldsOf(text).hooks).some(({ handler }) => handler.command === command);
}

/** Most lines of the generated prompt are there. The lock has no prompt of an adopted agent. */
function hasItsPrompt({ record }: Lost, { text }: PresentAgent): boolean {
  const lines = loadAgent(record.text).body.match(/\S.*\S/g) ?? [];
  return lines.filter((line) => text.includes(line)).length > lines.length * 0.75;
}

function hasItsPolicy({ name, record, target }: Lost, candidate: PresentAgent): boolean {
  const exists = (agent = ''): boolean => fs.existsSync(join(target.folder, policyFile(agent)));
  const hasMoved =
    record.hook?.file === policyFile(name) && !exists(name) && exists(candidate.name);
  return hasMoved && record.adopted !== undefined;
}
