import { entryText, parseEntry } from './commands/entries.ts';
import { checkWithProjectCommands } from './commands/match.ts';
import type { Context } from './context.ts';
import { checkEdit } from './paths/edits.ts';
import { memoryFolder } from './paths/memory.ts';
import { managesFiles, type Policy } from './policy.ts';
import { quoted, refusalOf, refuse } from './refusal.ts';
import { SQL_WAY } from './sql/clients.ts';
import { checkForAccidents } from './work/judge.ts';

const MAX_COMMAND_BYTES = 100_000;
const READING_TOOLS = ['Read', 'Grep', 'Glob'];
const EDITING_TOOLS = ['Write', 'Edit', 'NotebookEdit'];
const READERS = 'git diff/log/show/status, grep, find, ls, cat, sed -n or jq';

/** Returns if the tool call may run, and throws a Refusal if not. */
export function decide(tool: string, input: Record<string, unknown>, context: Context): void {
  const refusal = refusalOf(() => checkTool(tool, input, context));
  if (!refusal) return;
  const isEdit = EDITING_TOOLS.includes(tool);
  refusal.way ??= isEdit ? editingWay(context) : shellWay(context.policy);
  refusal.writes ||= isEdit;
  throw refusal;
}

function checkTool(tool: string, input: Record<string, unknown>, context: Context): void {
  if (READING_TOOLS.includes(tool)) return;
  if (tool === 'Bash' || tool === 'Monitor') {
    checkCommandLine(textField(input, 'command'), context);
  } else if (tool === 'PowerShell') {
    refuse('the guard cannot read PowerShell', 'Run the command with the Bash tool.');
  } else if (EDITING_TOOLS.includes(tool)) {
    checkEdit(textField(input, tool === 'NotebookEdit' ? 'notebook_path' : 'file_path'), context);
  } else {
    refuse(`the guard does not know the tool ${quoted(tool)}`);
  }
}

function checkCommandLine(command: string, context: Context): void {
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
    refuse('the command is over 100 kB', 'Send a shorter one.');
  }
  const { shell, run, deny } = context.policy;
  const hasPattern = run.some((entry) => parseEntry(entry).takesArguments);
  if (shell !== 'work') checkWithProjectCommands(command, context);
  if (shell === 'work' || deny.length > 0 || hasPattern) checkForAccidents(command, context);
}

function textField(input: Record<string, unknown>, name: string): string {
  const value = input[name];
  if (typeof value !== 'string' || value.trim() === '') refuse(`the call has no ${name}`);
  return value;
}

function editingWay({ policy: { edit, memory }, agent, project }: Context): string {
  const files =
    edit.length > 0
      ? `You may write ${codeList(edit)}, from the project root.`
      : 'Describe the change in your answer.';
  if (!memory) return files;
  return `${files} Keep notes as .md files in ${memoryFolder(memory, agent, project.cwd)}.`;
}

/** The second line of a refusal that has no advice of its own. */
function shellWay(policy: Policy): string {
  const { shell, run, edit } = policy;
  if (shell === 'work') {
    const paths = edit.length > 0 ? `${codeList(edit)} in the project, and ` : '';
    return `You may change ${paths}files in the temp folder. Leave anything else to your caller.`;
  }
  const commands = codeList(run.map(entryText));
  if (shell === 'sql') return run.length > 0 ? `${SQL_WAY} Or run ${commands}.` : SQL_WAY;
  let editing = edit.length > 0 ? 'Change files with Write or Edit. ' : '';
  if (managesFiles(policy)) editing += `Use mkdir, mv, cp and rm only on ${codeList(edit)}. `;
  if (run.length > 0) return `${editing}Run ${commands}, or read with ${READERS}.`;
  if (editing) return `${editing}In Bash, read with ${READERS}.`;
  return `This agent only reads: use ${READERS}.`;
}

function codeList(entries: string[]): string {
  return entries.map((entry) => `\`${entry.trim()}\``).join(', ');
}
