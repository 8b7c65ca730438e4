import { NO_FILTERS, type Runner } from './runner.ts';

const CHECKER = {
  options: '--quiet --verbose --no-color',
  writingOptions:
    /^(--(fix|write|apply|unsafe|auto|add-noqa|interactive|output(?!-format)).*|-[fwiaAox])$/,
  noClusters: true,
  operands: 'paths',
  example: './',
} as const;

/** Programs that check the files that they are given. */
export const CHECKERS: Runner[] = [
  {
    ...CHECKER,
    start:
      /^(markdownlint(-cli2?)?|cspell( lint)?|alex|textlint|write-good|eslint|oxlint|stylelint|biome (check|lint|ci|format)|xo|standard|dprint check|oxfmt --check)( |$)/,
    family: 'node',
  },
  {
    ...CHECKER,
    start:
      /^(codespell|proselint|ruff check|ruff format --check|black --check|mypy|pyright|flake8|yamllint)( |$)/,
    family: 'python',
  },
  {
    ...CHECKER,
    start: /^prettier(?=.* (--check|-c|--list-different|-l)( |$))/,
    family: 'node',
    options: `${CHECKER.options} -c -l --check --list-different`,
    optional: /^(-[cl]|--check|--list-different|--cache)$/,
  },
  {
    ...NO_FILTERS,
    start: /^(tsc|vue-tsc|tsgo)( |$)/,
    family: 'node',
    options: '--noEmit --pretty?',
  },
  { ...NO_FILTERS, start: /^(knip|publint|attw|tsd|svelte-check)( |$)/, family: 'node' },
  { ...CHECKER, start: /^rubocop( |$)/, family: 'ruby' },
  { ...CHECKER, start: /^(vale|lychee|typos|shellcheck)( |$)/ },
];
