// Example commands that run only some tests, for refusals and for prompts.
import path from 'node:path';
import { pathBelow } from '../project.ts';
import { unlessRefused } from '../refusal.ts';
import { splitOwnArguments } from '../runners/filters.ts';
import { type Runner, runsTests } from '../runners/runner.ts';
import { sourceOf } from '../shell/args.ts';
import type { Project } from '../types.ts';
import { type Step, stepsOf } from './entries.ts';
import { type RunnerInvocation, readInvocation, type ScriptInvocation } from './invocation.ts';
import { scriptLines, selectedPackages } from './packages.ts';
import { isTestScript, reachedBy } from './scripts.ts';
import { acceptsCall } from './steps.ts';

const MAX_COMMANDS_TRIED = 20;
/** How each manager starts a script in another folder. */
const IN_FOLDER: Record<string, string> = {
  npm: 'npm --prefix',
  pnpm: 'pnpm -C',
  yarn: 'yarn --cwd',
  bun: 'bun run --cwd',
};

/** A runner that a command starts, with the variables that it is given on the way. */
interface StartedRunner {
  invocation: RunnerInvocation;
  variables: string;
}

/** The second line of a refusal of an allowed command with too much added. */
export function filterWay(step: Step, project: Project): string {
  const [example] = filterExamples(step, project, () => true);
  if (example === undefined) return `Run it with nothing added: ${step.entry}`;
  return `Add only filters, as in: ${example}`;
}

/**
 * Forms that the guard was seen to accept, from the project root. In a workspace each is for one
 * package, since a path or a name would match nothing in the others.
 */
export function filterExamples(
  step: Step,
  project: Project,
  isWanted: (runner: Runner) => boolean,
): string[] {
  const home = path.resolve(project.root, ...step.moves);
  const moves = step.moves.map((move) => `cd ${quotePath(move)} && `).join('');
  const isAccepted = (line: string): boolean => {
    const [call] = stepsOf(line);
    if (!call) return false;
    const folder = path.resolve(home, ...call.moves);
    const asCalled = { ...call, folder, wrapped: false };
    return unlessRefused(() => acceptsCall(step, asCalled, project)) ?? false;
  };
  const settings = step.settings.map((setting) => `${setting.source} `).join('');
  const inPackages = unlessRefused(() => packageCommands(step, home)) ?? [];
  const commands = inPackages.length > 0 ? inPackages : [sourceOf(step.words)];

  const examples = new Map<string, string[]>();
  for (const command of commands) {
    const words = stepsOf(command)[0]?.words ?? [];
    const started = unlessRefused(() => runnersStartedBy({ ...step, words }, project)) ?? [];
    // The last runner of a script is the one that gets its arguments.
    for (const runner of [...started].reverse()) {
      const { name } = runner.invocation;
      if (examples.has(name) || !isWanted(runner.invocation.runner)) continue;
      const forms = exampleForms(settings + command, runner, home, started.length > 1);
      const accepted = forms.flatMap((choices) => choices.find(isAccepted) ?? []);
      if (accepted.length > 0) examples.set(name, accepted);
    }
  }
  return [...new Set([...examples.values()].flat())].map((line) => moves + line);
}

export function runnersStartedBy(step: Step, { root }: Project): StartedRunner[] {
  const own = readInvocation(step.words, path.resolve(root, ...step.moves));
  if (!own) return [];
  const all = own.runner
    ? [{ invocation: own, settings: step.settings }]
    : reachedBy(own, step.settings);
  return all.flatMap(({ invocation, settings }) => {
    if (!invocation.runner) return [];
    return { invocation, variables: settings.map((setting) => `${setting.source} `).join('') };
  });
}

/** For a script that runs in several packages: the command for each package by itself. */
function packageCommands(step: Step, home: string): string[] {
  const own = readInvocation(step.words, home);
  if (!own?.script || !IN_FOLDER[own.call.manager]) return [];
  const all = [own, ...reachedBy(own, []).map(({ invocation }) => invocation)];
  const fansOut = all.some(({ call }) => call && (call.allPackages || call.selectors.length > 0));
  if (!fansOut) return [];
  const { manager } = own.call;
  const scripts = all.flatMap(({ script }) => (script && isTestScript(script) ? script : []));
  const everywhere: ScriptInvocation['call'] = { ...own.call, selectors: [], allPackages: true };
  const commands = selectedPackages(everywhere, home).flatMap((found) => {
    const folder = pathBelow(home, found.folder);
    if (!folder) return [];
    return [...new Set(scripts)]
      .filter((script) => scriptLines(manager, found, script).length > 0)
      .map((script) => {
        const verb = script === 'test' || manager === 'bun' ? '' : 'run ';
        return `${IN_FOLDER[manager]} ${quotePath(folder)} ${verb}${script}`;
      });
  });
  return commands.slice(0, MAX_COMMANDS_TRIED);
}

/**
 * Each list holds spellings of one example, the best first. A script that does more than start
 * the runner gets a second example, which starts the runner alone.
 */
function exampleForms(
  command: string,
  started: StartedRunner,
  home: string,
  hasOtherSteps: boolean,
): string[][] {
  const { runner, folder } = started.invocation;
  const { example } = runner;
  const addFilter = (start: string): string[] => {
    if (typeof example === 'string') return example ? [`${start} ${example}`] : [];
    return [example(start, folder) ?? []].flat();
  };
  const { line, dropsFiles } = directCommand(started, command, home);
  const throughCommand = [command, `${command} --`].flatMap(addFilter);
  const direct = addFilter(line);
  // An added file would run beside those that the command names, and not in their place.
  if (dropsFiles) return [[...direct, ...throughCommand]];
  const first = [...throughCommand, ...direct];
  return hasOtherSteps ? [first, direct] : [first];
}

/** The runner with its options, but without the files that the allowed command gives it. */
function directCommand(
  { invocation, variables }: StartedRunner,
  command: string,
  home: string,
): { line: string; dropsFiles: boolean } {
  const { runner, name, args, launcher, head, folder } = invocation;
  const { kept, targets } = splitOwnArguments({ runner, name, args }, { root: home, folder });
  const dropsFiles = runsTests(runner) && targets.length > 0;
  const written = sourceOf([...launcher, ...head, ...args]);
  const ownArguments = sourceOf(dropsFiles ? kept : args);
  if (command.endsWith(written)) {
    const start = command.slice(0, -written.length) + sourceOf([...launcher, ...head]);
    return { line: `${start} ${ownArguments}`.trim(), dropsFiles };
  }
  const below = pathBelow(home, folder);
  const move = below ? `cd ${quotePath(below)} && ` : '';
  const start = runner.family === 'node' && name !== 'node' ? `npx ${name}` : sourceOf(head);
  return { line: `${move}${variables}${start} ${ownArguments}`.trim(), dropsFiles };
}

function quotePath(folder: string): string {
  return /^[\w@./+-]+$/.test(folder) ? folder : `'${folder.replaceAll("'", "'\\''")}'`;
}
