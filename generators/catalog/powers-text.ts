import type { Policy, RunEntry } from '../../templates/guard/index.ts';
import { EDIT_TOOLS, SHELL_TOOLS } from '../claude/tools.ts';

const READING =
  'Your shell can read, with commands like `git diff`, `git log`, `gh pr view`, grep, find, ls, cat and jq, alone or in pipes.';
const SQL =
  'Your shell can send one reading query at a time to sqlite3 or psql, and cannot change data or schema.';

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
  if (has(EDIT_TOOLS) && policy.edit.length > 0) paragraphs.push(editParagraph(policy.edit));
  return paragraphs.join('\n\n');
}

function shellParagraphs({ shell, run }: Policy): string[] {
  const paragraphs = [shell === 'sql' ? SQL : READING];
  const refused = 'A guard refuses everything else';
  const advice =
    'If a refusal shows an accepted way, take it. Otherwise try no other wording, and report what you could not run.';
  if (run.length === 0) {
    paragraphs.push(
      `${refused}: you cannot run tests, builds, scripts or snippets in any language, install anything, or write files from the shell, even temporary ones. ${advice}`,
    );
    return paragraphs;
  }
  const commands = run.map((entry) => `- ${codeSpan(commandOf(entry))}`);
  paragraphs.push(
    'It can also run these, from the repository root:',
    commands.join('\n'),
    `${refused}: you cannot run other scripts or snippets, install anything, or write files from the shell, even temporary ones. ${advice}`,
  );
  return paragraphs;
}

function editParagraph(globs: string[]): string {
  if (globs.includes('**')) {
    return 'Your editing tools can change any file of this project outside `.claude` and `.git`.';
  }
  return `Your editing tools can change only files that match ${globs.map(codeSpan).join(', ')}.`;
}

function commandOf(entry: RunEntry): string {
  return typeof entry === 'string' ? entry : entry.exact;
}

function codeSpan(text: string): string {
  return text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``;
}
