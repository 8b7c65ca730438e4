import { Command, CommanderError, type OptionValues } from 'commander';
import { version } from '../../package.json';
import { create } from '../commands/create/command.ts';
import type { CommandSpec } from '../commands/define.ts';
import { refuseOtherName } from '../commands/other-names.ts';
import type { Context, Outcome } from '../shared/command.ts';
import { UsageError } from '../shared/errors.ts';
import { resolveFolder } from '../shared/paths.ts';
import {
  commandLine,
  createLine,
  inlineCommand,
  packageManager,
} from '../shared/terminal/command-line.ts';
import { COMMANDS } from './commands.ts';
import { refuseSwallowedFlags } from './swallowed.ts';

const COMMAND_NAMES = COMMANDS.map(({ signature }) => signature.replace(/ .*/, ''));
const REGISTRY_EXAMPLES = ['registry init team-agents', 'registry check'];

/** Parses the arguments and runs the command. Help and the version are printed, with no outcome. */
export async function runCommandLine(
  typed: string[],
  env: NodeJS.ProcessEnv,
): Promise<Outcome | undefined> {
  let outcome: Outcome | undefined;
  const program = buildProgram(async (command, spec) => {
    const flags = readFlags(command, env);
    const { run } = await spec.load();
    outcome = await run(command.args, flags, contextOf(flags, env));
  });
  const keepsFlags = packageManager().keepsFlags;
  const args = withoutSeparator(typed, keepsFlags);
  if (keepsFlags) refuseSwallowedFlags(program, args, env);
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.code === 'commander.unknownOption') refuseOtherName(args[0] ?? '');
    if (error.exitCode !== 0) throw usageError(error, args);
  }
  return outcome;
}

function buildProgram(action: (command: Command, spec: CommandSpec) => Promise<void>): Command {
  const addExamples = (command: Command, examples: string[]): void => {
    const spell = command === program ? createLine : commandLine;
    const lines = examples.map((args) => `  ${spell(args)}`);
    command.addHelpText('after', `\nExamples:\n${lines.join('\n')}`);
  };
  const define = (command: Command, spec: CommandSpec): void => {
    spec.flags(command);
    addExamples(command, spec.examples);
    command
      .description(spec.summary)
      .option('--dir <dir>', 'act as if started in this folder')
      .option('--json', 'print one JSON document')
      .action(() => action(command, spec));
  };

  const program = new Command('create-subagent')
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeErr: () => {} })
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .arguments(create.signature)
    .usage('[template...] [options]\n       create-subagent <command> [options]');
  define(program, create);

  const registry = new Command('registry')
    .copyInheritedSettings(program)
    .description("Start and test a team's template repo");
  addExamples(registry, REGISTRY_EXAMPLES);
  for (const spec of COMMANDS) {
    const nested = /^registry (.*)/.exec(spec.signature)?.[1];
    define(nested ? registry.command(nested) : program.command(spec.signature), spec);
  }
  return program.addCommand(registry).helpCommand(true);
}

/** People type npm's `--` with other managers too, and those pass it on. */
function withoutSeparator(args: string[], keepsFlags: boolean): string[] {
  const index = args.indexOf('--');
  const standsBeforeFlags = index > 0 && !keepsFlags && /^(--\w|-y$)/.test(args[index + 1] ?? '');
  return index === 0 || standsBeforeFlags ? args.toSpliced(index, 1) : args;
}

/**
 * A flag may stand before the command's name too, and is refused if the command does not take it.
 */
function readFlags(command: Command, env: NodeJS.ProcessEnv): OptionValues {
  const flags = command.opts();
  const root = command.parent?.parent ?? command.parent;
  for (const option of root?.options ?? []) {
    const key = option.attributeName();
    if (root?.getOptionValueSource(key) !== 'cli') continue;
    if (!command.options.some(({ long }) => long === option.long)) {
      throw new UsageError(
        `${command.name()} does not take ${option.long}.`,
        `See ${inlineCommand(`${command.name()} --help`)}.`,
      );
    }
    flags[key] = root.getOptionValue(key);
  }
  // npm keeps a --dry-run that comes before `--`. The user still means that nothing be written.
  if (env.npm_config_dry_run === 'true') flags.dryRun = true;
  return flags;
}

function contextOf({ dir = '.', json, yes }: OptionValues, env: NodeJS.ProcessEnv): Context {
  const cwd = resolveFolder(dir);
  if (cwd === undefined) {
    throw new UsageError(`--dir ${dir} is not a folder.`, 'Create it first, or name another.');
  }
  const interactive = Boolean(process.stdout.isTTY && process.stdin.isTTY) && !json && !yes;
  return { cwd, env, interactive, commandNames: COMMAND_NAMES };
}

function usageError({ code, message }: CommanderError, [first]: string[]): UsageError {
  const isCommand = COMMAND_NAMES.includes(first ?? '');
  const help = `See ${inlineCommand(isCommand ? `${first} --help` : '--help')}.`;
  if (code === 'commander.help') return new UsageError('A command is missing or unknown.', help);
  const [cause = '', suggestion] = message.replace(/^error: /, '').split(/\n\((?=Did you mean)/);
  const sentence = cause.charAt(0).toUpperCase() + cause.slice(1).replace(/\.?$/, '.');
  return new UsageError(sentence, suggestion?.replace(/\)$/, '') ?? help);
}
