import { quoted, refuse } from '../refusal.ts';
import { exactText, isWord } from '../shell/args.ts';
import type { Arg, Call, ProgramCheck } from '../types.ts';
import { type Parsed, parseOptions } from './options.ts';
import { refuseSubcommand } from './writers.ts';

/** One subcommand that only reads. */
export interface Form {
  /** In the notation of options.ts. */
  options: string;
  /** What each operand must look like. Without it, any operand will do. */
  operands?: RegExp;
  /** Refuses what the options and operands alone cannot rule out. */
  check?: (parsed: Parsed, call: Call) => void;
}

/** A program that reads or writes depending on its subcommand. */
export interface Tool {
  /** The options that may come before the subcommand. */
  globals?: string;
  /** By the subcommand's words, with `|` between its spellings. A string is the form's options. */
  forms: Record<string, Form | string>;
  /** An accepted command, for refusals. */
  example: string;
  noClusters?: boolean;
  /** Applies to every form. */
  check?: Form['check'];
}

export const NO_OPERANDS = /(?!)/;

export function withSubcommands(program: string, tool: Tool): ProgramCheck {
  return (args, call) => checkSubcommand(program, tool, args, call);
}

export function checkSubcommand(program: string, tool: Tool, args: Arg[], call: Call): void {
  const way = `Use a reading form, such as: ${tool.example}`;
  const noClusters = tool.noClusters ?? false;
  // Several of these tools hand what follows `--` to another program.
  if (args.some((arg) => isWord(arg, '--')))
    refuse(`${program} could pass what follows \`--\` to another program`, way);
  const options = tool.globals ?? '';
  const globals = parseOptions(program, args, { options, way, noClusters, inOrder: true });
  const found = findForm(tool, globals.operands);
  if (!found) {
    // No advice is given here, so that the refusal's second line lists the allowed commands.
    const line = quoted([program, ...args.map((arg) => arg.source)].join(' '));
    const why = `this agent may not run ${line}, although it may run commands that only read, such as \`${tool.example}\``;
    refuseSubcommand(verbOf(tool, globals.operands), why);
  }
  const { name, form } = found;
  const rest = globals.operands.slice(name.split(' ').length);
  const parsed = parseOptions(`${program} ${name}`, rest, {
    options: form.options,
    way,
    noClusters,
  });
  const pattern = form.operands;
  const odd = pattern && parsed.operands.find((operand) => !matchesOperand(pattern, operand));
  if (odd)
    refuse(
      `the guard does not accept ${quoted(odd.source)} as an argument of ${program} ${name}`,
      way,
    );
  const withGlobals = { ...parsed, options: [...globals.options, ...parsed.options] };
  tool.check?.(withGlobals, call);
  form.check?.(withGlobals, call);
}

function findForm(tool: Tool, words: Arg[]): { name: string; form: Form } | undefined {
  for (const [spellings, form] of Object.entries(tool.forms)) {
    const name = spellings
      .split('|')
      .find((spelling) => spelling.split(' ').every((word, index) => isWord(words[index], word)));
    if (name) return { name, form: typeof form === 'string' ? { options: form } : form };
  }
  return undefined;
}

/** `merge` in `gh pr merge`, but `run` in `npm run clean`. */
function verbOf(tool: Tool, [first, second]: Arg[]): string {
  const spellings = Object.keys(tool.forms).flatMap((key) => key.split('|'));
  const isGroup = spellings.some((spelling) => spelling.startsWith(`${first?.text} `));
  return (isGroup ? second : first)?.text ?? '';
}

function matchesOperand(pattern: RegExp, operand: Arg): boolean {
  return pattern.test(operand.numeric ? '1' : exactText(operand));
}
