// A shell or an editing tool that nothing limits. That may be meant, so teams choose the level.

import { heldAmong, matchesEveryFile, openingEntries } from '../../agent/powers/powers.ts';
import { intendedField } from '../../claude/spelling.ts';
import { EDIT_TOOLS, hasSpecifier, SHELL_TOOLS, toolList, toolOf } from '../../claude/tools.ts';
import { behaviourOf } from '../../claude/versions.ts';
import { adoptHint } from '../adopt-hint.ts';
import { isGuarded, type LoadedAgent } from '../agent.ts';
import type { Locator } from '../position.ts';
import { about, defineRule, type Problem, quote } from '../rule.ts';

function atTools({ fields }: LoadedAgent): Locator {
  return { key: 'tools' in fields ? 'tools' : 'name' };
}

/** Whether a list has an entry such as `Write(notes/**)`, from which `adopt` takes the paths. */
function namesPaths({ fields }: LoadedAgent): boolean {
  const keys = Object.keys(fields).filter(
    (key) => key === 'tools' || intendedField(key) === 'tools',
  );
  const entries = keys.flatMap((key) => toolList(fields[key]));
  return entries.some((entry) => hasSpecifier(entry) && EDIT_TOOLS.includes(toolOf(entry)));
}

function brokenGuard(agent: LoadedAgent): Problem {
  const tools = heldAmong(agent.powers, [...SHELL_TOOLS, ...EDIT_TOOLS]);
  return {
    at: atTools(agent),
    message: `The agent holds ${tools.join(', ')}, and its guard is broken.`,
    hint: 'The other findings for this agent say how to repair its guard.',
  };
}

export const unguardedShell = defineRule({
  id: 'unguarded-shell',
  severity: 'note',
  summary: 'The agent can run any command',
  onlyInAudit: true,
  *check(agent) {
    const shells = heldAmong(agent.powers, SHELL_TOOLS);
    if (shells.length === 0) return;
    const coversMonitor =
      behaviourOf(agent.version).bashMatcherCoversMonitor && isGuarded(agent, 'Bash');
    const open = shells.filter(
      (tool) => !isGuarded(agent, tool) && !(tool === 'Monitor' && coversMonitor),
    );
    const [entry] = openingEntries(agent.protection.policy);
    const at = atTools(agent);
    if (agent.protection.label === 'broken') {
      yield brokenGuard(agent);
    } else if (open.length > 0) {
      const message = `No guard limits what the agent runs through ${open.join(', ')}.`;
      yield { at, message, hint: adoptHint(agent) };
    } else if (entry) {
      const message = `With ${quote(entry)} allowed, its guard does not limit what the agent runs.`;
      yield { at, message, hint: 'Allow narrower commands.' };
    }
  },
});

export const unguardedEdit = defineRule({
  id: 'unguarded-edit',
  severity: 'note',
  summary: 'The agent can edit any file',
  onlyInAudit: true,
  *check(agent) {
    const editors = heldAmong(agent.powers, EDIT_TOOLS);
    if (editors.length === 0) return;
    const open = editors.filter((tool) => !isGuarded(agent, tool));
    const { policy } = agent.protection;
    // Editing the whole project is what the `work` preset is for.
    const glob = policy?.shell === 'work' ? undefined : policy?.edit.find(matchesEveryFile);
    const at = atTools(agent);
    if (agent.protection.label === 'broken') {
      yield brokenGuard(agent);
    } else if (open.length > 0) {
      const message = `No guard limits which files the agent changes through ${open.join(', ')}.`;
      yield { at, message, hint: adoptHint(agent, namesPaths(agent) ? 'any' : 'paths') };
    } else if (glob) {
      const message = `With ${quote(glob)} allowed, the agent may edit the whole project.`;
      yield { at, message, hint: 'Allow narrower paths.' };
    }
  },
});

export const guardAllowsAnything = defineRule({
  id: 'guard-allows-anything',
  severity: 'warning',
  summary: 'An allowed command can run any program',
  onlyInAudit: true,
  *check({ protection }) {
    for (const entry of openingEntries(protection.policy)) {
      yield {
        at: { key: 'hooks' },
        ...about(
          entry,
          (entries) =>
            `The guard allows ${entries}, which can run any program, so the guard limits nothing.`,
        ),
        hint: 'In its policy, name the script or sub-command too, as in "git log *".',
      };
    }
  },
});
