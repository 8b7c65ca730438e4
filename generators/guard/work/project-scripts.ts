// The project's own scripts that package managers and task runners start.
import path from 'node:path';
import { type ManagerCall, parseManagerCall } from '../commands/managers.ts';
import { scriptLines, selectedPackages } from '../commands/packages.ts';
import { unlessRefused } from '../refusal.ts';
import { exactArg } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import { splitOptions } from './options.ts';
import { findRecipes } from './recipes.ts';
import { isOneOf } from './tables.ts';
import type { Run, Started } from './types.ts';
import { wildcardPattern } from './words.ts';

/** Undefined for a program that runs no such scripts. */
export function findProjectScripts(name: string, run: Run): Started[] | undefined {
  const { folder } = run;
  const args = run.words.slice(1);
  if (folder === undefined) return undefined;
  if (isOneOf(name, 'make|gmake|just')) return findRecipes(name, args, folder);
  const { operands } = splitOptions(args, '-F --filter --scope');
  if (isOneOf(name, 'npm-run-all|run-s|run-p')) return namedScripts(operands, folder, false);
  if (isOneOf(name, 'turbo|lerna')) return namedScripts(operands, folder, true);
  const call = readManagerCall(name, args);
  if (!call) return undefined;
  const [script, ...rest] = call.words;
  const from = path.resolve(folder, ...call.moves);
  const scripts = call.verb === 'exec' ? [] : scriptsOfCall(call, script?.text ?? '', rest, from);
  // Of `pnpm jest` and `pnpm install`, only the first starts a program.
  const isProgram = call.verb === 'exec' || (scripts.length === 0 && !isOwnCommand(call));
  return isProgram ? [{ words: call.words, folder: from }] : scripts;
}

/** The call of a package manager, with `npm start` read as `npm run start`. */
export function readManagerCall(name: string, args: Arg[]): ManagerCall | undefined {
  const isShort = name === 'npm' && isOneOf(args[0]?.text, 'start|stop|restart');
  return parseManagerCall([exactArg(name), ...(isShort ? [exactArg('run')] : []), ...args]);
}

function isOwnCommand({ manager, words }: ManagerCall): boolean {
  return manager === 'npm' || isOneOf(words[0]?.text, 'install|rm|unlink|patch|env|init');
}

function scriptsOfCall(call: ManagerCall, name: string, args: Arg[], folder: string): Started[] {
  // A manifest that does not parse stops the package manager too.
  const packages = unlessRefused(() => selectedPackages(call, folder)) ?? [];
  return packages.flatMap((found) => {
    const lines = (prefix: string): string[] => scriptLines(call.manager, found, prefix + name);
    if (lines('').length === 0) return [];
    const start = (line: string, given: Arg[]): Started => ({
      code: exactArg(given.length > 0 ? `${line} "$@"` : line),
      args: [exactArg('sh'), ...given],
      folder: found.folder,
      name,
    });
    const added = args[0]?.text === '--' ? args.slice(1) : args;
    const hooks = [...lines('pre'), ...lines('post')];
    return [
      ...lines('').map((line) => start(line, added)),
      ...hooks.map((line) => start(line, [])),
    ];
  });
}

/** For `run-s build:* test`, or `turbo run build` in every package. */
function namedScripts(names: Arg[], folder: string, allPackages: boolean): Started[] {
  const call = { ...(readManagerCall('npm', [exactArg('test')]) as ManagerCall), allPackages };
  const packages = unlessRefused(() => selectedPackages(call, folder)) ?? [];
  const known = new Set(packages.flatMap(({ manifest }) => Object.keys(manifest.scripts ?? {})));
  const patterns = names.map(
    ({ script, text }) => new RegExp(`^${wildcardPattern(script ?? text)}$`),
  );
  return [...known]
    .filter((script) => patterns.some((pattern) => pattern.test(script)))
    .flatMap((script) => scriptsOfCall(call, script, [], folder));
}
