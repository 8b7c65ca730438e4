import { type Command, Option, type OptionValues } from 'commander';
import type { Context, Outcome } from '../shared/command.ts';

/** A flag with no value. `help` declares `--name`, and `negatedHelp` declares `--no-name`. */
interface BooleanFlag {
  help?: string;
  negatedHelp?: string;
  short?: string;
  /** The key of a flag that cannot be given with this one. */
  conflicts?: string;
}

interface ValueFlag {
  /** What the help calls the value. */
  value: string;
  help: string;
}

type FlagOfType<Value> = [Value] extends [boolean]
  ? BooleanFlag
  : [Value] extends [string[]]
    ? ValueFlag & { repeatable: true }
    : string extends Value
      ? ValueFlag
      : ValueFlag & { choices: readonly Value[] };

/**
 * One declaration for each key of a handler's flags, of the kind that the key's type needs. The key
 * `dryRun` is the flag `--dry-run`. Every command has `--dir` and `--json`, and may have `--yes`.
 */
export type FlagTable<Flags> = {
  [Key in Exclude<keyof Flags, 'dir' | 'json'>]-?: FlagOfType<NonNullable<Flags[Key]>>;
} & { yes?: BooleanFlag };

type AnyFlag = BooleanFlag & { value?: string; repeatable?: true; choices?: readonly string[] };

interface CommandModule<Flags> {
  run(operands: string[], flags: Flags, context: Context): Promise<Outcome> | Outcome;
}

interface CommandHelp {
  /** The name and its operands, as in `check [path...]`. */
  signature: string;
  summary: string;
  /** The arguments of each, which the help puts after the package manager's own command. */
  examples: string[];
}

/** What the parser needs of a command. Its code loads only when it runs, for a quick start. */
export interface CommandSpec extends CommandHelp {
  flags: (command: Command) => void;
  load: () => Promise<CommandModule<OptionValues>>;
}

/** The compiler holds `flags` to the type that the loaded `run` takes: no key more, none less. */
export function defineCommand<Flags extends OptionValues>(
  definition: CommandHelp & {
    load: () => Promise<CommandModule<Flags>>;
    flags: NoInfer<FlagTable<Flags>>;
  },
): CommandSpec {
  const flags = (command: Command): void => {
    for (const [key, flag] of Object.entries<AnyFlag>(definition.flags)) {
      for (const option of optionsFor(key, flag)) command.addOption(option);
    }
  };
  return { ...definition, flags };
}

function optionsFor(key: string, flag: AnyFlag): Option[] {
  const name = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const options: Option[] = [];
  if (flag.help) {
    let syntax = `--${name}`;
    if (flag.short) syntax = `-${flag.short}, ${syntax}`;
    if (flag.value) syntax = `${syntax} <${flag.value}>`;
    const option = new Option(syntax, flag.repeatable ? `${flag.help}; repeatable` : flag.help);
    if (flag.repeatable) option.argParser(repeatable);
    if (flag.choices) option.choices(flag.choices);
    if (flag.conflicts) option.conflicts(flag.conflicts);
    options.push(option);
  }
  if (flag.negatedHelp) options.push(new Option(`--no-${name}`, flag.negatedHelp));
  return options;
}

function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
