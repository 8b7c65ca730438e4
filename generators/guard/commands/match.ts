import type { Context } from '../context.ts';
import { managesFiles } from '../policy.ts';
import { checkReader, isReader } from '../programs/readers.ts';
import { ownPath } from '../project.ts';
import { quoted, refusalOf, refuse, unlessRefused } from '../refusal.ts';
import { sourceOf } from '../shell/args.ts';
import { checkScript } from '../shell/walk.ts';
import { checkSqlCall } from '../sql/clients.ts';
import type { Call, CallCheck, Project } from '../types.ts';
import { parseEntry, type Step, stepsOf, stepsOfEntry } from './entries.ts';
import { filterWay, runnersStartedBy } from './examples.ts';
import { fileCommandCheck } from './file-commands.ts';
import { lineOf, readInvocation } from './invocation.ts';
import { acceptsOtherScript } from './other-scripts.ts';
import { putsCargoOnPath, switchesEnvironment } from './spellings.ts';
import { acceptsCall } from './steps.ts';

/** Accepts what the policy's shell does, and the allowed commands. */
export function checkWithProjectCommands(command: string, context: Context): void {
  const { policy, project } = context;
  const steps = policy.run.flatMap(stepsOfEntry);
  const checkBase: CallCheck =
    policy.shell === 'sql' ? checkSqlCall : (call) => checkReader(call, check);
  const checkFileCommand = fileCommandCheck(context);
  const check: CallCheck = (call) => {
    const asOther = refusalOf(() => checkCall(call, steps, project, checkBase));
    const refusal = managesFiles(policy)
      ? refusalOf(() => checkFileCommand(call, asOther))
      : asOther;
    if (!refusal) return;
    refusal.call ??= call;
    throw refusal;
  };
  const refusal = refusalOf(() => checkScript(command, project.cwd, check));
  if (!refusal) return;

  // However involved an entry is, it may run exactly as the user wrote it. Only what follows it is
  // judged.
  const toRoot = ['', '"', "'"]
    .map((mark) => `cd ${mark}${project.root}${mark} && `)
    .find((cd) => command.startsWith(cd));
  if (toRoot) checkScript(`${toRoot}true`, project.cwd, check);
  const line = command.slice(toRoot?.length).trim();
  const entry = policy.run
    .map((allowed) => parseEntry(allowed).line.replace(/(?<!\\);$/, ''))
    .find(
      (text) => line.startsWith(text) && /^( +2>&1)? *($|[|;\n]|&&)/.test(line.slice(text.length)),
    );
  const isInProject = toRoot !== undefined || ownPath(project.root, project.cwd) !== undefined;
  if (entry === undefined || !isInProject) throw refusal;
  const afterEntry = refusalOf(() =>
    checkScript(`true${line.slice(entry.length)}`, undefined, check),
  );
  // For a plain entry the first refusal is the more exact one, since it knew the working folder.
  if (afterEntry) throw stepsOf(entry).length > 0 && refusal.call ? refusal : afterEntry;
}

function checkCall(call: Call, steps: Step[], project: Project, checkBase: CallCheck): void {
  const asReader = refusalOf(() => checkBase(call));
  if (!asReader || preparesRunner(call, steps, project)) return;
  const refused = [];
  for (const step of steps) {
    let isAccepted = false;
    const refusal = refusalOf(() => {
      isAccepted = acceptsCall(step, call, project) || acceptsOtherScript(step, call, project);
    });
    if (isAccepted) return;
    if (refusal) refused.push({ refusal, step });
  }
  const [first] = refused;
  if (steps.length === 0 || isReader(call.words[0]?.text ?? '')) throw asReader;
  if (!first) {
    // For another script or runner, the allowed commands are better advice than npm's reading
    // forms.
    if (!unlessRefused(() => readInvocation(call.words, call.folder ?? project.root))) {
      throw asReader;
    }
    refuse(`${quoted(sourceOf(call.words))} is not a command that this agent may run`);
  }
  first.refusal.way ??= filterWay(first.step, project);
  throw first.refusal;
}

/** Commands that load the project's code, so only an agent that may run its tools can use them. */
function preparesRunner(
  { words, settings, folder }: Call,
  steps: Step[],
  project: Project,
): boolean {
  if (folder === undefined || settings.length > 0 || steps.length === 0) return false;
  const asked = /^(pnpm|yarn|poetry|pytest|mvn) --version$/.exec(lineOf(words))?.[1];
  if (asked) return steps.some((step) => step.words.some((word) => word.text === asked));
  if (putsCargoOnPath(words)) return steps.some((step) => step.words[0]?.text === 'cargo');
  return (
    switchesEnvironment(words, { root: project.root, folder }) &&
    steps.some((step) =>
      runnersStartedBy(step, project).some(
        ({ invocation }) => invocation.runner.family === 'python',
      ),
    )
  );
}
