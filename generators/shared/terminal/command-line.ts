import { escapeControls } from './text.ts';

interface PackageManager {
  /** Starts a run that creates agents. Arguments follow it directly. */
  create: string;
  /** Starts any other command. */
  run: string;
  /** Whether it keeps the flags before `--` for itself, and drops the `--`. */
  keepsFlags: boolean;
  /** It hands the arguments to a shell without their quotes, which splits and expands them. */
  dropsQuotes?: true;
}

const NPM: PackageManager = {
  create: 'npm create subagent --',
  run: 'npx create-subagent',
  keepsFlags: true,
};

const MANAGERS: [userAgent: RegExp, PackageManager][] = [
  [/^npm\//, NPM],
  [
    /^pnpm\//,
    { create: 'pnpm create subagent', run: 'pnpm dlx create-subagent', keepsFlags: false },
  ],
  // Yarn 1 has no dlx, but its create passes a command's name on like any argument.
  [
    /^yarn\/1\./,
    {
      create: 'yarn create subagent',
      run: 'yarn create subagent',
      keepsFlags: false,
      dropsQuotes: true,
    },
  ],
  [
    /^yarn\//,
    { create: 'yarn create subagent', run: 'yarn dlx create-subagent', keepsFlags: false },
  ],
  [/^bun\//, { create: 'bun create subagent', run: 'bunx create-subagent', keepsFlags: false }],
];

/** The manager that started this run, or npm where the program was called directly. */
export function packageManager(): PackageManager {
  const userAgent = process.env.npm_config_user_agent ?? '';
  return MANAGERS.find(([pattern]) => pattern.test(userAgent))?.[1] ?? NPM;
}

/** One of our commands as the user would type it. `args` are already quoted for the shell. */
export function commandLine(args: string): string {
  return `${managerFor(args).run} ${args}`;
}

/** The same in backticks, for use in a sentence. */
export function inlineCommand(args: string): string {
  return `\`${commandLine(args)}\``;
}

/** The command that creates agents. Without `args` it starts the wizard. */
export function createLine(args: string = ''): string {
  if (args === '') return packageManager().create.replace(/ --$/, '');
  return `${createPrefix(args)} ${args}`;
}

/** What stands before `args` in that command. */
export function createPrefix(args: string): string {
  return managerFor(args).create;
}

/** npm stands in for a manager that would drop the quotes of these arguments. */
function managerFor(args: string): PackageManager {
  const manager = packageManager();
  return manager.dropsQuotes && /['"]/.test(args) ? NPM : manager;
}

/** One argument, quoted so that it can be pasted into the user's shell and printed safely. */
export function shellWord(word: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word;
  if (process.platform === 'win32') return `"${escapeControls(word).replaceAll('"', '\\"')}"`;
  if (escapeControls(word) === word) return `'${word.replaceAll("'", "'\\''")}'`;
  const escaped = escapeControls(word.replace(/[\\']/g, '\\$&'));
  // Older shells know \x1b but not \u001b. The look-behind skips an escaped backslash.
  const portable = escaped.replace(/(?<=(?<!\\)(?:\\\\)*)\\u00([0-7].)/g, '\\x$1');
  return `$'${portable}'`;
}

export function shellLine(words: string[]): string {
  return words.map(shellWord).join(' ');
}
