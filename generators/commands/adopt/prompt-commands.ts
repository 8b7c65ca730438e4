// Finds the shell commands that a prompt shows. They are only ever offered, never allowed unasked.

import { isForbidden, orderedCommands } from '../../check/prose.ts';
import { splitAtSpaces } from '../../shared/values.ts';
import { findImpliedCommands, isMeant } from './plain-orders.ts';

const MAX_COMMANDS = 200;
const MAX_LENGTH = 300;

const FENCE = /^\s*(?:```+|~~~+)\s*([\w-]*)/;
const SHELL_LANGUAGES = ['bash', 'sh', 'shell', 'zsh'];
/** In these blocks, as in running text, much is output or prose. */
const MIXED_LANGUAGES = ['', 'console', 'text'];
const PROGRAMS =
  splitAtSpaces(`ansible aws az bash biome black brew bun bundle bunx cargo cat chmod cmake composer cp
  curl dart deno docker dotnet eslint find flutter gcloud gh git go golangci-lint gradle grep helm
  java jest just kubectl ls make mix mkdir mv mvn mypy mysql node npm npx php pip pip3 playwright
  pnpm poetry prettier psql pytest python python3 rails rake rg rm rspec rubocop ruby ruff sed sh
  sqlite3 sudo swift terraform touch tox tsc uv vitest wget xcodebuild yarn`);
const WORKS_ALONE = ['jest', 'make', 'mypy', 'pytest', 'rspec', 'rubocop', 'tox', 'tsc', 'vitest'];
/** Parts of a longer construct, sentences and comments. */
const NOT_A_COMMAND =
  /^(if|then|elif|else|fi|for|while|do|done|case|esac|function)\b|^[A-Z][a-z]* |^[^\w./]|[{(]$|^[^\s(]+\)/;
const HERE_DOCUMENT = /(?<!<)<<-?\s*["']?(\w+)/;
/** A line up to a quote that it leaves open, and that quote. */
const CLOSED = /^((?:[^'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")*)(['"])?/;

interface CodeBlock {
  language: string;
  isScript?: boolean;
  /** The line that ends the here-document or quoted text that is under way. */
  textEnd?: RegExp;
}

export interface PromptCommand {
  command: string;
  /** The prompt means it to be run, and does not only show it as an example. */
  isOrdered: boolean;
}

/** Each command that the prompt does not forbid, once, in the prompt's order. */
export function findCommands(prompt: string): PromptCommand[] {
  const commands = new Map<string, boolean>();
  const add = (command: string, prose: string, offset: number, isScript = false): void => {
    if (command.length > MAX_LENGTH || commands.size >= MAX_COMMANDS) return;
    if (isForbidden(prose, offset)) return;
    const isOrdered = !isScript && isMeant(prose, offset);
    commands.set(command, commands.get(command) || isOrdered);
  };
  // The text so far without its code blocks, whose comments would be taken for headings.
  let prose = '';
  let block: CodeBlock | undefined;
  for (const line of prompt.replace(/[ \t]*\\\r?\n[ \t]*/g, ' ').split(/\r?\n/)) {
    const fence = FENCE.exec(line);
    if (fence) {
      block = block ? undefined : { language: fence[1]?.toLowerCase() ?? '' };
    } else if (!block) {
      for (const { 1: code = '', index } of line.matchAll(/`([^`]+)`/g)) {
        if (startsWithProgram(tidied(code))) add(tidied(code), prose + line, prose.length + index);
      }
      prose += `${line}\n`;
    } else if (block.textEnd) {
      if (block.textEnd.test(line)) block.textEnd = undefined;
    } else {
      // A block with a #! line is a script for the agent to write.
      block.isScript ||= line.startsWith('#!');
      const command = tidied(line);
      const [closed = '', quote] = CLOSED.exec(command)?.slice(1) ?? [];
      if (isCommand(command, block.language)) {
        add(quote ? `${closed}"…"` : command, prose, prose.length, block.isScript);
        if (quote) block.textEnd = new RegExp(quote);
      }
      const marker = HERE_DOCUMENT.exec(line)?.[1];
      if (marker) block.textEnd = new RegExp(`^\\s*${marker}\\s*$`);
    }
  }
  for (const command of orderedCommands(prompt, 0).keys()) {
    if (commands.has(command)) commands.set(command, true);
  }
  for (const command of findImpliedCommands(prompt)) {
    const name = command.replace(/ [<-].*/, '');
    const isShown = [...commands].some(([shown, isOrdered]) => isOrdered && shown.includes(name));
    if (!isShown) commands.set(command, true);
  }
  return [...commands].map(([command, isOrdered]) => ({ command, isOrdered }));
}

function isCommand(line: string, language: string): boolean {
  if (SHELL_LANGUAGES.includes(language)) return line !== '' && !NOT_A_COMMAND.test(line);
  return MIXED_LANGUAGES.includes(language) && startsWithProgram(line);
}

function tidied(line: string): string {
  return line
    .trim()
    .replace(/^\$ +/, '')
    .replace(/\s#\s[^'"]*$/, '')
    .trim();
}

function startsWithProgram(text: string): boolean {
  const [program = '', ...args] = text.replace(/^cd \S+ && /, '').split(/\s+/);
  if (args.length === 0) return WORKS_ALONE.includes(program) || /^\.\/\S+\.sh$/.test(program);
  return PROGRAMS.includes(program) || program.startsWith('./');
}
