import path from 'node:path';
import type { Policy } from '../policy.ts';
import { checkReader, isReader } from '../programs/readers.ts';
import { isFolder, pathBelow, realPath } from '../project.ts';
import { quoted, refusalOf, refuse } from '../refusal.ts';
import { exactArg, isWord } from '../shell/args.ts';
import { checkSetting } from '../shell/variables.ts';
import { checkScript } from '../shell/walk.ts';
import { checkSqlCall } from '../sql/clients.ts';
import type { Arg, Call, Project } from '../types.ts';
import { parseEntry, type Step, stepsOf } from './entries.ts';
import { checkFilters, ownPath } from './filters.ts';
import { runnerForStep, runnerOf } from './runners.ts';

/** Accepts what `read-only` does, and the allowed commands with filters. */
export function checkWithProjectCommands(command: string, policy: Policy, project: Project): void {
  const entries = policy.run.map((entry) => parseEntry(entry).line.replace(/(?<!\\);$/, ''));
  const steps = entries.flatMap(stepsOf);
  const check = (call: Call): void => {
    const refusal = refusalOf(() => checkCall(call, steps, policy, project, check));
    if (!refusal) return;
    refusal.call ??= call;
    throw refusal;
  };
  const refusal = refusalOf(() => checkScript(command, project.cwd, check));
  if (!refusal) return;
  // However involved an entry is, it may run exactly as the user wrote it. Only what follows it is judged.
  const toRoot = ['', '"', "'"]
    .map((mark) => `cd ${mark}${project.root}${mark} && `)
    .find((cd) => command.startsWith(cd));
  if (toRoot) checkScript(`${toRoot}true`, project.cwd, check);
  const line = command.slice(toRoot?.length).trim();
  const entry = entries.find(
    (text) => line.startsWith(text) && /^( +2>&1)? *($|[|;\n]|&&)/.test(line.slice(text.length)),
  );
  if (
    entry === undefined ||
    ownPath(project.root, toRoot ? project.root : project.cwd) === undefined
  )
    throw refusal;
  checkScript(`true${line.slice(entry.length)}`, undefined, check);
}

function checkCall(
  call: Call,
  steps: Step[],
  policy: Policy,
  project: Project,
  run: (call: Call) => void,
): void {
  const words = withoutAliases(call.words);
  const refusals = steps.flatMap((step) => {
    const count = matchedWords(step, words, project);
    return count === 0
      ? []
      : [refusalOf(() => checkStep(step, { ...call, words }, count, project))];
  });
  if (refusals.includes(undefined)) return;
  const name = call.words[0]?.text ?? '';
  if (refusals[0] && !isReader(name)) throw refusals[0];
  if (asksRunnerVersion(call, steps)) return;
  if (policy.shell === 'sql') checkSqlCall(call);
  else checkReader(call, run);
}

/** These load the project's code even to print their version, so only an agent that may run them can ask. */
function asksRunnerVersion(
  { words: [program, question, ...more], settings }: Call,
  steps: Step[],
): boolean {
  const name = ['pnpm', 'yarn', 'poetry', 'pytest', 'mvn'].find((runner) =>
    isWord(program, runner),
  );
  const onlyAsks = isWord(question, '--version') && more.length + settings.length === 0;
  return name !== undefined && onlyAsks && steps.some((step) => isWord(step.words[0], name));
}

/** `npm run test` and `npm t` are `npm test`. */
function withoutAliases(words: Arg[]): Arg[] {
  const [manager, ...args] = words;
  if (!manager?.exact || !/^(npm|pnpm|yarn)$/.test(manager.text)) return words;
  if (isWord(args[0], 'run') && isWord(args[1], 'test')) return [manager, ...args.slice(1)];
  return manager.text === 'npm' && isWord(args[0], 't')
    ? [manager, exactArg('test'), ...args.slice(1)]
    : words;
}

function sameWord(own: Arg | undefined, word: Arg | undefined): boolean {
  return own?.exact ? isWord(word, own.text) : own?.source === word?.source;
}

/** How many words at the start of the call are the step's own, or 0 if it is another command. */
function matchedWords(step: Step, words: Arg[], project: Project): number {
  const own = withoutAliases(step.words);
  const differsAt = own.findIndex((word, index) => !sameWord(word, words[index]));
  if (differsAt < 0) return own.length;
  // `go test ./...` also stands for `go test ./pkg`, but a folder after an option may be that option's value.
  const isTarget = (word: Arg): boolean =>
    !word.text.startsWith('-') &&
    (!word.exact ||
      /\*|\.\.\.$/.test(word.text) ||
      isFolder(path.resolve(project.root, ...step.moves, word.text)));
  const start = own.slice(0, differsAt).map((word) => word.text);
  const afterOption = /^-(?!(v|q|x|race|-test)$)[^=]*$/.test(start.at(-1) ?? '');
  return runnerOf(start)?.narrows && !afterOption && own.slice(differsAt).every(isTarget)
    ? differsAt
    : 0;
}

function checkStep(step: Step, call: Call, count: number, project: Project): void {
  const ownWords = withoutAliases(step.words).map((word) => word.text);
  const runner = runnerForStep(ownWords, step.alone);
  const way = `Run it as allowed, with filters at most: ${step.entry} ${runner.example}`;
  const missing = step.settings.find(
    (own) => !call.settings.some((setting) => sameWord(own, setting)),
  );
  if (missing) refuse(`the command is allowed only with ${quoted(missing.source)}`, way);
  for (const setting of call.settings) {
    if (!step.settings.some((own) => sameWord(own, setting))) checkSetting(setting);
  }
  const folder = call.folder === undefined ? undefined : realPath(call.folder);
  const homes = [project.root, project.start].map((base) =>
    realPath(path.resolve(base, ...step.moves)),
  );
  // A known runner may also run in a package further down.
  const isHome = (home: string): boolean =>
    folder === home ||
    (runnerOf(ownWords) !== undefined &&
      folder !== undefined &&
      ownPath(home, folder) !== undefined);
  if (folder === undefined || !homes.some(isHome)) {
    refuse(
      'this command may not run in that folder',
      `Run it from the project root: cd "${project.root}" && ${step.entry}`,
    );
  }
  const root = pathBelow(project.root, folder) === undefined ? folder : project.root;
  checkFilters(call.words.slice(0, count), call.words.slice(count), runner, { root, folder, way });
}
