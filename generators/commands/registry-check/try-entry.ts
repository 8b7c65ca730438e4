import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { type Answers, parseAnswer, sampleAnswers } from '../../catalog/answers.ts';
import type { Template, TemplateRef } from '../../catalog/template.ts';
import { refuseUnknownAnswers } from '../../install/overrides.ts';
import { planInstall, replacementOf } from '../../install/plan.ts';
import { findingsFor } from '../../install/validate.ts';
import type { Severity } from '../../lint/finding.ts';
import { applyPlan } from '../../plan/writer.ts';
import { newScratchHome, type Sandbox } from '../../probe/sandbox.ts';
import { askHook } from '../../rehearsal/ask-hook.ts';
import { type RenderedAgent, renderAgent } from '../../render/agent.ts';
import { ownEntry } from '../../render/hook-entry.ts';
import { UserError } from '../../shared/errors.ts';
import type { Target } from '../../wiring/target.ts';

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

/** Installs an entry in scratch projects, with its defaults and with each of its examples. */
export async function tryEntry(
  { id, load }: TemplateRef,
  sandbox: Sandbox,
  runsScripts: boolean,
): Promise<Trial> {
  const trial: Trial = { id, passed: false, renderings: 0, examples: 0, problems: [] };
  try {
    const template = load();
    for (const answers of answerSets(template)) {
      const rendered = await renderAgent({ template, answers, overrides: {} }, 'project');
      trial.renderings++;
      await tryDraft(rendered, template, trial, sandbox, runsScripts);
    }
  } catch (error) {
    if (!(error instanceof UserError) || error.exitCode === 130) throw error;
    trial.problems.push({ severity: 'error', message: error.message, hint: error.hint });
  }
  const problems = [
    ...new Map(trial.problems.map((problem) => [problem.message, problem])).values(),
  ];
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
      throw error instanceof UserError
        ? new UserError(`${place(['examples', index])}: ${error.message}`, error.hint)
        : error;
    }
  });
  const withDefaults = questions.filter((question) => question.default !== undefined);
  const defaults = { ...sampleAnswers(questions), ...parsed[0], ...sampleAnswers(withDefaults) };
  return [defaults, ...parsed.map((answers) => ({ ...defaults, ...answers }))];
}

async function tryDraft(
  rendered: RenderedAgent,
  { place }: Template,
  trial: Trial,
  sandbox: Sandbox,
  runsScripts: boolean,
): Promise<void> {
  const project = mkdtempSync(join(sandbox.folder, 'project-'));
  mkdirSync(join(project, '.git'));
  const { env } = newScratchHome(sandbox);
  const target: Target = { kind: 'project', folder: join(project, '.claude') };
  const plan = planInstall(target, [replacementOf(rendered, undefined, target)]);
  const findings = findingsFor(plan, { cwd: project, env, interactive: false });
  for (const { rule, severity, message, hint, source = '' } of findings) {
    // Skills come from the project that installs the agent, and a built-in is only ever replaced on purpose.
    if (severity === 'note' || rule === 'missing-skill' || rule === 'replaces-built-in') continue;
    trial.problems.push({
      severity,
      message: `${place(['frontmatter', source.split(':')[0] ?? ''])}: ${message}`,
      hint,
    });
  }

  const { hook } = rendered.record;
  const command = ownEntry(rendered.record)?.hooks[0]?.command;
  if (!hook || !command || hook.examples.allow.length + hook.examples.deny.length === 0) return;
  if (hook.kind === 'script' && !runsScripts) {
    const message = `${place(['hook', 'examples'])}: not tried, since that would run the entry's own script.`;
    trial.problems.push({ severity: 'warning', message, hint: 'Pass --trust to try them.' });
    return;
  }
  applyPlan(plan);
  for (const [list, wanted] of [
    ['allow', 'passed'],
    ['deny', 'blocked'],
  ] as const) {
    for (const example of hook.examples[list]) {
      const { verdict, message } = await askHook({ command }, example, {
        agent: rendered.name,
        project,
        env,
        signal: sandbox.signal,
      });
      trial.examples++;
      if (verdict === wanted) continue;
      const outcome = verdict === 'passed' ? 'lets it through.' : `stops it: ${message}`;
      const problem = `${place(['hook', 'examples', list])}: "${example}" is under ${list}, but the hook ${outcome}`;
      trial.problems.push({
        severity: 'error',
        message: problem,
        hint: 'Mend the hook or the example.',
      });
    }
  }
}
