// The command lines of package managers that run a project's scripts.
import type { Arg } from '../types.ts';

/** One use of npm, pnpm, yarn, bun, deno or composer to start a script or an installed program. */
export interface ManagerCall {
  manager: string;
  /** `either`: a script of that name if there is one, and otherwise a program. */
  verb: 'run' | 'exec' | 'either';
  /** The script or program, and the arguments that reach it. */
  words: Arg[];
  /** The names, paths or patterns that pick workspace packages. */
  selectors: string[];
  allPackages: boolean;
  /** The folders that it is told to work in. */
  moves: string[];
  /** Its own options that the guard does not know. */
  unknownOptions: string[];
}

interface ManagerSyntax {
  selector?: RegExp;
  all?: RegExp;
  folder?: RegExp;
  harmless: RegExp;
  run: RegExp;
  exec?: RegExp;
  /** It keeps every option before `--` for itself, even after the script's name. */
  needsDashes?: boolean;
  /** `pnpm lint` is short for `pnpm run lint`, unless the word matches this. */
  builtins?: RegExp;
}

const SCRIPT_MANAGERS: Record<string, ManagerSyntax> = {
  npm: {
    selector: /^(-w|--workspace)$/,
    all: /^(-ws|--ws|--workspaces)$/,
    folder: /^--prefix$/,
    harmless:
      /^(-s|-q|--(silent|quiet|verbose|run|if-present|no-color|no|no-install|include-workspace-root|loglevel=\w+))$/,
    run: /^run(-script)?$/,
    exec: /^(exec|x)$/,
    needsDashes: true,
  },
  pnpm: {
    selector: /^(-F|--filter)$/,
    all: /^(-r|-w|--recursive|--workspace-root)$/,
    folder: /^(-C|--dir)$/,
    harmless:
      /^(-s|--(silent|if-present|(no-)?color|no-bail|stream|parallel|sequential|aggregate-output|workspace-concurrency=\d+|reporter=(silent|append-only)))$/,
    run: /^run(-script)?$/,
    exec: /^exec$/,
    builtins: /^dlx$/,
  },
  yarn: {
    folder: /^--cwd$/,
    harmless: /^(-s|-[Aptvi]+|--(silent|all|parallel|topological(-dev)?|verbose|interlaced))$/,
    run: /^run$/,
    exec: /^exec$/,
    builtins: /^dlx$/,
  },
  bun: {
    selector: /^(-F|--filter)$/,
    all: /^--workspaces$/,
    folder: /^--cwd$/,
    harmless: /^--(silent|bun|if-present)$/,
    run: /^run$/,
    builtins: /^(test|build|x)$/,
  },
  deno: { harmless: /^(-q|--quiet)$/, run: /^task$/ },
  composer: {
    harmless: /^(-q|-n|--(quiet|no-interaction|no-ansi))$/,
    run: /^run(-script)?$/,
    exec: /^exec$/,
    needsDashes: true,
    builtins: /^$/,
  },
};

/**
 * Names that no package manager has a command for, so that `pnpm NAME` can only mean the script.
 */
const SCRIPT_NAME =
  /^(tests?|spec|e2e|unit|integration|coverage|lint|build|typecheck|type-check|check-types)([:_-][\w:.-]*)?$|^\w[\w.-]*:[\w:.-]+$/;

export function parseManagerCall([program, ...args]: Arg[]): ManagerCall | undefined {
  const manager = program?.exact ? program.text : '';
  if (!Object.hasOwn(SCRIPT_MANAGERS, manager)) return undefined;
  const syntax = SCRIPT_MANAGERS[manager] as ManagerSyntax;
  const call: ManagerCall = {
    manager,
    verb: 'either',
    words: [],
    selectors: [],
    allPackages: false,
    moves: [],
    unknownOptions: [],
  };
  const rest = [...args];
  for (let arg = rest.shift(); arg; arg = rest.shift()) {
    if (arg.exact && arg.text === '--') break;
    if (arg.text.startsWith('-') || (!arg.exact && arg.text === '')) {
      readManagerOption(arg, rest, syntax, call);
    } else if (call.words.length > 0 || !readVerb(arg, rest, syntax, call)) call.words.push(arg);
    if (call.words.length > 0 && !syntax.needsDashes) break;
  }
  call.words.push(...rest);
  return call.verb === 'either' ? expandShorthand(call, syntax) : call;
}

export function needsDashes(manager: string): boolean {
  return SCRIPT_MANAGERS[manager]?.needsDashes === true;
}

export function readsPackageJson({ manager }: ManagerCall): boolean {
  return /^(npm|pnpm|yarn|bun)$/.test(manager);
}

/** Every manager of package.json runs the same scripts, and npm installs nothing on the way. */
export function runsSameScripts(own: ManagerCall, given: ManagerCall): boolean {
  return own.manager === given.manager || (given.manager === 'npm' && readsPackageJson(own));
}

function readManagerOption(arg: Arg, rest: Arg[], syntax: ManagerSyntax, call: ManagerCall): void {
  const [, name = '', attached] = /^([^=]*)(?:=(.*))?$/s.exec(arg.exact ? arg.text : '') ?? [];
  const isSelector = syntax.selector?.test(name);
  if (isSelector || syntax.folder?.test(name)) {
    const value = attached ?? takeValue(rest);
    // pnpm hands what stands in brackets to git.
    const isPlain = isSelector ? /^(?!-)[\w@./*{}!^-]+$/.test(value) : /^[^-~]/.test(value);
    if (!isPlain) call.unknownOptions.push(`${name} ${value}`);
    else if (isSelector) call.selectors.push(value);
    else call.moves.push(value);
  } else if (arg.exact && syntax.all?.test(arg.text)) {
    call.allPackages = true;
  } else if (!arg.exact || !syntax.harmless.test(arg.text)) {
    call.unknownOptions.push(arg.source);
  }
}

function takeValue(rest: Arg[]): string {
  const value = rest.shift();
  return value?.exact ? value.text : '';
}

/**
 * Whether the word belongs to the manager's own command, as `run` and yarn's `workspace NAME` do.
 */
function readVerb(arg: Arg, rest: Arg[], syntax: ManagerSyntax, call: ManagerCall): boolean {
  if (call.verb !== 'either' || !arg.exact) return false;
  if (call.manager === 'yarn' && arg.text === 'workspace' && /^[\w@]/.test(rest[0]?.text ?? '')) {
    call.selectors.push(takeValue(rest) || '*');
  } else if (call.manager === 'yarn' && arg.text === 'workspaces') {
    if (!/^(foreach|run)$/.test(rest[0]?.text ?? '')) return false;
    if (takeValue(rest) === 'run') call.verb = 'run';
    call.allPackages = true;
  } else if (syntax.run.test(arg.text)) {
    call.verb = 'run';
  } else if (syntax.exec?.test(arg.text)) {
    call.verb = 'exec';
  } else {
    return false;
  }
  return true;
}

function expandShorthand(call: ManagerCall, { builtins }: ManagerSyntax): ManagerCall | undefined {
  const [first, ...args] = call.words;
  if (!first?.exact || builtins?.test(first.text)) return undefined;
  if (/^p?npm$/.test(call.manager) && /^(t|tst|test)$/.test(first.text)) {
    return { ...call, verb: 'run', words: [{ ...first, text: 'test' }, ...args] };
  }
  if (!builtins) return undefined;
  return SCRIPT_NAME.test(first.text) ? { ...call, verb: 'run' } : call;
}
