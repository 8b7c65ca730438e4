import type { LoadResult } from '../claude/loader.ts';
import { type Locator, lineOffset } from './position.ts';
import type { Problem } from './rule.ts';

export const NOT_LOADED = 'The agent does not load.';

export const DASHES_HINT = 'Use fewer dashes, or write "-\\x2d-" inside double quotes.';

export function yamlFailureLocator(text: string, { split, yamlFailure }: LoadResult): Locator {
  return { offset: lineOffset(text, split?.start ?? 0, yamlFailure?.line ?? 0) };
}

/** The offset of a `---` that ends the frontmatter in the middle of a value. */
export function earlyEnd(text: string, { split }: LoadResult): number | undefined {
  if (!split || text[split.end - 1] === '\n') return undefined;
  return text.includes('\n---', split.end) ? split.end : undefined;
}

export function complexityProblem({ yamlFailure }: LoadResult): Problem {
  return {
    message: `The frontmatter is too complex to check: ${yamlFailure?.problem}. It is not counted as loading.`,
    hint: 'Write the fields without YAML aliases or deep nesting.',
  };
}

export function yamlProblem(text: string, loaded: LoadResult, message: string): Problem {
  const offset = earlyEnd(text, loaded);
  if (offset !== undefined) return earlyEndProblem(offset);
  const frontmatter = loaded.split?.frontmatter ?? '';
  if (frontmatter.includes(':\u00a0')) {
    const hint = 'A no-break space follows this colon. Type a plain space.';
    return { at: { text: ':\u00a0' }, message, hint, fixable: true };
  }
  const hint = descriptionRunsOn(frontmatter)
    ? 'Put text of several lines in a block: "description: |-", with every line of it indented. Quote other values.'
    : 'Put double quotes around the value, and a backslash before each " and \\ in it.';
  return { at: yamlFailureLocator(text, loaded), message, hint, fixable: true };
}

function descriptionRunsOn(frontmatter: string): boolean {
  const lines = frontmatter.split('\n');
  const start = lines.findIndex((line) => line.startsWith('description:'));
  const next = lines.slice(start + 1).find((line) => line.trim());
  return next !== undefined && !/^(?:[a-z][\w-]*:|#)/.test(next);
}

export function earlyEndProblem(offset: number): Problem {
  const message = `This "---" ends the frontmatter in the middle of a value. ${NOT_LOADED}`;
  return { at: { offset }, message, hint: DASHES_HINT, fixable: true };
}
