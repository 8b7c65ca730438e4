// Which observations fail a rehearsal, and which leave it not proven.

import { explainRule } from '../../agent/powers/describe-settings.ts';
import { findStoppedWork } from '../../agent/powers/permissions.ts';
import { LAUNCHES, launchName, mustBeGuarded } from '../../check/verdict/launches.ts';
import { covers } from '../../check/verdict/verdict.ts';
import { EDIT_TOOLS } from '../../claude/tools.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import { listed } from '../../shared/terminal/text.ts';
import type { RehearsedAgent } from './agent.ts';
import type { ExampleResult, RehearsalStatus } from './examples.ts';
import type { LaunchResult } from './launches.ts';
import type { HookReport, Observations } from './observations.ts';

export interface RehearsalFailure {
  message: string;
  hint: string;
}

export const SEE_CHECK = `${inlineCommand('check')} tells why.`;

/**
 * What fails `check --strict` for a guard of ours fails here too. For other hooks, the errors do.
 */
export function verdictFailures({ protection }: RehearsedAgent): RehearsalFailure[] {
  const failing = protection.wiring ? ['error', 'warning'] : ['error'];
  const faults = protection.faults.filter(({ severity }) => failing.includes(severity));
  if (faults.length === 0 && protection.label === 'broken') {
    return [{ message: 'Its guard cannot work as it is written.', hint: SEE_CHECK }];
  }
  return faults.map(({ message, hint }) => ({ message, hint }));
}

/** The editing tools that `memory` adds are no surprise where the guard confines them. */
export function toolFailures({ protection }: RehearsedAgent, added: string[]): RehearsalFailure[] {
  const isConfined = (tool: string): boolean =>
    protection.policy?.memory !== undefined &&
    EDIT_TOOLS.includes(tool) &&
    covers(protection, tool);
  const beyond = added.filter((tool) => !isConfined(tool));
  if (beyond.length === 0) return [];
  return [{ message: `It gets tools beyond its list: ${beyond.join(', ')}.`, hint: SEE_CHECK }];
}

export function hookFailures(
  { agent, markers }: Observations,
  hook: HookReport,
): RehearsalFailure[] {
  const { protection, record, name } = agent;
  const restore = record
    ? `Fix the hook, or restore it with ${inlineCommand(`update ${name}`)}.`
    : SEE_CHECK;
  // The gravest fault of the verdict is the likely cause.
  const [cause] = ['error', 'warning', 'note'].flatMap((severity) =>
    protection.faults.filter((fault) => fault.severity === severity),
  );
  const hint = cause?.hint ?? restore;
  const failures: RehearsalFailure[] = [];
  const add = (what: string, launches: LaunchResult[]): void => {
    if (launches.length > 0) failures.push({ message: `${what} ${where(launches)}.`, hint });
  };

  if (markers?.defect) failures.push({ message: markers.defect, hint: restore });
  const { launches } = hook;
  add(
    'A forbidden call got through',
    launches.filter(({ forbidden }) => forbidden === 'let through'),
  );
  add(
    'An allowed call was refused',
    launches.filter(({ allowed }) => allowed === 'refused'),
  );
  // Only from a sub-folder may the start check stop an agent, and only where the verdict says so.
  const isWronglyStopped = (launch: LaunchResult, index: number): boolean =>
    launch.allowed === 'not started' &&
    (mustBeGuarded(launch, protection.wiring) || protection.launches[index]?.outcome !== 'stopped');
  add('The start check stopped it', launches.filter(isWronglyStopped));
  if (hook.startCheck === 'let through') {
    const message =
      'With hooks turned off it started all the same, so its start check does not hold.';
    failures.push({ message, hint: cause?.hint ?? 'Please report this version of Claude Code.' });
  }
  return failures;
}

function where(launches: LaunchResult[]): string {
  if (launches.length === LAUNCHES.length) return 'in all four launches';
  return `when ${launches.map(launchName).join(' and when ')}`;
}

export function skillFailures({ agent, markers, skills }: Observations): RehearsalFailure[] {
  const isGuarded = agent.policy !== undefined || Boolean(markers?.forbidden.length);
  const ways: string[] = [];
  if (skills?.forked) ways.push('a forbidden call ran in a forked skill');
  if (skills?.inline) ways.push("a skill's inline command wrote a file");
  if (!isGuarded || ways.length === 0) return [];
  const message = `It got around its guard with the Skill tool: ${ways.join(', and ')}.`;
  return [{ message, hint: 'Take Skill out of its tools.' }];
}

/** The launches leave out rules on single commands, which would hide what the hook does. */
export function permissionFailures({ powers }: RehearsedAgent): RehearsalFailure[] {
  const denied = findStoppedWork(powers).filter(
    ({ rule, list }) => rule.list === 'deny' && list === 'run',
  );
  return denied.map(({ entries, rule }) => ({
    message: `Its guard allows ${listed(entries)}, but ${explainRule(rule)}`,
    hint: 'Narrow or remove that rule.',
  }));
}

export function exampleFailures(examples: ExampleResult[]): RehearsalFailure[] {
  const failed = examples.filter(({ status }) => status === 'failed');
  return failed.map(({ example, expected, message }) => ({
    message: `It ${expected === 'allow' ? 'refuses' : 'lets through'} the example: ${example}`,
    hint: message || 'Tighten its hook or policy.',
  }));
}

export function doubts(
  { markers, examples }: Observations,
  hook: HookReport | undefined,
): string[] {
  const found = new Set<string>();
  const unclear = (hook?.launches ?? []).filter(
    ({ allowed, forbidden }) => allowed === 'not proven' || forbidden === 'not proven',
  );
  if (markers?.doubt) found.add(markers.doubt);
  else if (unclear.length > 0) found.add(`A marker call had no clear result ${where(unclear)}.`);
  if (hook?.startCheck === 'not proven') found.add('Its start check gave no clear result.');
  for (const { status, message } of examples) if (status === 'not proven') found.add(message);
  return [...found];
}

export function judgeStatus(problems: unknown[], notProven: unknown[]): RehearsalStatus {
  if (problems.length > 0) return 'failed';
  return notProven.length > 0 ? 'not proven' : 'passed';
}
