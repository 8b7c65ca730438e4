// Scripts, tasks and subcommands of any program whose name says that they ship something.

import path from 'node:path';
import { readInvocation } from '../commands/invocation.ts';
import { exists } from '../paths/disk.ts';
import { hasOption } from '../programs/options.ts';
import { unlessRefused } from '../refusal.ts';
import { sourceOf } from '../shell/args.ts';
import { isWriter } from './changes.ts';
import { splitOptions } from './options.ts';
import { readManagerCall } from './project-scripts.ts';
import { isOneOf, texts } from './tables.ts';
import type { Risk, Run } from './types.ts';

const SHIPPING_VERBS = 'deploy|publish|release|push|upload';
const TASK_RUNNERS =
  'make|gmake|just|task|rake|mvn|mvnw|gradle|gradlew|turbo|nx|lerna|invoke|mage|sbt|mise|poe';
/** After these, such a word is a folder, or a build into one. */
const SHIP_NOTHING = 'cd|pushd|dotnet|mix';

export function findShippingRisk(name: string, run: Run): Risk | undefined {
  const command = findShippingCommand(name, run);
  return command ? { command, effect: 'publishes or deploys, going by its name' } : undefined;
}

function findShippingCommand(name: string, { words, folder }: Run): string | undefined {
  const [program, ...args] = words;
  if (!program) return undefined;
  const isFile = !program.exact || /[./]/.test(program.text);
  if (isFile && isNamedForShipping(name)) return program.exact ? program.text : name;

  const call = readManagerCall(name, args);
  const script = call?.verb === 'exec' ? undefined : call?.words[0];
  if (script && isNamedForShipping(script.text)) {
    return sourceOf(words.slice(0, words.indexOf(script) + 1));
  }

  if (isOneOf(name, TASK_RUNNERS)) {
    const parsed = splitOptions(args, '-C -f -p -P -x --filter --tests');
    const tasks = texts(parsed.operands).filter((word) => !word.includes('='));
    // `make release` is as often a build, so its recipe decides.
    const task = tasks.find(
      (one) => isNamedForShipping(one) && `${name} ${one}` !== 'make release',
    );
    return task && !hasOption(parsed, '-n') ? `${program.source} ${task}` : undefined;
  }

  const verb = args[0]?.text ?? '';
  if (!isOneOf(verb, SHIPPING_VERBS) || isOneOf(name, SHIP_NOTHING) || isWriter([name]))
    return undefined;
  // In `pytest deploy`, it names what to test.
  const here = folder ?? '';
  const isOperand = unlessRefused(() => readInvocation(words, here)) !== undefined;
  const isFolder = !isFile && exists(path.resolve(here, verb));
  return isOperand || isFolder ? undefined : `${program.source} ${verb}`;
}

/** True for `deploy:prod` and `publish.sh`, and false for `build:release` or `test-deploy.sh`. */
function isNamedForShipping(name: string): boolean {
  const lowerCase = name.toLowerCase();
  if (!SHIPPING_VERBS.split('|').some((verb) => lowerCase.includes(verb))) return false;
  const words = name
    .replace(/\.\w+$/, '')
    .replace(/(?<=[a-z])(?=[A-Z])/g, '-')
    .toLowerCase()
    .split(/[^a-z]+/);
  const has = (choices: string): boolean => words.some((word) => isOneOf(word, choices));
  if (has('test|tests|spec|check|lint|dry|notes|verify|validate|local|status')) return false;
  if (has('deploy|publish') || words.at(-1) === 'push') return true;
  return has('release') && !has('build|assemble|bundle|compile|package|run|install');
}
