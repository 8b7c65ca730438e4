import { existsSync } from 'node:fs';
import type { Command, Option } from 'commander';
import { UsageError } from '../shared/errors.ts';
import { packagePath } from '../shared/paths.ts';
import { shellLine } from '../shared/terminal/shell.ts';

// npm passes a swallowed flag's value on as a stray word and forgets the order, so values are told apart by shape.
const VALUE_SHAPES: Record<string, RegExp> = {
  '--model': /^(haiku|sonnet|opus|fable|best|inherit|claude-)\S*$/i,
  '--max-turns': /^\d+$/,
  '--claude-version': /^\d+\.\d+/,
  '--color': /^(red|blue|green|yellow|purple|orange|pink|cyan)$/,
  '--field':
    /^(?:permissionMode|effort|memory|skills|background|isolation|disallowedTools|mcpServers)=/,
  '--set': /^\w+=/,
  '--tools': /^[A-Z]\w*(, ?\w+)*$/,
  '--from': /^\S*[:/]\S*$/,
};
// npm takes these for settings of its own and leaves no variable for them. Only the stray word tells.
const TRACELESS: Record<string, RegExp | undefined> = {
  '--color': VALUE_SHAPES['--color'],
  '--description': /\s/,
  '--format': /^(github|sarif)$/,
};
// `npx --yes` sets the first; the second is honoured; the others are npm's own.
const NOT_A_SIGN = ['--yes', '--dry-run', '--version', '--color', '--description'];

/** Before `--`, npm keeps flags for itself. Running without them would do something that the user did not ask for. */
export function refuseSwallowedFlags(
  program: Command,
  args: string[],
  env: NodeJS.ProcessEnv,
): void {
  if (!['init', 'create', 'exec', undefined].includes(env.npm_command)) return;
  const firstFlag = args.findIndex((arg) => arg.startsWith('-'));
  const words = firstFlag < 0 ? [...args] : args.slice(0, firstFlag);
  const passed = args.slice(words.length);
  const command = commandNamed(program, words);
  const take = (fits: (word: string) => boolean): string | undefined => {
    const index = words.findLastIndex((word) => fits(word) && !isOperand(word, command));
    return index < 0 ? undefined : words.splice(index, 1)[0];
  };

  const lost = command.options
    .filter(({ long = '' }) => !NOT_A_SIGN.includes(long) && !passed.includes(long))
    .flatMap((option) => swallowedValues(option, env).map((value) => ({ option, value })));
  for (const flag of lost.filter(({ option, value }) => option.required && value === undefined)) {
    const { long = '', argChoices } = flag.option;
    flag.value = take(
      (word) => argChoices?.includes(word) ?? VALUE_SHAPES[long]?.test(word) ?? false,
    );
  }
  const open = lost.filter(({ option, value }) => option.required && value === undefined);
  if (open[0] && open.every(({ option }) => option === open[0]?.option)) {
    const wantsOneWord = open[0].option.long === '--name';
    for (const flag of open.toReversed())
      flag.value = take((word) => !(wantsOneWord && /\s/.test(word)));
  }
  const unplaced = open
    .filter(({ value }) => value === undefined)
    .flatMap(() => take(() => true) ?? []);
  const flags = lost.flatMap(({ option, value }) => [
    option.long ?? '',
    ...(option.required ? [value ?? 'VALUE'] : []),
  ]);
  for (const { long = '' } of flags.length > 0 || env.npm_command === 'init'
    ? command.options
    : []) {
    const value = take(
      (word) => TRACELESS[long]?.test(word) === true && (words.length > 1 || /\s/.test(word)),
    );
    if (value !== undefined) flags.push(long, value);
  }
  if (flags.length === 0) return;

  const names = [...new Set(flags.filter((word) => word.startsWith('--')))].join(', ');
  if (env.npm_config_dry_run === 'true') flags.push('--dry-run');
  const fill =
    unplaced.length > 0 ? `, with each VALUE one of ${shellLine(unplaced.toReversed())}` : '';
  const line = `npm create subagent -- ${shellLine([...words, ...flags, ...passed])}`;
  throw new UsageError(
    `npm kept ${names} for itself, so nothing was done.`,
    `Put -- before the flags${fill}:\n  ${line}`,
  );
}

function commandNamed(parent: Command, [name, ...rest]: string[]): Command {
  const child = parent.commands.find((command) => command.name() === name);
  return child ? commandNamed(child, rest) : parent;
}

function isOperand(word: string, command: Command): boolean {
  return (
    [command.name(), command.parent?.name()].includes(word) ||
    existsSync(packagePath('registry', `${word}.yaml`))
  );
}

/** One item for each time npm swallowed the flag: its value if npm kept that too. */
function swallowedValues(option: Option, env: NodeJS.ProcessEnv): (string | undefined)[] {
  const variable = env[`npm_config_${option.name().replace(/^no-/, '').replaceAll('-', '_')}`];
  if (option.negate) return variable === '' || variable === 'false' ? [undefined] : [];
  if (!option.required) return variable === 'true' ? [undefined] : [];
  return (variable?.split(/\n+/) ?? [])
    .filter(Boolean)
    .map((value) => (value === 'true' ? undefined : value));
}
