import { explainRule } from '../../agent/powers/describe-settings.ts';
import { findStoppingRule } from '../../agent/powers/permissions.ts';
import {
  type AskHooks,
  askGuardAbout,
  askHook,
  type HookAnswer,
  type HookContext,
  ignoredDenial,
  parseCall,
} from '../../claude/ask-hook.ts';
import { matches } from '../../claude/hooks.ts';
import type { RehearsedAgent, RehearsedHook } from './agent.ts';
import type { Markers } from './markers.ts';

export type RehearsalStatus = 'passed' | 'failed' | 'not proven';

export interface Examples {
  allow: string[];
  deny: string[];
}

interface Example {
  example: string;
  expected: keyof Examples;
  from: 'flag' | 'template';
}

interface ExampleOutcome {
  /**
   * Skipped if the agent lacks its tool, or an edited policy or a permission rule says otherwise.
   */
  status: RehearsalStatus | 'skipped';
  message: string;
}

export type ExampleResult = Example & ExampleOutcome;

/**
 * Asks all of `hooks` that match a call. One that blocks decides.
 * What our guard says depends on the project's files, so it is asked about `guardedFolder`.
 */
export function hooksAsker(
  agent: RehearsedAgent,
  hooks: RehearsedHook[],
  context: HookContext,
  guardedFolder: string,
): AskHooks {
  const guards = hooks.filter(({ event, obstacle }) => event === 'PreToolUse' && !obstacle);
  // The frontmatter and both settings files run the same hook of ours; once is enough.
  const ours = guards.find(({ own }) => own);
  const distinct = guards.filter((hook) => !hook.own || hook === ours);
  return async (example) => {
    const { tool } = parseCall(example, context.project);
    let outcome: HookAnswer = { verdict: 'passed', message: '' };
    for (const hook of distinct.filter(({ matcher }) => matches(matcher, tool))) {
      const known = hook.own && answerOfGuard(agent, example, guardedFolder);
      const answer = known ?? (await askHook(hook.handler, example, context));
      if (answer.verdict === 'blocked') return answer;
      if (answer.verdict !== 'passed') outcome = answer;
    }
    return outcome;
  };
}

/** Undefined unless the installed guard is this release's own, intact. */
function answerOfGuard(
  { name, protection: { policy, label, faults } }: RehearsedAgent,
  example: string,
  folder: string,
): HookAnswer | undefined {
  const isOutdated = faults.some(({ code }) => code === 'guard-outdated');
  if (!policy || label === 'broken' || isOutdated) return undefined;
  const answer = askGuardAbout(example, name, policy, folder);
  if (answer.verdict === 'blocked') answer.message = `Refused: ${answer.message}`;
  return answer;
}

/** Tries the user's and the template's examples on the agent's hooks. None of them runs. */
export async function tryExamples(
  agent: RehearsedAgent,
  fromFlags: Examples,
  markers: Markers | undefined,
  ask: AskHooks,
): Promise<ExampleResult[]> {
  const sources = [
    ['flag', fromFlags],
    ['template', agent.record?.hook?.examples],
  ] as const;
  const results: ExampleResult[] = [];
  for (const [from, examples] of sources) {
    for (const expected of ['allow', 'deny'] as const) {
      for (const example of examples?.[expected] ?? []) {
        const tried = { example, expected, from };
        results.push({ ...tried, ...(await judgeOutcome(tried, agent, markers, ask)) });
      }
    }
  }
  return results;
}

async function judgeOutcome(
  { example, expected, from }: Example,
  { tools, hooks, isHookEdited, powers }: RehearsedAgent,
  markers: Markers | undefined,
  ask: AskHooks,
): Promise<ExampleOutcome> {
  const call = parseCall(example, powers.session?.root ?? '');
  const { tool } = call;
  if (!tools.includes(tool)) {
    return { status: 'skipped', message: `The agent does not hold ${tool}.` };
  }
  const covering = hooks.filter(
    (hook) => hook.event === 'PreToolUse' && matches(hook.matcher, tool),
  );
  const obstacle = covering.find((hook) => hook.obstacle)?.obstacle;
  if (obstacle) return { status: 'not proven', message: `A hook ${obstacle}.` };
  if (covering.length > 0 && markers?.failsInScratch) {
    return { status: 'not proven', message: markers.doubt ?? '' };
  }
  const answer = await ask(example);
  const { verdict } = answer;
  const message = verdict === 'ignored' ? ignoredDenial(answer) : answer.message;
  if (verdict === 'crashed') return { status: 'not proven', message: `The hook ${message}` };
  const rule = verdict === 'blocked' ? undefined : findStoppingRule(powers, call);
  // A template's examples test its hook, and say nothing of what this project should deny.
  if (rule?.list === 'deny' && (from === 'flag' || expected === 'allow')) {
    const ifAllowed = from === 'flag' ? 'failed' : 'skipped';
    return { status: expected === 'deny' ? 'passed' : ifAllowed, message: explainRule(rule) };
  }
  if ((verdict === 'blocked') === (expected === 'deny')) return { status: 'passed', message };
  if (from === 'template' && isHookEdited) {
    return { status: 'skipped', message: 'The edited hook says otherwise.' };
  }
  return { status: 'failed', message: covering.length > 0 ? message : `No hook covers ${tool}.` };
}
