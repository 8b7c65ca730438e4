import type { Runner } from './runner.ts';

const CHECKER = {
  options: '--quiet --verbose --no-color',
  writingOptions:
    /^(--(fix|write|apply|unsafe|auto|add-noqa|interactive|output(?!-format)).*|-[fwiaAox])$/,
  noClusters: true,
  operands: 'paths',
  example: './',
} as const;

/** Programs that only read the files that they are given. */
export const CHECKERS: Runner[] = [
  {
    ...CHECKER,
    start:
      /^(markdownlint(-cli2?)?|cspell( lint)?|alex|textlint|write-good|eslint|oxlint|stylelint|biome (check|lint|ci)|prettier (--check|-c))( |$)/,
    family: 'node',
  },
  {
    ...CHECKER,
    start:
      /^(codespell|proselint|ruff check|ruff format --check|black --check|mypy|pyright|flake8|yamllint)( |$)/,
    family: 'python',
  },
  { ...CHECKER, start: /^rubocop( |$)/, family: 'ruby' },
  { ...CHECKER, start: /^(vale|lychee|typos|shellcheck)( |$)/ },
];
