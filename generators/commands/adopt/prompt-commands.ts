import { splitAtSpaces } from '../../shared/words.ts';

// Finds the shell commands that a prompt shows. They are only ever offered, never allowed unasked.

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
  /^(if|then|elif|else|fi|for|while|do|done|case|esac|function)\b|^[A-Z][a-z]* |^[^\w./]|[{(]$/;
const HERE_DOCUMENT = /(?<!<)<<-?\s*["']?(\w+)/;

/** Each command once, in the prompt's order. */
export function commandsIn(prompt: string): string[] {
  const commands = new Set<string>();
  let language: string | undefined;
  let hereDocumentEnd: string | undefined;
  for (const line of prompt.replace(/[ \t]*\\\r?\n[ \t]*/g, ' ').split(/\r?\n/)) {
    const fence = FENCE.exec(line);
    if (fence) {
      language = language === undefined ? fence[1]?.toLowerCase() : undefined;
      hereDocumentEnd = undefined;
    } else if (hereDocumentEnd !== undefined) {
      if (line.trim() === hereDocumentEnd) hereDocumentEnd = undefined;
    } else {
      for (const command of commandsOnLine(line, language)) commands.add(command);
      if (language !== undefined) hereDocumentEnd = HERE_DOCUMENT.exec(line)?.[1];
    }
  }
  return [...commands].filter(({ length }) => length <= MAX_LENGTH).slice(0, MAX_COMMANDS);
}

/** `language` is that of the code block, or undefined in running text. */
function commandsOnLine(line: string, language: string | undefined): string[] {
  if (language === undefined) {
    const spans = [...line.matchAll(/`([^`]+)`/g)].map(([, code = '']) => tidied(code));
    return spans.filter(startsWithProgram);
  }
  const command = tidied(line);
  if (SHELL_LANGUAGES.includes(language)) {
    return command === '' || NOT_A_COMMAND.test(command) ? [] : [command];
  }
  return MIXED_LANGUAGES.includes(language) && startsWithProgram(command) ? [command] : [];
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
