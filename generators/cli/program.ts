import { realpathSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import type { Context, Outcome } from '../shared/command.ts';
import { UsageError } from '../shared/errors.ts';
import { isFolder } from '../shared/paths.ts';
import type { CommandSpec } from './command.ts';
import { create } from './commands/create.ts';
import { COMMANDS } from './commands/index.ts';
import { refuseSwallowedFlags } from './swallowed.ts';

interface CommonFlags {
  dir?: string;
  json?: boolean;
  yes?: boolean;
  dryRun?: boolean;
}

/** Parses the arguments and runs the command. Help and the version are printed here and give no outcome. */
export async function runProgram(
  args: string[],
  env: NodeJS.ProcessEnv,
): Promise<Outcome | undefined> {
  let outcome: Outcome | undefined;
  const program = new Command('create-subagent')
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeErr: () => {} })
    .configureHelp({ subcommandTerm: (command) => command.name() });

  const define = (command: Command, spec: CommandSpec): void => {
    spec.flags(command.description(spec.summary));
    command
      .option('--dir <dir>', 'act as if started in this folder')
      .option('--json', 'print one JSON document')
      .addHelpText(
        'after',
        `\nExamples:\n${spec.examples.map((example) => `  ${example}`).join('\n')}`,
      )
      .action(async () => {
        const flags = flagsOf(command, env);
        const { run } = await spec.load();
        outcome = await run(command.args, flags, contextOf(flags, env));
      });
  };
  define(
    program
      .arguments(create.signature)
      .usage('[template...] [options]\n       create-subagent <command> [options]'),
    create,
  );
  const registry = new Command('registry')
    .copyInheritedSettings(program)
    .description("Start and test a team's template repo");
  for (const spec of COMMANDS) {
    const nested = /^registry (.*)/.exec(spec.signature)?.[1];
    define(nested ? registry.command(nested) : program.command(spec.signature), spec);
  }
  program.addCommand(
    registry.addHelpText(
      'after',
      '\nExamples:\n  create-subagent registry init team-agents\n  create-subagent registry check',
    ),
  );
  program.helpCommand(true);

  refuseSwallowedFlags(program, args, env);
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw usageError(error, args);
  }
  return outcome;
}

/** A flag may stand before the command's name too, but none may go unheeded. */
function flagsOf(command: Command, env: NodeJS.ProcessEnv): CommonFlags {
  const flags = command.opts();
  const root = command.parent?.parent ?? command.parent;
  for (const option of root?.options ?? []) {
    const key = option.attributeName();
    if (root?.getOptionValueSource(key) !== 'cli') continue;
    if (!command.options.some(({ long }) => long === option.long)) {
      throw new UsageError(
        `${command.name()} does not take ${option.long}.`,
        `See \`create-subagent ${command.name()} --help\`.`,
      );
    }
    flags[key] = root.getOptionValue(key);
  }
  // npm keeps a --dry-run that comes before `--`. Writing anyway would be the worst way to find out.
  return env.npm_config_dry_run === 'true' ? { ...flags, dryRun: true } : flags;
}

function contextOf({ dir = '.', json, yes }: CommonFlags, env: NodeJS.ProcessEnv): Context {
  if (!isFolder(dir)) {
    throw new UsageError(`--dir ${dir} is not a folder.`, 'Create it first, or name another.');
  }
  const interactive = Boolean(process.stdin.isTTY && process.stdout.isTTY) && !json && !yes;
  return { cwd: realpathSync(dir), env, interactive };
}

function usageError({ code, message }: CommanderError, [first]: string[]): UsageError {
  const isCommand = COMMANDS.some(({ signature }) => signature.split(' ')[0] === first);
  const help = `See \`create-subagent ${isCommand ? `${first} ` : ''}--help\`.`;
  if (code === 'commander.help') return new UsageError('A command is missing or unknown.', help);
  const [cause = '', suggestion] = message.replace(/^error: /, '').split(/\n\((?=Did you mean)/);
  return new UsageError(
    `${cause.charAt(0).toUpperCase()}${cause.slice(1).replace(/\.?$/, '.')}`,
    suggestion?.replace(/\)$/, '') ?? help,
  );
}
