import { exactArg } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import { splitOptions } from './options.ts';
import { commandWords, findCommand } from './tables.ts';
import type { Change } from './types.ts';

export interface Formatter {
  /** The program, and its subcommand if it has one. */
  start: string;
  /** The options that make it rewrite files. Without this, it does so unless it is told to check. */
  rewrites?: RegExp;
  /** The files that it takes from a folder. */
  formats: RegExp;
  /** Its accepted options under an allowlist, where it is refused if it has no such list. */
  options?: string;
  /** The files of its settings, which can load code. */
  settings?: RegExp;
}

const WEB = /\.([cm]?[jt]sx?|jsonc?|s?css|less|vue|svelte|astro|graphql)$/;
const PYTHON = /\.(pyi?|ipynb)$/;

const FORMATTERS: Formatter[] = [
  {
    start: 'prettier',
    rewrites: /^(-w|--write)$/,
    formats: new RegExp(`${WEB.source}|\\.(mdx?|ya?ml|html)$`),
    options: '-w -u --write --ignore-unknown --log-level= --no-color',
    settings: /^(\.prettierrc.*|prettier\.config\..*|package\.(json|yaml))$/,
  },
  {
    start: 'biome format|check|lint',
    rewrites: /^--(write|fix|apply.*)$/,
    formats: WEB,
    options: '--write --fix',
  },
  {
    start: 'eslint|oxlint|stylelint',
    rewrites: /^--fix$/,
    formats: WEB,
    options: '--fix --quiet',
    settings: /^(\.(es|style)lintrc.*|(es|style)lint\.config\..*|package\.json)$/,
  },
  {
    start: 'markdownlint|markdownlint-cli2',
    rewrites: /^(-f|--fix)$/,
    formats: /\.md$/,
    options: '--fix',
    settings: /^\.markdownlint/,
  },
  {
    start: 'oxfmt',
    formats: new RegExp(`${WEB.source}|\\.(mdx?|ya?ml|html|toml)$`),
    options: '--write',
    settings: /^(\.oxfmtrc.*|oxfmt\.config\..*)$/,
  },
  { start: 'black|isort, ruff format', formats: PYTHON, options: '-q --quiet' },
  { start: 'ruff check, ruff', rewrites: /^--fix$/, formats: PYTHON, options: '-q --fix --quiet' },
  { start: 'gofmt|gofumpt|goimports', rewrites: /^-w$/, formats: /\.go$/, options: '-l -s -w' },
  { start: 'shfmt', rewrites: /^-w$/, formats: /\.(ba)?sh$/, options: '-l -s -w' },
  { start: 'clang-format', rewrites: /^-i$/, formats: /\.[ch](pp|c)?$/, options: '-i' },
  { start: 'dart format, deno fmt', formats: new RegExp(`${WEB.source}|\\.dart$`), options: '' },
  { start: 'rustfmt', formats: /\.rs$/, options: '--edition=' },
  {
    start: 'rubocop|standardrb',
    rewrites: /^(-[aAx]|--(fix|auto-?correct.*))$/,
    formats: /\.rb$/,
    options: '-a -A -x --fix --autocorrect',
    settings: /^\.(rubocop|standard)/,
  },
  // These take no files, or not only those that they are given.
  { start: 'cargo fmt', formats: /\.rs$/ },
  { start: 'go fmt', formats: /\.go$/ },
];

const ONLY_CHECKS = /^(--(check|check-only|diff|version|help|output=none)|-c)$/;
const OPTIONS_WITH_VALUE = `-p --config --edition --exclude --ext --format --ignore --ignore-path
  --ignore-pattern --line-length --log-level --max-warnings --package --parser --plugin --profile
  --rule --select`;

/** The formatter and its arguments, if the words make one rewrite files. */
export function readFormatter(words: Arg[]): { formatter: Formatter; args: Arg[] } | undefined {
  const texts = commandWords(words);
  const formatter = FORMATTERS.find(({ start }) => findCommand(start, texts));
  if (!formatter) return undefined;
  const args = words.slice(findCommand(formatter.start, texts)?.length);
  const has = (option: RegExp): boolean => args.some(({ text }) => option.test(text));
  const rewrites = formatter.rewrites ? has(formatter.rewrites) : !has(ONLY_CHECKS);
  return rewrites ? { formatter, args } : undefined;
}

export function isFormatter(words: string[]): boolean {
  return FORMATTERS.some(({ start }) => findCommand(start, words));
}

export function findFormatted(words: Arg[]): Change[] {
  const { formatter, args } = readFormatter(words) ?? {};
  if (!formatter || !args) return [];
  const { operands } = splitOptions(args, OPTIONS_WITH_VALUE);
  const targets = operands.length > 0 ? operands : [exactArg('.')];
  return targets.map((target) => ({ action: 'format', target, formats: formatter.formats }));
}
