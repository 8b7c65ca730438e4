import { askGuard, type Policy } from '../../../templates/guard/index.ts';
import { type Answers, parseAnswer, sampleAnswers } from '../../catalog/answers.ts';
import type { Template, TemplateRef } from '../../catalog/template.ts';
import { refuseUnknownAnswers } from '../../install/overrides.ts';
import { planInstall, replacementOf } from '../../install/plan.ts';
import { findingsFor } from '../../install/validate.ts';
import type { RuleId, Severity } from '../../lint/finding.ts';
import type { Plan } from '../../plan/plan.ts';
import { applyPlan } from '../../plan/writer.ts';
import { newEmptyProject, newScratchHome, type Sandbox } from '../../probe/sandbox.ts';
import { askHook, callOf, type HookAnswer } from '../../rehearsal/ask-hook.ts';
import { type RenderedAgent, renderAgent } from '../../render/agent.ts';
import { ownEntry } from '../../render/hook-entry.ts';
import { policyOf } from '../../render/policy.ts';
import { Cancelled, UserError } from '../../shared/errors.ts';
import { hookKindOf } from '../../wiring/hook-kinds.ts';
import { projectTarget } from '../../wiring/target.ts';

// Skills come from the project that installs the agent, and a built-in is only replaced on purpose.
const IGNORED_RULES: RuleId[] = ['missing-skill', 'replaces-built-in'];
const WANTED_VERDICTS = { allow: 'passed', deny: 'blocked' } as const;

interface Problem {
  severity: Severity;
  message: string;
  hint: string;
}

/** How one entry fared. */
export interface Trial {
  id: string;
  passed: boolean;
  renderings: number;
  examples: number;
  problems: Problem[];
}

/** Where entries are tried. Nothing is written to `project`, so one serves them all. */
export interface Scratch {
  sandbox: Sandbox;
  project: string;
  env: NodeJS.ProcessEnv;
}

export function newScratch(sandbox: Sandbox): Scratch {
  return { sandbox, project: newEmptyProject(sandbox), env: newScratchHome(sandbox).env };
}

/** Plans an entry into a scratch project, with its defaults and with each of its examples. */
export async function tryEntry(
  { id, load }: TemplateRef,
  scratch: Scratch,
  runsScripts: boolean,
): Promise<Trial> {
  const trial: Trial = { id, passed: false, renderings: 0, examples: 0, problems: [] };
  try {
    const template = load();
    for (const answers of answerSets(template)) {
      const rendered = await renderAgent({ template, answers, overrides: {} }, 'project');
      trial.renderings++;
      trial.problems.push(...validate(rendered, template, scratch));
      await tryExamples(rendered, template, trial, scratch, runsScripts);
    }
  } catch (error) {
    if (!(error instanceof UserError) || error instanceof Cancelled) throw error;
    trial.problems.push({ severity: 'error', message: error.message, hint: error.hint });
  }
  const byMessage = new Map(trial.problems.map((problem) => [problem.message, problem]));
  const problems = [...byMessage.values()];
  return { ...trial, problems, passed: problems.every(({ severity }) => severity !== 'error') };
}

/** A question with no default takes its answer from the first example. */
function answerSets({ questions, examples, place }: Template): Answers[] {
  const parsed = examples.map((example, index) => {
    try {
      refuseUnknownAnswers(new Map(Object.entries(example)), questions);
      const answered = questions.filter(({ name }) => Object.hasOwn(example, name));
      return Object.fromEntries(
        answered.map((question) => [question.name, parseAnswer(question, example[question.name])]),
      );
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      throw new UserError(`${place(['examples', index])}: ${error.message}`, error.hint);
    }
  });
  const withDefaults = questions.filter((question) => question.default !== undefined);
  const defaults = { ...sampleAnswers(questions), ...parsed[0], ...sampleAnswers(withDefaults) };
  return [defaults, ...parsed.map((answers) => ({ ...defaults, ...answers }))];
}

function planIn(project: string, rendered: RenderedAgent): Plan {
  const target = projectTarget(project);
  return planInstall(target, [replacementOf(rendered, undefined, target)]);
}

function validate(rendered: RenderedAgent, { place }: Template, scratch: Scratch): Problem[] {
  const { project, env } = scratch;
  const problems: Problem[] = [];
  const context = { cwd: project, env, interactive: false };
  for (const finding of findingsFor(planIn(project, rendered), context)) {
    const { rule, severity, message, hint, source = '' } = finding;
    if (severity === 'note' || IGNORED_RULES.includes(rule)) continue;
    const [field = ''] = source.split(':');
    problems.push({ severity, message: `${place(['frontmatter', field])}: ${message}`, hint });
  }
  if (rendered.notices.length > 0) {
    const message = `${place(['hook'])}: the agent has an editing tool that may write nowhere.`;
    problems.push({ severity: 'warning', message, hint: 'List globs under "edit".' });
  }
  return problems;
}

async function tryExamples(
  rendered: RenderedAgent,
  { place }: Template,
  trial: Trial,
  scratch: Scratch,
  runsScripts: boolean,
): Promise<void> {
  const { hook } = rendered.record;
  if (!hook || hook.examples.allow.length + hook.examples.deny.length === 0) return;
  if (hookKindOf(hook).installs === 'script' && !runsScripts) {
    const message = `${place(['hook', 'examples'])}: not tried, since that would run the entry's own script.`;
    trial.problems.push({ severity: 'warning', message, hint: 'Pass --trust to try them.' });
    return;
  }
  const policy = policyOf(rendered.record);
  const judge = policy ? guardJudge(rendered, policy, scratch) : scriptJudge(rendered, scratch);
  for (const list of ['allow', 'deny'] as const) {
    for (const example of hook.examples[list]) {
      const { verdict, message } = await judge(example);
      trial.examples++;
      if (verdict === WANTED_VERDICTS[list]) continue;
      const outcome = verdict === 'passed' ? 'lets it through.' : `stops it: ${message}`;
      trial.problems.push({
        severity: 'error',
        message: `${place(['hook', 'examples', list])}: "${example}" is under ${list}, but the hook ${outcome}`,
        hint: 'Mend the hook or the example.',
      });
    }
  }
}

type Judge = (example: string) => Promise<HookAnswer>;

/** The guard is our own code, so it is asked in this process. */
function guardJudge({ name }: RenderedAgent, policy: Policy, { project }: Scratch): Judge {
  return async (example) => {
    const { tool, input } = callOf(example, project);
    const refusal = askGuard({ policy, agent: name, folder: project, tool, input });
    if (!refusal) return { verdict: 'passed', message: '' };
    return { verdict: 'blocked', message: `${refusal.reason}.` };
  };
}

/** A script is installed in a project of its own, and run through the agent's real hook. */
function scriptJudge(rendered: RenderedAgent, { sandbox }: Scratch): Judge {
  const { project, env } = newScratch(sandbox);
  applyPlan(planIn(project, rendered));
  const command = ownEntry(rendered.record)?.hooks[0]?.command ?? '';
  const context = { agent: rendered.name, project, env, signal: sandbox.signal };
  return (example) => askHook({ command }, example, context);
}
