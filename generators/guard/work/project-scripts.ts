// The project's own scripts: those of package.json and its like, and the recipes of make and just.
import path from 'node:path';
import { type ManagerCall, parseManagerCall } from '../commands/managers.ts';
import { scriptLines, selectedPackages } from '../commands/packages.ts';
import { readSmallFile } from '../paths/disk.ts';
import { hasOption, valuesOf } from '../programs/options.ts';
import { foldersUpFrom } from '../project.ts';
import { unlessRefused } from '../refusal.ts';
import { exactArg } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import { splitOptions, texts } from './options.ts';
import type { Run, Started } from './types.ts';
import { wildcardPattern } from './words.ts';

const MAX_EXPANSIONS = 5;

/** Undefined for a program that runs no such scripts. */
export function projectScripts(name: string, run: Run): Started[] | undefined {
  const { folder } = run;
  const args = run.words.slice(1);
  if (folder === undefined) return undefined;
  if (/^(g?make|just)$/.test(name)) return recipes(name, args, folder);
  const { operands } = splitOptions(args, '-F --filter --scope');
  if (/^(npm-run-all2?|run-[sp])$/.test(name)) return namedScripts(operands, folder, false);
  if (/^(turbo|lerna)$/.test(name)) return namedScripts(operands, folder, true);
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
  const isShort = name === 'npm' && /^(start|stop|restart)$/.test(args[0]?.text ?? '');
  return parseManagerCall([exactArg(name), ...(isShort ? [exactArg('run')] : []), ...args]);
}

function isOwnCommand({ manager, words }: ManagerCall): boolean {
  return manager === 'npm' || /^(install|rm|unlink|patch|env|init)$/.test(words[0]?.text ?? '');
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

interface Recipe {
  needs: string[];
  lines: string[];
}

/** The lines that these targets run, with those of the targets that they need. */
function recipes(program: string, args: Arg[], from: string): Started[] {
  const parsed = splitOptions(args, '-C -f --directory --file --justfile');
  if (hasOption(parsed, '-n', '--dry-run', '--list', '--version')) return [];
  const start = path.resolve(from, ...texts(valuesOf(parsed, '-C', '--directory')));
  const isJust = program === 'just';
  const usual = isJust
    ? ['justfile', 'Justfile', '.justfile']
    : ['GNUmakefile', 'makefile', 'Makefile'];
  const given = texts(valuesOf(parsed, '-f', '--file', '--justfile'));
  const files = (isJust ? foldersUpFrom(start) : [start]).flatMap((folder) =>
    (given.length > 0 ? given : usual).map((name) => path.resolve(folder, name)),
  );
  const file = files.find((candidate) => readSmallFile(candidate) !== undefined);
  if (file === undefined) return [];
  const text = (readSmallFile(file) ?? '').replaceAll('\\\n', ' ');
  const rules = readRules(text);
  const goals = texts(parsed.operands).filter((word) => !word.includes('='));
  const first = [...rules.keys()].find((name) => !name.startsWith('.')) ?? '';
  const wanted = new Set(
    goals.length > 0 ? goals : [/^\.DEFAULT_GOAL\W+(\S+)/m.exec(text)?.[1] ?? first],
  );
  const folder = isJust ? path.dirname(file) : start;
  const started: Started[] = [];
  for (const name of wanted) {
    const { needs = [], lines = [] } = rules.get(name) ?? {};
    for (const need of needs) wanted.add(need);
    const scripts = lines.map((line) => (isJust ? justLine(line) : makeLine(line, text)));
    started.push(...scripts.map((script) => ({ code: exactArg(script), folder, name })));
  }
  return started;
}

function readRules(text: string): Map<string, Recipe> {
  const rules = new Map<string, Recipe>();
  const rule = /^@?([\w./-][^:\n]*?)::?(?!=)(.*)((?:\n(?:[ \t].*|#.*|if.*|else|endif|(?=\n)))*)/gm;
  for (const [, targets = '', head = '', body = ''] of text.matchAll(rule)) {
    if (/^\w+\s*[?+]?=/.test(targets)) continue;
    const [needs = '', ...inline] = head.replace(/#.*/, '').split(';');
    const lines = [inline.join(';'), ...(body.match(/^[ \t].*/gm) ?? [])];
    for (const target of targets.trim().split(/\s+/)) {
      const recipe = rules.get(target) ?? { needs: [], lines: [] };
      recipe.needs.push(...(needs.match(/[\w./-]+/g) ?? []));
      recipe.lines.push(...lines.map((line) => line.replace(/^[\s@+-]+/, '')).filter(Boolean));
      rules.set(target, recipe);
    }
  }
  return rules;
}

/** `$_` stands for a value that is not known. */
function justLine(line: string): string {
  return line.replace(/\{\{.*?\}\}/g, '$${_}');
}

function makeLine(line: string, makefile: string): string {
  const value = (name: string): string | undefined =>
    name === 'MAKE'
      ? 'make'
      : new RegExp(`^${name}[ \\t]*[:?]*=[ \\t]*([^#\\n]*)`, 'm').exec(makefile)?.[1];
  let text = line;
  for (let round = 0; round < MAX_EXPANSIONS; round++) {
    text = text.replace(
      /\$\$|\$[({](\w+)[)}]/g,
      (all, name) => (name && value(name)?.trim()) ?? all,
    );
  }
  const reference = /\$\$|\$\((?:[^()]|\([^()]*\))*\)|\$\{[^}]*\}|\$./g;
  return text.replace(reference, (found) => (found === '$$' ? '$' : `\${_}`));
}
