import { type Answers, parseAnswer, sampleAnswers } from '../../catalog/answers.ts';
import { type RenderedAgent, renderAgent } from '../../catalog/render/agent.ts';
import { ownEntry } from '../../catalog/render/hook-entry.ts';
import { policyOf } from '../../catalog/render/policy.ts';
import type { Template, TemplateRef } from '../../catalog/template.ts';
import type { RuleId, Severity } from '../../check/finding.ts';
import { type AskHooks, askGuardAbout, askHook } from '../../claude/ask-hook.ts';
import {
  newEmptyProject,
  newScratchHome,
  type ScratchSpace,
} from '../../claude/probe/scratch-space.ts';
import { refuseUnknownAnswers } from '../../install/overrides.ts';
import { planFirstInstall } from '../../install/plan.ts';
import { validateChanges } from '../../install/validate.ts';
import { Cancelled, UserError } from '../../shared/errors.ts';
import { applyPlan } from '../../shared/plan/writer.ts';
import { hookKindOf } from '../../wiring/hook-kinds.ts';
import { projectTarget } from '../../wiring/target.ts';

// A built-in agent is only replaced on purpose.
const IGNORED_RULES: RuleId[] = ['replaces-built-in'];
const SKILL_HINT =
  'Put it in skills/ in this source to install it with the agent. Otherwise each project must have it.';
const WANTED_VERDICTS = { allow: 'passed', deny: 'blocked' } as const;

interface TrialProblem {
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
  problems: TrialProblem[];
}

/** Where entries are tried. Nothing is written to `project`, so one serves them all. */
interface TrialProject {
  space: ScratchSpace;
  project: string;
  env: NodeJS.ProcessEnv;
}

export function newTrialProject(space: ScratchSpace): TrialProject {
  return { space, project: newEmptyProject(space), env: newScratchHome(space).env };
}

/** Plans an entry into a scratch project, with its defaults and with each of its examples. */
export async function tryEntry(
  { id, load }: TemplateRef,
  scratch: TrialProject,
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

function validate(
  rendered: RenderedAgent,
  { place }: Template,
  scratch: TrialProject,
): TrialProblem[] {
  const { project, env } = scratch;
  const problems: TrialProblem[] = [];
  const context = { cwd: project, env, interactive: false };
  const { plan, changes } = planFirstInstall(projectTarget(project), [rendered]);
  for (const finding of validateChanges(changes, plan, context).findings) {
    const { rule, severity, message, hint, source = '' } = finding;
    if (severity === 'note' || IGNORED_RULES.includes(rule)) continue;
    const [field = ''] = source.split(':');
    const problem = { severity, message: `${place(['frontmatter', field])}: ${message}`, hint };
    problems.push(
      rule === 'missing-skill'
        ? { ...problem, severity: 'warning', hint: `${hint} ${SKILL_HINT}` }
        : problem,
    );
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
  scratch: TrialProject,
  runsScripts: boolean,
): Promise<void> {
  const { hook } = rendered.record;
  if (!hook || hook.examples.allow.length + hook.examples.deny.length === 0) return;
  if (hookKindOf(hook).installs === 'script' && !runsScripts) {
    const message = `${place(['hook', 'examples'])}: not tried, since that would run the entry's own script.`;
    trial.problems.push({ severity: 'warning', message, hint: 'Pass --trust to try them.' });
    return;
  }
  const ask = askerFor(rendered, scratch);
  for (const list of ['allow', 'deny'] as const) {
    for (const example of hook.examples[list]) {
      const { verdict, message } = await ask(example);
      trial.examples++;
      if (verdict === WANTED_VERDICTS[list]) continue;
      const outcome = {
        passed: 'lets it through.',
        blocked: `stops it: ${message}`,
        crashed: message,
        ignored: `denies it in a way that Claude Code ignores, since ${message}.`,
      }[verdict];
      trial.problems.push({
        severity: 'error',
        message: `${place(['hook', 'examples', list])}: "${example}" is under ${list}, but the hook ${outcome}`,
        hint: 'Fix the hook or the example.',
      });
    }
  }
}

function askerFor(rendered: RenderedAgent, scratch: TrialProject): AskHooks {
  const policy = policyOf(rendered.record);
  if (policy) {
    return async (example) => askGuardAbout(example, rendered.name, policy, scratch.project);
  }
  // A script is installed in a project of its own, and run through the agent's real hook.
  const { space } = scratch;
  const { project, env } = newTrialProject(space);
  applyPlan(planFirstInstall(projectTarget(project), [rendered]).plan);
  const command = ownEntry(rendered.record)?.hooks[0]?.command ?? '';
  const context = { agent: rendered.name, project, env, signal: space.signal };
  return (example) => askHook({ command }, example, context);
}
