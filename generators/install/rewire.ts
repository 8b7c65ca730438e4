// A target has one wiring at a time, so any write moves all that an earlier release wired. Only the
// wiring changes: prompts and other fields stay as they are, and no agent gains a power.

import { join } from 'node:path';
import { fieldsOf } from '../agent/frontmatter.ts';
import { policyIn } from '../catalog/render/policy.ts';
import { hooksIn } from '../claude/hooks.ts';
import { loadAgent } from '../claude/loader.ts';
import { policyText } from '../guard/index.ts';
import type { AgentRecord, Lock } from '../lock/lock.ts';
import { Disk } from '../shared/disk.ts';
import { UserError } from '../shared/errors.ts';
import { type Plan, planWrite } from '../shared/plan/plan.ts';
import { readText } from '../shared/read.ts';
import { pointerFile, policyFile } from '../wiring/files.ts';
import { type Format1Hook, withUnjudgedEdits } from '../wiring/format-1.ts';
import { pointerText } from '../wiring/hook-program.ts';
import { identifyCommand, mayHoldOldCommand, oldFormat } from '../wiring/identify.ts';
import type { SharedPart } from '../wiring/shared-files.ts';
import { hasStartCheck } from '../wiring/start-check.ts';
import type { Target } from '../wiring/target.ts';
import { withGuard } from './adopt/frontmatter.ts';
import { listAgentFolders, readAgentFiles } from './agent-files.ts';

interface Rewiring {
  /** The lock's records, all with the current wiring. */
  records: Lock['agents'];
  /** Each takes the place of a planned change to the same file. */
  agents: Plan;
  /** Policies and pointers. */
  files: Plan;
  /** The shared parts that those agents need. */
  parts: SharedPart[];
}

interface Rewired {
  text: string;
  /** By path from the target's folder. */
  files: Record<string, string>;
}

/** `records` and `planned` are what the command itself leaves in the lock and in agents' files. */
export function planRewiring(target: Target, records: Lock['agents'], planned: Plan): Rewiring {
  const disk = new Disk(planned);
  const agents: Plan = [];
  const files: Plan = [];
  const parts = new Set<SharedPart>();
  for (const { file, text } of readAgentFiles(disk, listAgentFolders(target, records))) {
    const rewired = rewire(text, target, file, (name) => disk.text(join(target.folder, name)));
    if (!rewired) continue;
    agents.push({ path: file, before: readText(file), after: rewired.text });
    for (const [name, after] of Object.entries(rewired.files)) {
      files.push(planWrite(join(target.folder, name), after));
    }
    parts.add('guard');
    if (hasStartCheck(fieldsOf(rewired.text).skills, target.kind)) parts.add('startCheck');
  }

  // No prototype, since an adopted agent may be called "__proto__".
  const moved: Lock['agents'] = Object.create(null);
  for (const [name, record] of Object.entries(records)) moved[name] = rewireRecord(record, target);
  return { records: moved, agents, files, parts: [...parts] };
}

/** The record changes as the files do, so that the next update finds no edit in that. */
function rewireRecord(record: AgentRecord, target: Target): AgentRecord {
  const rewired = rewire(record.text, target, record.template, (name) => record.files?.[name]);
  if (!rewired) return record;
  return { ...record, text: rewired.text, files: { ...record.files, ...rewired.files } };
}

/** Undefined unless the agent has an old hook. `read` takes a path from the target's folder. */
function rewire(
  text: string,
  target: Target,
  place: string,
  read: (file: string) => string | undefined,
): Rewired | undefined {
  if (!mayHoldOldCommand(text)) return undefined;
  const agent = loadAgent(text);
  if (!agent.loads) return undefined;
  const { name, fields } = agent;
  const hooks = hooksIn(fields.hooks);
  const old = hooks.find(({ handler }) => oldFormat(identifyCommand(handler.command)));
  if (!old) return undefined;

  const own = identifyCommand(old.handler.command);
  const format1 = own?.form === 'format-1' ? own : undefined;
  // Format 1 had no start check to turn down.
  const startCheck = format1 !== undefined || hasStartCheck(fields.skills, target.kind);
  const files = format1 ? filesForFormat1(format1, old.matcher, agent, read) : {};
  try {
    return { text: withGuard(text, name, target.kind, startCheck), files };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const message = `${place} has the hook of an earlier release, which must be replaced first.`;
    throw new UserError(`Nothing was written. ${message} ${error.message}`, error.hint);
  }
}

/** That command named its policy or script itself. The guard now finds them by the agent's name. */
function filesForFormat1(
  { anchorFile, interpreter, script }: Format1Hook,
  matcher: string,
  { name, fields }: { name: string; fields: Record<string, unknown> },
  read: (file: string) => string | undefined,
): Record<string, string> {
  if (anchorFile === script) return { [pointerFile(name)]: pointerText(interpreter, script) };
  const policy = policyIn(read(anchorFile));
  if (!policy) return {};
  return { [policyFile(name)]: policyText(withUnjudgedEdits(policy, fields, matcher)) };
}
