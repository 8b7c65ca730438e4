import { loadAgent } from '../claude/loader.ts';
import { joinDraft, splitDraft } from './repair/draft.ts';
import { addName, renameKeys } from './repair/keys.ts';
import { mendSyntax } from './repair/syntax.ts';
import { mendToolNames } from './repair/tools.ts';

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
  return after.loads && !after.yamlFailure && !dropsRestriction(before.fields, after.fields) ? repaired : text;
}

function dropsRestriction(before: object, after: object): boolean {
  return ['tools', 'disallowedTools', 'hooks'].some((key) => key in before && !(key in after));
}
