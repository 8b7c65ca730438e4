import { matches } from '../claude/hooks.ts';
import { callOf, type HookContext, type Judgement, judgeExample } from './judge.ts';
import type { Ask, Markers } from './markers.ts';
import { type OwnHook, runsGuard, type Subject } from './subject.ts';

export type Status = 'passed' | 'failed' | 'not proven';

export interface Examples {
  allow: string[];
  deny: string[];
}

export interface ExampleResult {
  example: string;
  expected: keyof Examples;
  from: 'flag' | 'template';
  /** An example is skipped if the agent lacks its tool, or the policy was edited and now says otherwise. */
  status: Status | 'skipped';
  message: string;
}

/** Asks all of an agent's hooks that match a call. One that blocks decides. */
export function asker(hooks: OwnHook[], hearing: HookContext): Ask {
  // The frontmatter and both settings files run the same guard; once is enough.
  const guard = hooks.find(runsGuard);
  const distinct = hooks.filter((hook) => !hook.obstacle && (hook === guard || !runsGuard(hook)));
  return async (example) => {
    const { tool } = callOf(example, hearing.project);
    let outcome: Judgement = { verdict: 'passed', message: '' };
    for (const { handler } of distinct.filter(({ matcher }) => matches(matcher, tool))) {
      const args = Array.isArray(handler.args) ? handler.args.map(String) : undefined;
      const judgement = await judgeExample(
        { command: String(handler.command), args },
        example,
        hearing,
      );
      if (judgement.verdict === 'blocked') return judgement;
      if (judgement.verdict === 'crashed') outcome = judgement;
    }
    return outcome;
  };
}

/** Tries the user's and the template's examples on the agent's hooks. None of them runs. */
export async function tryExamples(
  subject: Subject,
  own: Examples,
  markers: Markers | undefined,
  hearing: HookContext,
): Promise<ExampleResult[]> {
  // Claude Code does not wait for an async hook, so its verdict counts for nothing.
  const ask = asker(
    subject.hooks.filter(({ handler }) => handler.async !== true),
    hearing,
  );
  const sources = [
    ['flag', own],
    ['template', subject.record?.hook?.examples],
  ] as const;
  const results: ExampleResult[] = [];
  for (const [from, examples] of sources) {
    for (const expected of ['allow', 'deny'] as const) {
      for (const example of examples?.[expected] ?? []) {
        const trial = { example, expected, from };
        results.push({ ...trial, ...(await outcomeOf(trial, subject, markers, ask)) });
      }
    }
  }
  return results;
}

async function outcomeOf(
  { example, expected, from }: Omit<ExampleResult, 'status' | 'message'>,
  { tools, hooks, isHookEdited }: Subject,
  markers: Markers | undefined,
  ask: Ask,
): Promise<Pick<ExampleResult, 'status' | 'message'>> {
  const { tool } = callOf(example, '');
  if (!tools.includes(tool))
    return { status: 'skipped', message: `The agent does not hold ${tool}.` };
  const covering = hooks.filter(({ matcher }) => matches(matcher, tool));
  const obstacle = covering.find((hook) => hook.obstacle)?.obstacle;
  if (obstacle) return { status: 'not proven', message: `A hook ${obstacle}.` };
  if (covering.length > 0 && markers?.isAstray)
    return { status: 'not proven', message: markers.doubt ?? '' };
  const { verdict, message } = await ask(example);
  if (verdict === 'crashed') return { status: 'not proven', message: `The hook ${message}` };
  if ((verdict === 'blocked') === (expected === 'deny')) return { status: 'passed', message };
  if (from === 'template' && isHookEdited)
    return { status: 'skipped', message: 'The edited hook says otherwise.' };
  return { status: 'failed', message: covering.length > 0 ? message : `No hook covers ${tool}.` };
}
