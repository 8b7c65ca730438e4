import { loadAgent } from '../claude/loader.ts';
import { joinDraft, splitDraft } from './repair/draft.ts';
import { addName, renameKeys } from './repair/keys.ts';
import { mendSyntax } from './repair/syntax.ts';
import { mendToolNames } from './repair/tools.ts';
import { intendedField } from './spelling.ts';

const LIMITS = ['tools', 'disallowedTools', 'hooks'];
const MAX_FRONTMATTER_LENGTH = 50_000;

/**
 * Makes the repairs that have one right answer, and leaves every other character as it is.
 * If the result would not load, the text comes back unchanged: a half repair only hides the cause.
 */
export function repair(text: string, fileName: string): string {
  const draft = splitDraft(text);
  if (!draft || text.length - draft.rest.length > MAX_FRONTMATTER_LENGTH) return text;
  const before = loadAgent(text);
  if (before.yamlFailure?.tooComplex) return text;
  const entries = mendToolNames(addName(renameKeys(mendSyntax(draft.entries)), fileName));
  const repaired = joinDraft({ ...draft, entries });
  const after = loadAgent(repaired);
  const promised = before.loads
    ? Object.keys(before.fields)
    : draft.entries.flat().map(apparentField);
  const keepsLimits = LIMITS.every((key) => !promised.includes(key) || key in after.fields);
  return after.loads && !after.yamlFailure && keepsLimits ? repaired : text;
}

/** The field that a line seems to set, even if it is misspelt or misaligned. An agent must not wake up without it. */
function apparentField(line: string): string {
  const key = /^[ \t]*([\w-]+)[ \t]*[:\uff1a]/.exec(line)?.[1] ?? '';
  return intendedField(key) ?? key;
}
