// These rules present the faults that verdict/ finds. They find none themselves.
import { hooksSwitch } from '../../claude/settings.ts';
import { displayPath } from '../../shared/paths.ts';
import { cached } from '../../shared/values.ts';
import type { LoadedAgent } from '../agent.ts';
import { defineRule, type Problem, quote, type Severity } from '../rule.ts';
import type { Fault, FaultCode } from '../verdict/fault.ts';
import { scriptFaults } from '../verdict/scripts.ts';

const FAULT_RULES: Record<Exclude<FaultCode, 'hooks-disabled'>, [Severity, string]> = {
  'guard-altered': ['error', "The guard's program or one of its entries was changed"],
  'guard-outdated': ['warning', 'The guard is from an earlier release'],
  'guard-policy': ['error', "The guard's policy file is missing or invalid"],
  'hook-needs-trust': ['warning', 'A guard is skipped in a folder that is not trusted'],
  'hook-not-executable': ['error', "A hook's script lacks the executable bit"],
  'hook-script-missing': ['error', "A hook's script does not exist"],
  'hook-unset-variable': ['error', 'A hook reads the call from a variable that is never set'],
  'local-entry-missing': ['note', "This checkout lacks the guard's entries in settings.local.json"],
  'no-start-check': ['note', 'A guarded agent starts even where its hooks do not run'],
  'start-check': ['error', 'The start check cannot pass, or is turned off'],
};

/** Listing them reads scripts from disk, and each of these rules asks. */
const faultsByAgent = new WeakMap<LoadedAgent, Fault[]>();

export const faultRules = Object.entries(FAULT_RULES).map(([id, [severity, summary]]) =>
  defineRule({
    id: id as FaultCode,
    severity,
    summary,
    mendedInSettings: true,
    check(agent) {
      if (agent.hooks.length === 0 && agent.protection.faults.length === 0) return [];
      return cached(faultsByAgent, agent, () => listFaults(agent))
        .filter(({ code }) => code === id)
        .map(asProblem);
    },
  }),
);

/** Hooks that guard nothing are no part of the verdict, but their scripts fail in the same ways. */
function listFaults(agent: LoadedAgent): Fault[] {
  const others = agent.hooks.filter(({ event }) => event !== 'PreToolUse');
  return agent.protection.faults.concat(others.flatMap((hook) => scriptFaults(agent, hook)));
}

function asProblem({ severity, message, hint, word, file, fixable }: Fault): Problem {
  if (file) return { severity, message, hint, fixable, elsewhere: { file } };
  return { severity, message, hint, fixable, at: { key: 'hooks', text: word } };
}

export const hooksDisabled = defineRule({
  id: 'hooks-disabled',
  severity: 'error',
  summary: 'Settings turn all hooks off, or change what they run',
  *check({ protection, hooks, settings, agentFolder, name, cwd }) {
    yield* protection.faults.filter(({ code }) => code === 'hooks-disabled').map(asProblem);
    if (protection.hooks.length > 0 || hooks.length === 0 || agentFolder.scope === 'folder') return;
    const cause = hooksSwitch(settings.files);
    if (!cause) return;
    // With no guard at stake, the user's own settings are no fault of the project.
    const isUsers = cause.file.layer === 'user' && agentFolder.scope !== 'user';
    yield {
      severity: 'warning',
      elsewhere: isUsers ? cause.file : undefined,
      at: isUsers ? { text: cause.key } : { key: 'hooks' },
      message: `"${cause.key}" is set in ${displayPath(cause.file.file, cwd)}, so the hooks of ${quote(name)} never fire.`,
      hint: 'Remove that setting.',
    };
  },
});
