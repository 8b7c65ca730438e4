// The `NAME=value` prefixes of an allowed command.

import { joinAsTyped, ownPath } from '../project.ts';
import { quoted, refusalOf, refuse } from '../refusal.ts';
import { sameWord } from '../runners/filters.ts';
import { runsTests } from '../runners/runner.ts';
import { checkSetting } from '../shell/variables.ts';
import type { Arg, Call, Place } from '../types.ts';
import type { Invocation } from './invocation.ts';
import { isTestScript } from './scripts.ts';

/** These only tune a run of tests. */
const TEST_SETTINGS = [
  /^(APP_ENV|FLASK_ENV|MIX_ENV|RACK_ENV)=test(ing)?$/,
  /^(DEBUG|VERBOSE|RUST_LOG|LOG_LEVEL|DEBUG_PRINT_LIMIT|RUST_TEST_THREADS|PYTHONHASHSEED)=[\w*:,=-]*$/,
  /^(CGO_ENABLED|CARGO_INCREMENTAL|PYTHONUTF8|PYTHONFAULTHANDLER)=[01]$/,
  /^NODE_OPTIONS=( ?--(experimental-vm-modules|no-warnings|no-deprecation|max[-_]old[-_]space[-_]size=\d+))+$/,
  /^(PYTHONWARNINGS=ignore|PYTHONIOENCODING=utf-?8|CARGO_TERM_COLOR=never|XDEBUG_MODE=off)$/,
  /^(QT_QPA_PLATFORM=offscreen|MPLBACKEND=[Aa]gg)$/,
];

/** Only the inherited value is unknown, and the agent cannot set that. */
const EXTENDS_PYTHONPATH = /^PYTHONPATH="?(?:\$PWD(?=[/:])\/*)?([\w./-]*):\$\{?PYTHONPATH\}?"?$/;

/** The call must have the `required` prefixes, and may add harmless ones. */
export function checkPrefixes(
  required: Arg[],
  call: Call,
  own: Invocation | undefined,
  place: Place,
): void {
  const missing = required.find((setting) => !hasSetting(call, setting));
  if (missing) refuse(`the command is allowed only with ${quoted(missing.source)}`);
  const isTests = own && (own.runner ? runsTests(own.runner) : isTestScript(own.script));
  for (const setting of call.settings) {
    const isOwn = required.some((one) => sameWord(one, setting));
    if (!isOwn && !(isTests && tunesTests(setting, place))) checkSetting(setting);
  }
}

/**
 * Those of a script's variables that its runner needs when started directly, or that the call
 * repeats.
 */
export function neededSettings(settings: Arg[], call: Call, place: Place): Arg[] {
  return settings.filter((setting) => {
    // `APP_ENV=test` is harmless to add, but without it the tests may reach another database.
    const choosesEnvironment = /^(APP|FLASK|RACK|RAILS)_ENV=/.test(setting.text);
    const isHarmless = tunesTests(setting, place) || !refusalOf(() => checkSetting(setting));
    return choosesEnvironment || !isHarmless || hasSetting(call, setting);
  });
}

function hasSetting(call: Call, setting: Arg): boolean {
  return call.settings.some((given) => sameWord(setting, given));
}

function tunesTests({ text, exact, source }: Arg, { root, folder }: Place): boolean {
  const added = exact ? /^PYTHONPATH=(.*)$/s.exec(text) : EXTENDS_PYTHONPATH.exec(source);
  const importFolders = added?.[1]?.split(':');
  if (!importFolders) return exact && TEST_SETTINGS.some((form) => form.test(text));
  // The shell expands a `~` in an assignment.
  const isOwn = (name: string): boolean =>
    !name.startsWith('~') && ownPath(root, joinAsTyped(folder, name)) !== undefined;
  return importFolders.every(isOwn);
}
