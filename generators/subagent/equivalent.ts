import { isDeepStrictEqual } from 'node:util';
import type { Answer } from '../catalog/answers.ts';
import { settledAnswer } from '../catalog/ask.ts';
import type { AgentRequest } from '../catalog/render/agent.ts';
import { BUILTIN } from '../catalog/sources/address.ts';
import type { CreateFlags } from '../install/flags.ts';
import { overrideArguments } from '../install/overrides.ts';
import { readLock } from '../lock/lock.ts';
import { UserError } from '../shared/errors.ts';
import { createPrefix, shellLine } from '../shared/terminal/command-line.ts';
import { withoutCredentials } from '../shared/terminal/credentials.ts';
import { fillLines } from '../shared/terminal/text.ts';
import type { CreateState } from './state.ts';

/** One run of the command line. Each argument is a flag with its value, or a single word. */
interface Invocation {
  requests: AgentRequest[];
  overrides: string[][];
  answers: Map<string, Answer>;
}

/** A command that does what the wizard did. Agents that one run cannot create are chained. */
export async function equivalentCommand(state: CreateState): Promise<string> {
  const { flags, target, context } = state;
  const runs: Invocation[] = [];
  for (const { request } of state.agents) {
    const run: Invocation = {
      requests: [request],
      overrides: overrideArguments(request.overrides, flags.promptFile),
      answers: await chosenAnswers(request, context.cwd),
    };
    const last = runs.at(-1);
    const merged = last && mergedRun(last, run);
    if (merged) runs[runs.length - 1] = merged;
    else runs.push(run);
  }

  // A bare id may mean a team's template: that of --from, or of a source that the lock remembers.
  const records = Object.values(readLock(target.folder).agents);
  const hasTeamSource =
    flags.from !== undefined ||
    records.some(({ source, adopted }) => source !== BUILTIN && !adopted);
  const idOf = ({ template: { id, source } }: AgentRequest): string[] => [
    hasTeamSource && source.label === BUILTIN ? `builtin:${id}` : id,
  ];
  const shared = sharedArguments(flags, target.kind === 'user');
  const commands = runs.map(({ requests, overrides, answers }) => {
    const args = [...requests.map(idOf), ...overrides, ...answerArguments(answers), ...shared];
    const parts = args.map(shellLine);
    return [createPrefix(parts.join(' ')), ...parts];
  });
  return layOut(commands);
}

/** The answers that differ from what a run with --yes would take. */
async function chosenAnswers(request: AgentRequest, cwd: string): Promise<Map<string, Answer>> {
  const { template, overrides, answers } = request;
  const chosen = new Map(Object.entries(answers));
  for (const question of template.questions) {
    try {
      const suggested = await settledAnswer(question, new Map(), overrides, cwd, answers);
      if (isDeepStrictEqual(suggested, answers[question.name])) chosen.delete(question.name);
    } catch (error) {
      // A project file cannot be read, which is why the user typed this answer.
      if (!(error instanceof UserError)) throw error;
    }
  }
  return chosen;
}

/** Flags and answers reach every agent of a run, so two runs merge only where that changes none. */
function mergedRun(first: Invocation, second: Invocation): Invocation | undefined {
  const requests = [...first.requests, ...second.requests];
  const answers = new Map([...first.answers, ...second.answers]);
  const suits = (request: AgentRequest): boolean =>
    Object.entries(request.answers).every(
      ([name, answer]) => !answers.has(name) || isDeepStrictEqual(answers.get(name), answer),
    );
  const isForOneAgent = first.overrides.some(([flag]) => flag === '--description');
  const sharesFlags = isDeepStrictEqual(first.overrides, second.overrides) && !isForOneAgent;
  if (!sharesFlags || !requests.every(suits)) return undefined;
  return { requests, answers, overrides: first.overrides };
}

function answerArguments(answers: Map<string, Answer>): string[][] {
  return [...answers].flatMap(([name, answer]) => {
    const values = [answer].flat();
    if (values.length === 0) values.push('');
    return values.map((value) => ['--set', `${name}=${value}`]);
  });
}

function sharedArguments({ from, dir, trust, force }: CreateFlags, isUser: boolean): string[][] {
  const args: string[][] = [];
  if (from !== undefined) args.push(['--from', withoutCredentials(from)]);
  if (dir !== undefined) args.push(['--dir', dir]);
  if (isUser) args.push(['--user']);
  if (trust) args.push(['--trust']);
  if (force) args.push(['--force']);
  return [...args, ['--yes']];
}

/** Fits the commands to the terminal, with a backslash where a line breaks. */
function layOut(commands: string[][]): string {
  // The shells of Windows do not agree on how a line continues.
  if (process.platform === 'win32') {
    return `  ${commands.map((parts) => parts.join(' ')).join(' && ')}`;
  }
  const room = (process.stdout.columns || 80) - ' &&'.length;
  const blocks = commands.map(([start, ...args]) =>
    fillLines([`  ${start}`, ...args], room, 4).join(' \\\n'),
  );
  return blocks.join(' &&\n');
}
