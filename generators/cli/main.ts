import { realpathSync } from 'node:fs';
import { Command } from 'commander';
import { asRefusal } from '../errors.ts';
import { COMMANDS } from './commands/index.ts';

const program = new Command('create-subagent');
for (const spec of COMMANDS) {
  const command = program.command(spec.signature).description(spec.summary);
  spec.flags?.(command);
  command.option('--dir <dir>').option('--json');
  command.action(async () => {
    const flags = command.opts();
    try {
      const { run } = await spec.load();
      const context = { cwd: realpathSync(flags.dir ?? '.'), env: process.env, interactive: false };
      const outcome = await run(command.args, flags as never, context);
      console.log(flags.json ? JSON.stringify(outcome.json) : outcome.text);
      process.exitCode = outcome.exitCode;
    } catch (error) {
      const { message, hint, exitCode } = asRefusal(error);
      if (flags.json) console.log(JSON.stringify({ error: { message, hint } }));
      else console.error(`${message}\n${hint}`);
      process.exitCode = exitCode;
    }
  });
}
await program.parseAsync();
