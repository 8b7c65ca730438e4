import type { Policy } from '../../generators/wiring/files.ts';
import { checkWithProjectCommands } from './commands/match.ts';
import { checkEdit } from './paths/edits.ts';
import { checkReader } from './programs/readers.ts';
import { quoted, refusalOf, refuse } from './refusal.ts';
import { checkScript } from './shell/walk.ts';
import { checkSqlCall, SQL_WAY } from './sql/clients.ts';
import type { Call, Context } from './types.ts';

const MAX_COMMAND_BYTES = 100_000;
const READING_TOOLS = ['Read', 'Grep', 'Glob'];
const EDITING_TOOLS = ['Write', 'Edit', 'NotebookEdit'];
const READERS = 'git diff/log/show/status, grep, find, ls, cat, sed -n or jq';

/** Returns if the tool call may run, and throws a Refusal if not. */
export function decide(tool: string, input: Record<string, unknown>, context: Context): void {
  const refusal = refusalOf(() => checkTool(tool, input, context));
  if (refusal) refuse(refusal.message, refusal.way ?? usualWay(tool, context.policy));
}

function checkTool(tool: string, input: Record<string, unknown>, context: Context): void {
  if (READING_TOOLS.includes(tool)) return;
  if (tool === 'Bash' || tool === 'Monitor') {
    checkCommandLine(textField(input, 'command'), context);
  } else if (tool === 'PowerShell') {
    refuse('the guard cannot read PowerShell', 'Run the command with the Bash tool.');
  } else if (EDITING_TOOLS.includes(tool)) {
    if (context.policy.kind !== 'paths')
      refuse('this agent does not change files', 'Describe the change in your answer.');
    checkEdit(textField(input, tool === 'NotebookEdit' ? 'notebook_path' : 'file_path'), context);
  } else {
    refuse(`the guard does not know the tool ${quoted(tool)}`);
  }
}

function checkCommandLine(command: string, context: Context): void {
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES)
    refuse('the command is over 100 kB', 'Send a shorter one.');
  const { policy, project } = context;
  if (policy.kind === 'commands') checkWithProjectCommands(command, policy.allow, project);
  else checkScript(command, project.cwd, policy.kind === 'sql' ? checkSqlCall : checkReadOnlyCall);
}

function checkReadOnlyCall(call: Call): void {
  checkReader(call, checkReadOnlyCall);
}

function textField(input: Record<string, unknown>, name: string): string {
  const value = input[name];
  if (typeof value !== 'string' || value.trim() === '') refuse(`the call has no ${name}`);
  return value;
}

/** The second line of a refusal that has no advice of its own. */
function usualWay(tool: string, { kind, allow }: Policy): string {
  const allowed = allow.map((entry) => `\`${entry.trim()}\``).join(', ') || 'nothing';
  if (kind === 'sql') return SQL_WAY;
  if (kind === 'commands') return `Run ${allowed}, or read with ${READERS}.`;
  if (kind !== 'paths') return `This agent only reads: use ${READERS}.`;
  if (EDITING_TOOLS.includes(tool)) return `You may write ${allowed}, from the project root.`;
  return `Change files with Write or Edit. In Bash, read with ${READERS}.`;
}
