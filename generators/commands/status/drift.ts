import { comparePowers } from '../../agent/powers/compare.ts';
import { describeRemarks } from '../../agent/powers/describe.ts';
import { findWaysOut, type Powers } from '../../agent/powers/powers.ts';
import { isSameContent } from '../../agent/sameness.ts';
import { hasHookEntry, ownEntry } from '../../catalog/render/hook-entry.ts';
import type { AgentSummary } from '../../check/inspect.ts';
import type { Fault } from '../../check/verdict/fault.ts';
import type { Protection } from '../../check/verdict/verdict.ts';
import { loadAgent } from '../../claude/loader.ts';
import { redactedAgent } from '../../install/adopt/redact.ts';
import { isRecorded } from '../../install/agent-change.ts';
import type { Installed } from '../../install/installed.ts';
import { readAgentFile, readOwnFile } from '../../install/own-files.ts';
import { recordedPowers } from '../../install/powers.ts';
import { runnablePart, skillFolder } from '../../install/skills.ts';
import { displayPath } from '../../shared/paths.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import { listed } from '../../shared/terminal/text.ts';
import { hookKindOf } from '../../wiring/hook-kinds.ts';

/** Gravest first. `unknown`: the source could not be reached. A `note` changes no state. */
export const STATES = [
  'missing',
  'weakened',
  'behind',
  'stale',
  'edited',
  'unknown',
  'note',
] as const;

export interface Drift {
  state: (typeof STATES)[number];
  reason: string;
  /** The state's name says it all, so the table needs no line for it. */
  isObvious?: true;
}

const missing = (reason: string): Drift => ({ state: 'missing', reason });
const weakened = (reason: string): Drift => ({ state: 'weakened', reason });

/** How an agent on disk differs from what was generated, and what that does to its protection. */
export function localDrift(agent: Installed, summary: AgentSummary | undefined): Drift[] {
  const { record, target } = agent;
  // As saved, since line endings can decide how Claude Code reads faulty YAML.
  const text = readAgentFile(agent);
  if (text === undefined) return [missing('its file is gone')];
  const policyText = record.hook && readOwnFile(agent, record.hook.file);
  const isUntouched =
    text === record.text && policyText === record.files?.[record.hook?.file ?? ''];
  const drift = isUntouched ? [] : powerDrift(agent, text, policyText);
  if (drift[0]?.state === 'missing') return drift;
  for (const file of agent.namesakes) {
    const shown = displayPath(file, target.folder);
    drift.push(weakened(`${shown} has the same name, and may load in its place`));
  }
  drift.push(...fileDrift(agent), ...protectionDrift(summary?.protection));
  if (summary) drift.push(...surroundingsDrift(summary.powers));
  // An adopted agent's file is its user's, and only its powers are watched.
  if (!record.adopted && !isSameContent(agent.file, text, record.text)) {
    drift.push({ state: 'edited', reason: 'its file is edited', isObvious: true });
  }
  if (agent.former) {
    const reason = `it was renamed from ${agent.former.name} by hand, which ${inlineCommand('update')} records`;
    drift.push({ state: 'edited', reason });
  }
  return drift;
}

function powerDrift({ name, record }: Installed, text: string, policyText?: string): Drift[] {
  const loaded = loadAgent(text);
  if (!loaded.loads) return [missing(`its file does not load: ${loaded.reason}`)];
  if (loaded.name !== name) return [missing(`its file loads as "${loaded.name}"`)];
  const comparable = record.adopted ? redactedAgent(loaded.fields) : text;
  const powers = recordedPowers(record, { text: comparable, policyText });
  const changes = comparePowers(recordedPowers(record), powers);
  const drift = changes.filter(({ wider }) => wider).map((change) => weakened(change.text));
  const entry = ownEntry(record);
  if (entry && !hasHookEntry(loaded.fields.hooks, entry)) {
    drift.push(weakened('the hook in its frontmatter is removed or altered'));
  }
  return drift;
}

/** What the agent's list of tools and its policy do not tell. */
function surroundingsDrift(powers: Powers): Drift[] {
  const state = powers.refused ? 'missing' : 'note';
  const drift: Drift[] = describeRemarks(powers).map((reason) => ({ state, reason }));
  const waysOut = powers.guard.policy ? findWaysOut(powers) : [];
  if (waysOut.length > 0) {
    drift.push({
      state: 'note',
      reason: `no guard checks what it starts through ${listed(waysOut)}`,
    });
  }
  return drift;
}

function fileDrift(agent: Installed): Drift[] {
  const { files = {}, hook } = agent.record;
  const drift: Drift[] = [];
  for (const [file, generated] of Object.entries(files)) {
    const text = readOwnFile(agent, file);
    if (text === undefined) {
      drift.push(weakened(`${file} is gone`));
      continue;
    }
    const isSkill = skillFolder(file) !== undefined;
    if (isSameContent(file, text, generated) || (isSkill && isRecorded(agent.lock, file, text)))
      continue;
    // A policy, a stub and a skill's text are the user's to edit. What a template runs is not.
    const isUsers = isSkill
      ? runnablePart(file, text) === runnablePart(file, generated)
      : file === hook?.file && hookKindOf(hook).installs !== 'script';
    drift.push(
      isUsers ? { state: 'edited', reason: `${file} is edited` } : weakened(`${file} is altered`),
    );
  }
  return drift;
}

function protectionDrift(protection: Protection | undefined): Drift[] {
  if (!protection) return [];
  // Only our guard must hold in every launch. Of other hooks, only the errors count.
  const faults = protection.faults.filter(
    ({ severity }) => protection.wiring || severity === 'error',
  );
  const drift = faults.map((fault) => ({ state: faultState(fault), reason: describeFault(fault) }));
  const isExplained = drift.some(({ state }) => state === 'weakened');
  if (protection.label === 'broken' && !isExplained) {
    drift.push(weakened('a hook of its own can never fire; `check` says why'));
  }
  return drift;
}

function faultState({ code, severity }: Fault): Drift['state'] {
  if (code === 'guard-outdated') return 'behind';
  // The policy lags behind the agent's `memory`, and so allows too little.
  if (code === 'guard-policy' && severity === 'warning') return 'note';
  return severity === 'note' ? 'note' : 'weakened';
}

function describeFault({ message, hint }: Fault): string {
  return `${message} ${hint}`;
}
