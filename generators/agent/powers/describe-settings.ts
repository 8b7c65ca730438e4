// The part of `describePowers` that settings and variables decide.

import type { PermissionRule } from '../../claude/permissions.ts';
import type { Cause } from '../../claude/session.ts';
import { describeSettingsFile } from '../../claude/settings.ts';
import { shellWord } from '../../shared/terminal/command-line.ts';
import { listed } from '../../shared/terminal/text.ts';
import type { Override } from './overrides.ts';
import { findStoppedWork, type StoppedWork } from './permissions.ts';
import type { Powers } from './powers.ts';

/** Clauses that follow the agent's name, as in "loses WebFetch, because of …". */
export function describeSettings(powers: Powers): string[] {
  const { overrides, refused, isMainThread, startable } = powers;
  const clauses = overrides.map(describeOverride);
  if (refused && overrides.length > 0) clauses.push('has no tool left, and cannot start');
  if (isMainThread) {
    const limit = startable ? `, and can start only ${listed(startable)}` : '';
    clauses.push(`runs as the main thread, because of the "agent" setting${limit}`);
  }
  return [...clauses, ...findStoppedWork(powers).map(describeStoppedWork)];
}

export function describeOverride({ subject, values, cause }: Override): string {
  const [value] = values;
  const effects = {
    tools: `loses ${listed(values)}`,
    memory: 'has its memory turned off',
    model: `runs on ${value === 'inherit' ? "the main thread's model" : value}`,
    effort: `runs with the effort ${value}`,
  };
  return `${effects[subject]}, because of ${describeCause(cause)}`;
}

export function describeStoppedWork({ rule, list, entries }: StoppedWork): string {
  const work = `${list} ${listed(entries.map((entry) => `\`${entry}\``))}`;
  const effect = rule.list === 'deny' ? `cannot ${work}` : `can ${work} only with a yes each time`;
  return `${effect}, because of ${describeRule(rule)}`;
}

/** What a rule does to a call that the guard lets pass, as a sentence. */
export function explainRule(rule: PermissionRule): string {
  if (rule.list === 'deny') return `Claude Code denies it, because of ${describeRule(rule)}.`;
  return `Claude Code asks each time, and denies it in a headless run, because of ${describeRule(rule)}.`;
}

export function describeRule({ list, text, file }: PermissionRule): string {
  return describeCause({ name: `permissions.${list}`, value: text, file });
}

function describeCause({ name, value, file }: Cause): string {
  const place = file ? describeSettingsFile(file) : 'the environment';
  if (name.startsWith('permissions.')) return `"${value}" in ${name} of ${place}`;
  return /^[A-Z]/.test(name) ? `${name}=${value} in ${place}` : `"${name}": ${value} in ${place}`;
}

export function allowedToolsFlag(approvals: string[]): string {
  return `--allowedTools ${shellWord(approvals.join(','))}`;
}
