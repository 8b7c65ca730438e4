import { join } from 'node:path';
import { isValid } from '../../claude/fields.ts';
import { type Policy, parsePolicy } from '../../guard/index.ts';
import { displayPath } from '../../shared/paths.ts';
import { inlineCommand } from '../../shared/terminal/package-manager.ts';
import { policyFile } from '../../wiring/files.ts';
import { withUnjudgedEdits } from '../../wiring/format-1.ts';
import { bareName } from '../../wiring/target.ts';
import type { AgentFacts } from './agent.ts';
import type { Fault } from './fault.ts';
import type { AgentWiring } from './wiring.ts';

export const RESTORE = `Restore it from git, or run ${inlineCommand('update')}.`;

/** Reads the policy or finds the script that judges an agent's calls. */
export function readHookProgram(
  agent: AgentFacts,
  { target, program, format, entries }: AgentWiring,
): { policy?: Policy; faults: Fault[] } {
  const { disk, cwd } = agent;
  if (program?.kind === 'script') {
    const script = join(target.folder, program.script);
    if (disk.text(script)) return { faults: [] };
    const message = `The hook script ${displayPath(script, cwd)} does not exist or is empty, so the guard refuses every call.`;
    return { faults: [{ code: 'hook-script-missing', severity: 'error', message, hint: RESTORE }] };
  }

  const file = join(target.folder, program?.file ?? policyFile(bareName(agent.name)));
  const shown = displayPath(file, cwd);
  const text = disk.text(file);
  const { policy, problem = 'the file does not exist' } =
    text === undefined ? {} : parsePolicy(text);
  if (policy && format === 1) {
    return {
      policy: withUnjudgedEdits(policy, agent.fields, entries[0]?.matcher ?? ''),
      faults: [],
    };
  }
  if (policy) return { policy, faults: memoryFaults(agent, policy, shown) };
  const message = `The guard cannot use its policy ${shown}, because ${problem}. It refuses every call.`;
  const hint =
    text === undefined
      ? 'Restore it from git. For a copied or renamed agent, copy its policy to that name too.'
      : 'Mend the file or restore it from git.';
  return { faults: [{ code: 'guard-policy', severity: 'error', message, hint }] };
}

function memoryFaults({ fields, powers }: AgentFacts, policy: Policy, shown: string): Fault[] {
  const { memory } = fields;
  const keepsNotes = isValid('memory', memory) && powers.tools.includes('Write');
  if (!keepsNotes || policy.memory === memory) return [];
  const message = `The agent has "memory: ${memory}", but ${shown} does not let it write there.`;
  const hint = `Record it with ${inlineCommand(`update <name> --field memory=${memory}`)}.`;
  return [{ code: 'guard-policy', severity: 'warning', message, hint }];
}
