// Any value on a command line may be a secret, so only what is known to be a name is shown.

import type { Command, Word } from 'unbash';
import { isSubcommand, startsProgram } from '../../shared/command-names.ts';
import { shellNodes } from '../../shared/shell-tree.ts';

export const MASK = '***';
const MAX_LENGTH = 160;

/** Whether a path, as typed in the command, names a file or folder of the project. */
type FileTest = (path: string) => boolean;

/** These spell long options with one dash. Elsewhere `-psecret` is an option with its value. */
const HAS_ONE_DASH_NAMES = /^(go|find|java|terraform|xcodebuild)$/;

const SYNTAX = /^(?:[;&|(){}!]+|if|then|elif|else|fi|for|in|while|until|do|done)$/;

/** The first line of a command, with `***` in place of every value. */
export function maskCommand(command: string, isProjectFile: FileTest): string {
  const whole = command.trim();
  const [line = ''] = whole.slice(0, 4 * MAX_LENGTH).split(/[\r\n]/, 1);
  let shown = '';
  let position = 0;
  for (const node of shellNodes(line)) {
    // A command that starts earlier is inside a word, and was masked with it.
    if (node.type !== 'Command' || node.pos < position) continue;
    shown += maskSyntax(line.slice(position, node.pos));
    shown += maskSimpleCommand(node, line, isProjectFile);
    position = node.end;
  }
  shown += maskSyntax(line.slice(position));
  const isWhole = line === whole && shown.length <= MAX_LENGTH;
  return isWhole ? shown : `${shown.slice(0, MAX_LENGTH)}…`;
}

/** What stands between commands: operators and keywords, but also a loop's values and comments. */
function maskSyntax(text: string): string {
  return text.replace(/[;&|]+|[^\s;&|]+/g, (token) => (SYNTAX.test(token) ? token : MASK));
}

function maskSimpleCommand(command: Command, line: string, isProjectFile: FileTest): string {
  const parts: string[] = [];
  // The program and the words after it, for as long as each was shown.
  let leading: string[] = [];
  let program = '';
  for (const part of [...command.prefix, command.name ?? [], ...command.suffix].flat()) {
    if (part.type === 'Assignment') {
      parts.push(`${part.name}=${MASK}`);
    } else if (part.type === 'Redirect' && part.target) {
      const { target, operator } = part;
      const isDescriptor = operator.endsWith('&') && /^[\d-]$/.test(target.text);
      const isShown = isDescriptor || target.text === '/dev/null' || isProjectFile(target.value);
      parts.push(line.slice(part.pos, target.pos) + (isShown ? target.text : MASK));
    } else if (part.type !== 'Word') {
      parts.push(MASK);
    } else if (part === command.name || startsProgram(leading)) {
      const isName = /^[\w./@][\w./@+-]*$|^\[$/.test(part.text);
      program = isName ? part.text.replace(/.*\//, '') : MASK;
      leading = [program];
      parts.push(isName ? part.text : maskArgument(part, program, isProjectFile));
    } else {
      const isName = isSubcommand(part.text, leading);
      const text = isName ? part.text : maskArgument(part, program, isProjectFile);
      leading.push(text);
      parts.push(text);
    }
  }
  return parts.join(' ');
}

function maskArgument({ text, value }: Word, program: string, isProjectFile: FileTest): string {
  if (/^[./*-]+$/.test(text) || isProjectFile(value)) return text;
  const [, name, rest] = /^(--[a-z][\w.-]*)(=.*)?$/i.exec(text) ?? [];
  if (name) return rest === undefined ? name : `${name}=${MASK}`;
  if (/^-[a-z\d]{1,3}$/i.test(text)) return text;
  if (HAS_ONE_DASH_NAMES.test(program) && /^-[a-z-]+$/.test(text)) return text;
  return /^-[a-z]/i.test(text) ? text.slice(0, 2) + MASK : MASK;
}
