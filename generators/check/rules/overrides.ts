// Settings and variables that keep an agent from what its file asks for.

import {
  describeOverride,
  describeRule,
  describeStoppedWork,
} from '../../agent/powers/describe-settings.ts';
import type { Override } from '../../agent/powers/overrides.ts';
import { findStoppedWork } from '../../agent/powers/permissions.ts';
import { splitFrontmatter } from '../../claude/frontmatter.ts';
import { findCommandRule } from '../../claude/permissions.ts';
import type { SettingsFile } from '../../claude/settings.ts';
import type { LoadedAgent } from '../agent.ts';
import { orderedCommands } from '../prose.ts';
import { defineRule, type Problem, quote } from '../rule.ts';

function contradicting({ powers }: LoadedAgent, ...subjects: Override['subject'][]): Override[] {
  return powers.overrides.filter((each) => each.contradictsFile && subjects.includes(each.subject));
}

/** One user's settings and environment are no fault of the project, so they do not fail its check. */
function placed(agent: LoadedAgent, file: SettingsFile | undefined, problem: Problem): Problem {
  const isPersonal = !file || (file.layer === 'user' && agent.agentFolder.scope !== 'user');
  return isPersonal ? { ...problem, severity: 'note' } : problem;
}

export const settingsRemoveTool = defineRule({
  id: 'settings-remove-tool',
  severity: 'warning',
  summary: 'Settings take away a tool that the agent lists',
  onlyInAudit: true,
  *check(agent) {
    // A rule against Agent keeps every subagent from starting, which agent-denied reports.
    const overrides = contradicting(agent, 'tools').filter(
      ({ values, cause }) =>
        agent.powers.isMainThread || cause.name !== 'permissions.deny' || !values.includes('Agent'),
    );
    const [first] = overrides;
    if (!first) return;
    const { refused } = agent.powers;
    const outcome = refused ? ' With no tool left, Claude Code refuses to launch it.' : '';
    const shared = overrides.find(({ cause }) => cause.file && cause.file.layer !== 'user');
    yield placed(agent, (shared ?? first).cause.file, {
      severity: refused ? 'error' : 'warning',
      at: { key: 'tools', text: first.values[0] },
      message: `The agent ${overrides.map(describeOverride).join(', and ')}.${outcome}`,
      hint: 'Narrow or remove that setting, or list only tools that the agent can get.',
    });
  },
});

export const memoryTurnedOff = defineRule({
  id: 'memory-turned-off',
  severity: 'warning',
  summary: 'Settings turn the memory of the agent off',
  onlyInAudit: true,
  *check(agent) {
    for (const override of contradicting(agent, 'memory')) {
      yield placed(agent, override.cause.file, {
        at: { key: 'memory' },
        message: `The agent ${describeOverride(override)}, so it never sees its notes.`,
        hint: 'Remove that setting, or "memory".',
      });
    }
  },
});

export const modelOverridden = defineRule({
  id: 'model-overridden',
  severity: 'warning',
  summary: 'Settings force another model or effort on the agent',
  onlyInAudit: true,
  *check(agent) {
    for (const override of contradicting(agent, 'model', 'effort')) {
      const key = override.subject;
      yield placed(agent, override.cause.file, {
        at: { key },
        message: `Its file asks for ${quote(agent.fields[key])}, but the agent ${describeOverride(override)}.`,
        hint: `Remove that setting, or "${key}".`,
      });
    }
  },
});

const RULE_HINT = 'Narrow or remove that rule. No allow rule and no hook can overrule it.';

export const permissionStopsWork = defineRule({
  id: 'permission-stops-work',
  severity: 'warning',
  summary: 'A permission rule stops what the agent is meant to run or edit',
  onlyInAudit: true,
  *check(agent) {
    const stopped = findStoppedWork(agent.powers);
    const globs = stopped.filter(({ list }) => list === 'edit').flatMap(({ entries }) => entries);
    const canEditElsewhere = globs.length < (agent.powers.guard.policy?.edit.length ?? 0);
    for (const work of stopped) {
      const isMild = work.rule.list === 'ask' || (work.list === 'edit' && canEditElsewhere);
      yield placed(agent, work.rule.file, {
        severity: isMild ? 'note' : 'warning',
        at: { key: 'tools' },
        message: `Although its guard allows it, the agent ${describeStoppedWork(work)}.`,
        hint: RULE_HINT,
      });
    }
    yield* deniedOrders(agent, new Set(stopped.map(({ rule }) => rule)));
  },
});

/** The commands that the prompt orders and a rule denies: one for each rule not yet reported. */
function* deniedOrders(agent: LoadedAgent, reported: Set<unknown>): Iterable<Problem> {
  const { powers, bytes, file } = agent;
  const rules = powers.session?.rules.filter(({ list }) => list === 'deny') ?? [];
  if (rules.length === 0 || !powers.tools.includes('Bash')) return;
  const text = bytes.toString();
  for (const [command, offset] of orderedCommands(text, splitFrontmatter(text)?.end ?? 0)) {
    const rule = findCommandRule(rules, command);
    if (!rule || reported.has(rule)) continue;
    reported.add(rule);
    yield placed(agent, rule.file, {
      elsewhere: { file, text },
      at: { offset },
      message: `The prompt tells the agent to run ${quote(command)}, which ${describeRule(rule)} denies.`,
      hint: RULE_HINT,
    });
  }
}
