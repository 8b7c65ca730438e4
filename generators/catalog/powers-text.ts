import { EDIT_TOOLS, SHELL_TOOLS } from '../claude/tools.ts';
import type { Policy, RunEntry } from '../guard/index.ts';
import { codeSpan, wrapProse } from './render/markdown.ts';

const READING =
  'Your shell can read, with commands like `git diff`, `git log`, `gh pr view`, grep, find, ls, cat and jq, alone or in pipes.';
const SQL =
  'Your shell can send one reading query at a time to sqlite3 or psql, and cannot change data or schema.';
const AFTER_A_REFUSAL =
  'If a refusal shows an accepted way, take it. Otherwise try no other wording, and report what you could not run.';

/**
 * Tells an agent what its guard lets it do, so that it spends no turns on calls that will be
 * refused.
 */
export function powersForPrompt(policy: Policy | undefined, tools: string[]): string {
  if (!policy) return '';
  const has = (names: string[]): boolean =>
    tools.length === 0 || tools.some((tool) => tool === '*' || names.includes(tool));
  const paragraphs: string[] = [];
  if (has(SHELL_TOOLS)) paragraphs.push(...shellParagraphs(policy));
  const edit = has(EDIT_TOOLS) ? policy.edit : [];
  // `memory` brings the editing tools with it, whatever the allowlist says.
  if (edit.length > 0 || policy.memory) paragraphs.push(editParagraph(edit, policy));
  return wrapProse(paragraphs.join('\n\n'));
}

function shellParagraphs({ shell, run }: Policy): string[] {
  const reading = shell === 'sql' ? SQL : READING;
  const refusing = (what: string): string =>
    `A guard refuses everything else: you cannot run ${what}, install anything, or write files from the shell, even temporary ones. ${AFTER_A_REFUSAL}`;
  if (run.length === 0) {
    return [reading, refusing('tests, builds, scripts or snippets in any language')];
  }
  return [
    reading,
    'It can also run these, from the repository root:',
    run.map((entry) => `- ${codeSpan(commandOf(entry))}`).join('\n'),
    refusing('other scripts or snippets'),
  ];
}

function editParagraph(globs: string[], { memory }: Policy): string {
  const places: string[] = [];
  if (globs.includes('**')) places.push('any file of this project outside `.claude` and `.git`');
  else if (globs.length > 0) places.push(`files that match ${globs.map(codeSpan).join(', ')}`);
  if (memory) places.push('your own memory folder');
  const only = globs.includes('**') ? '' : 'only ';
  return `Your editing tools can change ${only}${places.join(', and ')}.`;
}

function commandOf(entry: RunEntry): string {
  return typeof entry === 'string' ? entry : entry.exact;
}
