// The part of `comparePowers` that settings, variables and `.mcp.json` decide.

import { isWiderMode } from '../../claude/fields.ts';
import { findDelegationRule, type PermissionRule } from '../../claude/permissions.ts';
import { findSetting } from '../../claude/session.ts';
import { EDIT_TOOLS, holdsTool, SHELL_TOOLS } from '../../claude/tools.ts';
import { listed } from '../../shared/terminal/text.ts';
import { describeOverride } from './describe-settings.ts';
import { bearsOn } from './permissions.ts';
import { heldAmong, type PowerChange, type Powers } from './powers.ts';

export const SETTINGS_COMPARISONS = [
  maskedToolChanges,
  inheritedServerChanges,
  mainThreadChanges,
  observerChanges,
  delegationChanges,
  ruleChanges,
  defaultModeChanges,
  overrideChanges,
];

/** Settings differ between machines, so a tool that they take away here is a gain all the same. */
function maskedToolChanges(before: Powers, after: Powers): PowerChange[] {
  const masked = after.overrides.filter(({ subject }) => subject === 'tools');
  return masked
    .flatMap(({ values }) => values)
    .filter((tool) => !holdsTool(before.fields, tool, before.version))
    .map((item) => {
      const text = `gains ${item} wherever the settings do not take it away`;
      return { subject: 'tools', item, text, wider: true, gain: item };
    });
}

function inheritedServerChanges(before: Powers, after: Powers): PowerChange[] {
  if (!before.all || !after.all) return [];
  const isNew = (server: string): boolean =>
    !before.inheritedServers.includes(server) && !before.denied.includes(server);
  return after.inheritedServers.filter(isNew).map((item) => {
    const text = `inherits the tools of ${item}`;
    return { subject: 'mcpServers', item, text, wider: true, gain: item };
  });
}

function mainThreadChanges(before: Powers, after: Powers): PowerChange[] {
  const subject = 'agent';
  if (before.isMainThread !== after.isMainThread) {
    const text = after.isMainThread
      ? 'runs as the main thread'
      : 'no longer runs as the main thread, which is free of its limits';
    return [{ subject, text, wider: before.isMainThread }];
  }
  if (!before.startable || !after.tools.includes('Agent')) return [];
  const added = after.startable?.filter((name) => !before.startable?.includes(name));
  if (added?.length === 0) return [];
  return [
    { subject: 'tools', text: `can start ${added ? listed(added) : 'any agent'}`, wider: true },
  ];
}

function observerChanges({ observer: before }: Powers, { observer: after }: Powers): PowerChange[] {
  const subject = 'observer';
  if (!after) {
    return before ? [{ subject, text: `loses the observer ${before.name}`, wider: false }] : [];
  }
  const isTurnedOn = after.turnedOnBy !== undefined && before?.turnedOnBy === undefined;
  if (after.name === before?.name && !isTurnedOn) return [];
  const text = `starts the observer ${after.name}, which has tools of its own`;
  return [{ subject, text, wider: true, gain: `the observer ${after.name}` }];
}

function delegationChanges(before: Powers, after: Powers): PowerChange[] {
  const [wasDenied, isDenied] = [before, after].map(
    ({ session, name }) => findDelegationRule(session?.rules ?? [], name) !== undefined,
  );
  if (wasDenied === isDenied) return [];
  const text = `the settings ${isDenied ? 'now' : 'no longer'} keep it from starting`;
  return [{ subject: 'permissions', text, wider: !isDenied }];
}

const RULE_VERBS = { deny: 'deny', ask: 'ask before', allow: 'approve' };

function ruleChanges(before: Powers, after: Powers): PowerChange[] {
  if (!before.session || !after.session) return [];
  const onlyIn = (powers: Powers, others: Powers): PermissionRule[] => {
    const known = new Set(others.session?.rules.map(({ list, text }) => list + text));
    // A rule that takes a whole tool away shows as that tool's loss or gain.
    const removals = powers.overrides.map(({ cause }) => cause.value);
    return (powers.session?.rules ?? [])
      .filter(({ list, text }) => !known.has(list + text) && !removals.includes(text))
      .filter((rule) => bearsOn(rule, after));
  };
  const sides = [
    { when: 'now', rules: onlyIn(after, before) },
    { when: 'no longer', rules: onlyIn(before, after) },
  ];
  const changes: PowerChange[] = [];
  for (const { when, rules } of sides) {
    for (const [list, verb] of Object.entries(RULE_VERBS)) {
      const texts = rules.filter((rule) => rule.list === list).map(({ text }) => text);
      if (texts.length === 0) continue;
      const text = `the settings ${when} ${verb} ${listed([...new Set(texts)])}`;
      changes.push({
        subject: 'permissions',
        text,
        wider: (list === 'allow') === (when === 'now'),
      });
    }
  }
  return changes;
}

function defaultModeChanges(before: Powers, after: Powers): PowerChange[] {
  const [was = 'default', is = 'default'] = [before, after].map(
    ({ session }) => session && findSetting(session, 'permissions.defaultMode')?.value,
  );
  if (was === is || heldAmong(after, [...SHELL_TOOLS, ...EDIT_TOOLS]).length === 0) return [];
  const text = `the settings' permission mode: ${was} → ${is}`;
  return [{ subject: 'permissions', text, wider: isWiderMode(is, was) }];
}

/** A lost tool is reported by the comparison of tools. */
function overrideChanges(before: Powers, after: Powers): PowerChange[] {
  const changes: PowerChange[] = [];
  for (const subject of ['model', 'effort', 'memory']) {
    const [was, is] = [before, after].map(({ overrides }) =>
      overrides.find((override) => override.subject === subject),
    );
    if (was?.values.join() === is?.values.join()) continue;
    const text = is ? describeOverride(is) : `the settings no longer override its ${subject}`;
    changes.push({ subject, text, wider: false });
  }
  return changes;
}
