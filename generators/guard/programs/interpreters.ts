import { refuseWrite } from '../refusal.ts';
import { exactText, isWord, mayStartWith } from '../shell/args.ts';
import type { Arg, Call, ProgramCheck } from '../types.ts';
import { parseOptions } from './options.ts';
import { PIP } from './packages.ts';
import { checkNoPythonModules } from './project-code.ts';
import { checkSubcommand } from './subcommands.ts';
import { refuseCommand } from './writers.ts';

/** Programs that run code, in the few forms in which they run none of the project's. */
export const INTERPRETERS: Record<string, ProgramCheck> = {
  bash: syntaxCheck(['-n'], /^[^+]/),
  sh: syntaxCheck(['-n'], /^[^+]/),
  // `node --check inspect` would start the debugger.
  node: syntaxCheck(['--check', '-c'], /\.[cm]?js$/),
  python: checkPython,
  python3: checkPython,
};

/** Parses one file without running it. */
function syntaxCheck(flags: string[], fileName: RegExp): ProgramCheck {
  return ([flag, file, ...others], call) => {
    const parsesOnly = flags.some((name) => isWord(flag, name));
    if (!parsesOnly || !file || others.length > 0) refuseCommand(call);
    if (mayStartWith(file, '-') || !fileName.test(exactText(file))) refuseCommand(call);
  };
}

function checkPython(args: Arg[], call: Call): void {
  const isolated = isWord(args[0], '-I');
  const [flag, name, ...rest] = args.slice(isolated ? 1 : 0);
  if (!isWord(flag, '-m')) refuseCommand(call);
  if (isWord(name, 'pip')) {
    const asksVersion = rest.length === 1 && isWord(rest[0], '--version');
    if (!asksVersion) checkSubcommand('pip', PIP, rest, call);
    if (!isolated) checkNoPythonModules(call, 'Use a form such as: pip list');
  } else if (isWord(name, 'json.tool')) {
    checkJsonTool(rest);
    if (!isolated)
      checkNoPythonModules(call, 'Use a form such as: python3 -I -m json.tool file.json');
  } else {
    refuseCommand(call);
  }
}

function checkJsonTool(args: Arg[]): void {
  const way = 'Use a form such as: python3 -I -m json.tool file.json';
  const [input, output] = parseOptions('json.tool', args, {
    options: '--compact --indent= --json-lines --no-ensure-ascii --sort-keys',
    way,
  }).operands;
  if (output || input?.several)
    refuseWrite('json.tool would write to the second file that it is given', way);
}
