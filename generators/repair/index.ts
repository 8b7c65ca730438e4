import { loadAgent } from '../claude/loader.ts';
import { intendedField } from '../claude/spelling.ts';
import { addName, renameKeys } from './keys.ts';
import { joinLines, splitLines } from './lines.ts';
import { mendSyntax } from './syntax.ts';
import { mendToolNames } from './tools.ts';

const LIMITS = ['tools', 'disallowedTools', 'hooks'];
const MAX_FRONTMATTER_LENGTH = 50_000;

/**
 * Makes the repairs that have one right answer, and leaves every other character as it is.
 * If the result would not load, the text comes back unchanged: a half repair only hides the cause.
 */
export function repair(text: string, fileName: string): string {
  const parts = splitLines(text);
  if (!parts || text.length - parts.rest.length > MAX_FRONTMATTER_LENGTH) return text;
  const before = loadAgent(text);
  if (before.yamlFailure?.tooComplex) return text;
  const entries = mendToolNames(addName(renameKeys(mendSyntax(parts.entries)), fileName));
  const repaired = joinLines({ ...parts, entries });
  const after = loadAgent(repaired);
  const promised = before.loads
    ? Object.keys(before.fields)
    : parts.entries.flat().map(apparentField);
  const keepsLimits = LIMITS.every((key) => !promised.includes(key) || key in after.fields);
  return after.loads && !after.yamlFailure && keepsLimits ? repaired : text;
}

/** The field that a line seems to set, even if it is misspelt or misaligned. An agent must not wake up without it. */
function apparentField(line: string): string {
  const key = /^[ \t]*([\w-]+)[ \t]*[:\uff1a]/.exec(line)?.[1] ?? '';
  return intendedField(key) ?? key;
}
