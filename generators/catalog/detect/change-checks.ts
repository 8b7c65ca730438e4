import type { Candidate } from './detector.ts';

const KINDS_OF_CHECK = [
  /\b(lint|eslint|clippy|vet|ruff check|flake8|rubocop|golangci-lint|credo|phpcs)\b(?![:-])/,
  /\b(type-?check|check[:-]types|types|typing|tsc|mypy|pyright|phpstan|psalm)\b/,
];

/** What a change has to pass: the main test commands, a linter and a type checker. */
export function changeChecks(testCommands: Candidate[]): Candidate[] {
  const checkers = KINDS_OF_CHECK.map((kind) =>
    testCommands.find(({ value }) => kind.test(value.replace(/^cd .*? && /, ''))),
  );
  const candidates = testCommands.map((candidate) => ({
    ...candidate,
    selected: candidate.selected || checkers.includes(candidate),
  }));
  return candidates.sort((a, b) => Number(b.selected) - Number(a.selected));
}
