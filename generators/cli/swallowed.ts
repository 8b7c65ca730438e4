import type { Command, Option } from 'commander';
import fs from 'fs-extra';
import { COLORS } from '../claude/fields.ts';
import { UsageError } from '../shared/errors.ts';
import { packagePath } from '../shared/paths.ts';
import { shellLine } from '../shared/terminal/command-line.ts';

/** One use of a flag that npm kept. */
interface SwallowedFlag {
  option: Option;
  value: string | undefined;
}

/** Removes the last stray word that fits from the arguments, and gives it. */
type TakeWord = (fits: (word: string) => boolean) => string | undefined;

// npm passes a swallowed flag's value on as a stray word, so values are told apart by shape.
const VALUE_SHAPES: Record<string, RegExp> = {
  '--model': /^(haiku|sonnet|opus|fable|best|inherit|claude-)\S*$/i,
  '--max-turns': /^\d+$/,
  '--claude-version': /^\d+\.\d+/,
  '--field':
    /^(?:permissionMode|effort|memory|skills|background|isolation|disallowedTools|mcpServers)=/,
  '--set': /^\w+=/,
  '--tools': /^[A-Z]\w*(, ?\w+)*$/,
  '--from': /^\S*[:/]\S*$/,
};
// npm takes these for its own settings and leaves no variable, so only the stray word shows them.
const NPM_SETTING_SHAPES: Record<string, RegExp> = {
  '--color': new RegExp(`^(${COLORS.join('|')})$`),
  '--description': /\s/,
  '--format': /^(github|sarif)$/,
};
// `npx --yes` sets the first, the second is honoured, and the others are npm's own.
const IGNORED_VARIABLES = ['--yes', '--dry-run', '--version', '--color', '--description'];

/** Before `--`, npm keeps flags for itself. A run without them is not what the user asked for. */
export function refuseSwallowedFlags(
  program: Command,
  args: string[],
  env: NodeJS.ProcessEnv,
): void {
  if (!['init', 'create', 'exec', undefined].includes(env.npm_command)) return;
  const firstFlag = args.findIndex((arg) => arg.startsWith('-'));
  const words = args.slice(0, firstFlag < 0 ? undefined : firstFlag);
  const passed = args.slice(words.length);
  const command = commandNamed(program, words);
  const take: TakeWord = (fits) => {
    const index = words.findLastIndex((word) => fits(word) && !isOperand(word, command));
    return index < 0 ? undefined : words.splice(index, 1)[0];
  };

  const swallowed = command.options
    .filter(({ long = '' }) => !IGNORED_VARIABLES.includes(long) && !passed.includes(long))
    .flatMap((option) => swallowedUses(option, env));
  const unplacedValues = restoreValues(swallowed, take);
  const flags = swallowed.flatMap(flagWords);
  if (flags.length > 0 || env.npm_command === 'init') {
    for (const { long = '' } of command.options) {
      const shape = NPM_SETTING_SHAPES[long];
      // A single word with no space in it may just as well be a template or a path.
      const value =
        shape && take((word) => shape.test(word) && (words.length > 1 || /\s/.test(word)));
      if (value !== undefined) flags.push(long, value);
    }
  }
  if (flags.length === 0) return;

  const names = new Set(flags.filter((word) => word.startsWith('--')));
  if (env.npm_config_dry_run === 'true') flags.push('--dry-run');
  let advice = 'Put -- before the flags';
  if (unplacedValues.length > 0) advice += `, with each VALUE one of ${shellLine(unplacedValues)}`;
  throw new UsageError(
    `npm kept ${[...names].join(', ')} for itself, so nothing was done.`,
    `${advice}:\n  npm create subagent -- ${shellLine([...words, ...flags, ...passed])}`,
  );
}

/** Gives each flag its value back from the stray words. Returns the words that it cannot place. */
function restoreValues(flags: SwallowedFlag[], take: TakeWord): string[] {
  const lacksValue = ({ option, value }: SwallowedFlag): boolean =>
    option.required && value === undefined;
  for (const flag of flags.filter(lacksValue)) {
    const { long = '', argChoices } = flag.option;
    flag.value = take(
      (word) => argChoices?.includes(word) ?? VALUE_SHAPES[long]?.test(word) ?? false,
    );
  }
  // If only one flag is still without values, the last words are its own.
  const open = flags.filter(lacksValue);
  if (new Set(open.map(({ option }) => option)).size === 1) {
    for (const flag of open.toReversed()) {
      flag.value = take((word) => flag.option.long !== '--name' || !/\s/.test(word));
    }
  }
  return flags
    .filter(lacksValue)
    .flatMap(() => take(() => true) ?? [])
    .toReversed();
}

function flagWords({ option: { long = '', required }, value }: SwallowedFlag): string[] {
  return required ? [long, value ?? 'VALUE'] : [long];
}

function commandNamed(parent: Command, [name, ...rest]: string[]): Command {
  const child = parent.commands.find((command) => command.name() === name);
  return child ? commandNamed(child, rest) : parent;
}

function isOperand(word: string, command: Command): boolean {
  const isCommandName = word === command.name() || word === command.parent?.name();
  return isCommandName || fs.existsSync(packagePath('registry', `${word}.yaml`));
}

/** Reads the variable that npm sets for a flag that it kept. "true" stands for a lost value. */
function swallowedUses(option: Option, env: NodeJS.ProcessEnv): SwallowedFlag[] {
  const variable = env[`npm_config_${option.name().replace(/^no-/, '').replaceAll('-', '_')}`];
  if (variable === undefined) return [];
  if (!option.required) {
    const valuesWhenGiven = option.negate ? ['', 'false'] : ['true'];
    return valuesWhenGiven.includes(variable) ? [{ option, value: undefined }] : [];
  }
  const values = variable.split('\n').filter(Boolean);
  return values.map((value) => ({ option, value: value === 'true' ? undefined : value }));
}
