import { quoted, refuse, refuseWrite } from '../refusal.ts';
import { exactText, isWord, mayStartWith } from '../shell/args.ts';
import type { Arg, ProgramCheck } from '../types.ts';

/*
 * One string lists a program's accepted options. Anything else is refused, abbreviations too.
 *   -a --all       take no value
 *   -n= --lines=   take a value, attached or as the next word, which must not look like an option
 *   -e:            takes any value, even one that starts with a dash
 *   --color?       may have a value, but only attached
 *   --tb=no|short  takes one of these values; after `?`, it must be attached
 *   -#             a number, as in `git log -5`
 */

export interface Grammar {
  options: string;
  /** An accepted use, for the refusal. */
  way?: string | undefined;
  /** Matches the refused options that are known to write. */
  writes?: RegExp;
  /** Options end at the first operand. */
  inOrder?: boolean;
  /** `-ab` is not `-a -b`. */
  noClusters?: boolean;
}

export interface Parsed {
  options: { name: string; value: Arg | undefined }[];
  operands: Arg[];
}

interface Rule {
  takes: string;
  choices: string[] | undefined;
}

const parsedRules = new Map<string, Map<string, Rule>>();

export function parseOptions(program: string, args: Arg[], grammar: Grammar): Parsed {
  const rules = rulesOf(grammar.options);
  const parsed: Parsed = { options: [], operands: [] };
  const rest = [...args];
  for (let arg = rest.shift(); arg; arg = rest.shift()) {
    if (isWord(arg, '--')) break;
    if (!mayStartWith(arg, '-') || isWord(arg, '-')) {
      parsed.operands.push(arg);
      if (grammar.inOrder) break;
      continue;
    }
    if (arg.text === '') refuseUnknownValue(program, arg);
    const options = splitOption(arg, rules, grammar);
    if (!options) refuseOption(program, arg, grammar);
    for (const { name, value: attached } of options) {
      const { takes, choices } = rules.get(name) as Rule;
      const takesNextWord = !attached && (takes === '=' || takes === ':');
      const value = takesNextWord ? nextValue(name, takes, rest, grammar) : attached;
      if (choices && !(value && choices.includes(exactText(value)))) {
        refuse(
          `the guard does not accept this value of ${name}`,
          `Give ${name} one of these values: ${choices.join(', ')}.`,
        );
      }
      parsed.options.push({ name, value });
    }
  }
  return { ...parsed, operands: [...parsed.operands, ...rest] };
}

/** The check of a program that only reads if all its options are in the grammar. */
export function withOptions(program: string, grammar: Grammar): ProgramCheck {
  return (args) => {
    parseOptions(program, args, grammar);
  };
}

export function hasOption({ options }: Parsed, ...names: string[]): boolean {
  return options.some(({ name }) => names.includes(name));
}

export function valuesOf({ options }: Parsed, ...names: string[]): Arg[] {
  return options.flatMap(({ name, value }) => (names.includes(name) && value ? [value] : []));
}

export function refuseUnknownValue(program: string, arg: Arg): never {
  refuse(
    `${quoted(arg.source)} could expand to an option of ${program}`,
    'Write the value out, start the path with ./, or put it after `--`, as in: git diff -- "$f".',
  );
}

function refuseOption(program: string, arg: Arg, { way, writes }: Grammar): never {
  const why = `${quoted(arg.source)} is not an accepted option of ${program}`;
  if (writes?.test(arg.text)) refuseWrite(why, way);
  refuse(why, way);
}

/** The options in one word, or undefined if any is unknown. */
function splitOption(
  arg: Arg,
  rules: Map<string, Rule>,
  grammar: Grammar,
): Parsed['options'] | undefined {
  const { text, exact } = arg;
  if (exact && /^-\d+$/.test(text) && rules.has('-#')) return [{ name: '-#', value: undefined }];
  const name = text.split('=', 1)[0] as string;
  if (name.length > 2 || grammar.noClusters) {
    if (name === text && exact && rules.has(name)) return [{ name, value: undefined }];
    if (name !== text && rules.get(name)?.takes) {
      return [{ name, value: { ...arg, text: text.slice(name.length + 1) } }];
    }
    if (text.startsWith('--') || grammar.noClusters) return undefined;
  }
  const options: Parsed['options'] = [];
  for (let index = 1; index < text.length; index++) {
    const letter = `-${text[index]}`;
    const rule = rules.get(letter);
    if (!rule) return undefined;
    const value =
      rule.takes && index + 1 < text.length ? { ...arg, text: text.slice(index + 1) } : undefined;
    options.push({ name: letter, value });
    if (value) return options;
  }
  return exact ? options : undefined;
}

function nextValue(name: string, takes: string, rest: Arg[], grammar: Grammar): Arg {
  const value = rest.shift();
  if (!value) refuse(`the option ${name} needs a value`, grammar.way);
  if (value.several) {
    refuse(
      `${quoted(value.source)} could expand to several words`,
      `Put the value of ${name} in quotes.`,
    );
  }
  // Where this option takes no value, as on another system, the next word would be an option.
  const isNumeric = value.exact ? /^-\d*$/.test(value.text) : value.numeric;
  if (takes === '=' && mayStartWith(value, '-') && !isNumeric) {
    refuse(
      `the value of ${name} could be taken for an option`,
      `Attach the value to the option, as in ${name}${name.length > 2 ? '=' : ''}value.`,
    );
  }
  return value;
}

function rulesOf(options: string): Map<string, Rule> {
  const rules = parsedRules.get(options) ?? new Map<string, Rule>();
  if (rules.size > 0) return rules;
  for (const [, name, takes, choices] of options.matchAll(/(-[^\s=:?]+)([=:?]?)(\S*)/g)) {
    rules.set(name as string, {
      takes: takes as string,
      choices: choices ? choices.split('|') : undefined,
    });
  }
  parsedRules.set(options, rules);
  return rules;
}
