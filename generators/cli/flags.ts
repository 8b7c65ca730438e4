import { type Command, Option } from 'commander';
import { HOOK_KINDS } from '../wiring/files.ts';
import { repeatable } from './command.ts';

export function addAgentFlags(command: Command): Command {
  return command
    .option('--description <text>', 'when Claude should delegate to it')
    .option('--tools <a,b>', 'the tool allowlist')
    .option('--model <model>', 'inherit, haiku, sonnet, opus or a full id')
    .option('--max-turns <n>', 'stop the agent after this many turns')
    .option('--color <color>', 'its colour in Claude Code')
    .option('--field <key=value>', 'any other frontmatter field; repeatable', repeatable)
    .option('--prompt <text>', 'the system prompt, for the template custom')
    .option('--prompt-file <file>', 'the same, from a file')
    .option('--set <key=value>', 'answer a question; repeatable', repeatable)
    .option('--answers <file>', 'answers from a YAML or JSON file')
    .addOption(new Option('--hook <kind>', 'the PreToolUse hook').choices(HOOK_KINDS))
    .option('--allow-command <cmd>', 'let this command through; repeatable', repeatable)
    .option('--allow-path <glob>', 'let edits here through; repeatable', repeatable)
    .option('--from <source>', 'a folder, git URL or github:owner/repo, with an optional #ref')
    .option('--trust', "consent to a source's scripts, servers and powers")
    .option('--no-probe', 'do not ask Claude Code whether it loads')
    .addOption(new Option('--require-probe', 'fail if the probe cannot run').conflicts('probe'))
    .option('--claude <path>', 'the claude to probe with');
}

export function addWriteFlags(command: Command, force: string): Command {
  return command
    .option('--user', 'user scope, instead of this project')
    .option('-y, --yes', 'never ask')
    .option('--force', force)
    .option('--dry-run', 'show the plan and write nothing');
}
