// Test scripts that no entry names, such as `test:unit` beside an allowed `npm test`.
import path from 'node:path';
import { ownPath, realPath } from '../project.ts';
import { unlessRefused } from '../refusal.ts';
import type { Call, Project } from '../types.ts';
import { commandLineProblem, type Step, stepsOf } from './entries.ts';
import { readInvocation, type ScriptInvocation } from './invocation.ts';
import { readsPackageJson, runsSameScripts } from './managers.ts';
import { type Package, scriptLines, selectedPackages } from './packages.ts';
import { checkPrefixes } from './prefixes.ts';
import { checkAdded, isTestScript } from './scripts.ts';
import { acceptsCall } from './steps.ts';

/** These are refused even where they are missing, so the agent learns that it may not run them. */
const NAMED_FOR_A_CHANGE =
  /clean|deploy|fix|gen|migrate|publish|release|reset|seed|setup|snap|update|watch/;

/** Whether the call starts a test script that runs only what `step` lets the agent run itself. */
export function acceptsOtherScript(step: Step, call: Call, project: Project): boolean {
  if (call.folder === undefined) return false;
  const { root } = project;
  const folder = realPath(call.folder);
  const own = readInvocation(step.words, folder);
  if (!own?.script || !isTestScript(own.script) || !readsPackageJson(own.call)) return false;
  const given = readInvocation(call.words, folder);
  if (!given?.script || !isTestScript(given.script) || given.launcher.length > 0) return false;
  if (!runsSameScripts(own.call, given.call) || ownPath(root, given.folder) === undefined) {
    return false;
  }

  const packages = packagesWithScript(given);
  const runsOnlyAccepted = (found: Package): boolean =>
    callsOfScript(given, found, call)?.every((inner) =>
      unlessRefused(() => acceptsCall(step, inner, project)),
    ) ?? false;
  if (packages.length === 0 && !onlyFails(given)) return false;
  if (!packages.every(runsOnlyAccepted)) return false;

  checkPrefixes(step.settings, call, given, { root, folder });
  checkAdded({ ...given, args: [], call: own.call }, given, { root });
  return true;
}

function packagesWithScript({ call, folder, script }: ScriptInvocation): Package[] {
  return selectedPackages(call, folder).filter(
    (found) => scriptLines(call.manager, found, script).length > 0,
  );
}

/** All that the script would run, or undefined if it does more than start plain commands. */
function callsOfScript(given: ScriptInvocation, found: Package, outer: Call): Call[] | undefined {
  const lines = (prefix: string): string[] =>
    scriptLines(given.call.manager, found, prefix + given.script);
  const [line = '', ...hooks] = ['', 'pre', 'post'].flatMap(lines);
  if (hooks.length > 0 || line.includes('>') || commandLineProblem(line, false)) return undefined;
  const calls = stepsOf(line).map(({ words, settings, moves }) => ({
    words,
    settings: [...outer.settings, ...settings],
    folder: path.resolve(found.folder, ...moves),
    wrapped: true,
  }));
  return calls.length > 0 ? calls : undefined;
}

/** npm and pnpm report a missing script. No package may have it, since `.npmrc` can select some. */
function onlyFails(given: ScriptInvocation): boolean {
  const { call, script } = given;
  const isPlainlyTests = script.startsWith('test:') && !NAMED_FOR_A_CHANGE.test(script);
  if (!/^p?npm$/.test(call.manager) || !isPlainlyTests) return false;
  const everywhere = { ...call, selectors: [], allPackages: true };
  return packagesWithScript({ ...given, call: everywhere }).length === 0;
}
