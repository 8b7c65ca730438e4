import { basename } from 'node:path';
import { strayHookKey } from '../../claude/hook-shape.ts';
import type { Loaded } from '../../claude/loader.ts';
import { intendedField } from '../../claude/spelling.ts';
import type { ReadFile } from '../agent.ts';
import { quote, type Violation } from '../finding.ts';
import { keyOffset, lineOffset, type Place } from '../position.ts';
import { readProblem } from './placement.ts';

const DOCUMENT =
  /^(?:readme|changelog|contributing|licen[cs]e|code_of_conduct|claude|agents)(?:[._-].*)?\.md$/i;
const OUTCOME = 'The agent does not load.';
export const HOOK_SHAPE =
  'Write hooks: {PreToolUse: [{matcher: Bash, hooks: [{type: command, command: …}]}]}.';

/** Why a file does not load. A README and its like are not meant to. */
export function rejectionProblems({ file, text, loaded }: ReadFile): Violation[] {
  if (loaded.loads) return [];
  const meansToBeAgent = /^[ \t]*(?:name|description)[ \t]*:/im.test(
    loaded.split?.frontmatter ?? '',
  );
  if (DOCUMENT.test(basename(file)) && !meansToBeAgent && !/^\s*---\s*\nname:/.test(text))
    return [];
  const message = `${loaded.reason} ${OUTCOME}`;
  switch (loaded.cause) {
    case 'too-large':
      return [readProblem('too-large')];
    case 'byte-order-mark':
      return [
        {
          rule: 'byte-order-mark',
          severity: 'error',
          message,
          hint: 'Save it without a BOM.',
          fixable: true,
        },
      ];
    case 'no-frontmatter':
      return [openingProblem(text)];
    case 'yaml':
      return [yamlProblem(text, loaded, message)];
    case 'invalid-name': {
      const hint = 'Use lower-case letters, digits and hyphens, starting with a letter.';
      return [{ rule: 'invalid-name', at: { key: 'name' }, message, hint, fixable: true }];
    }
    case 'hooks':
      return [
        {
          rule: 'malformed-hooks',
          at: hookPlace(loaded, loaded.reason),
          message,
          hint: HOOK_SHAPE,
          fixable: true,
        },
      ];
    default:
      return [
        missingProblem(
          text,
          loaded,
          loaded.cause === 'description' ? 'description' : 'name',
          message,
        ),
      ];
  }
}

export function hookPlace({ fields }: Loaded, defect: string): Place {
  const key = strayHookKey(fields);
  return key
    ? { key }
    : { key: 'hooks', text: [...defect.matchAll(/"(?:hooks\.)?(\w+)"/g)].at(-1)?.[1] };
}

export function encodingProblems(): Violation[] {
  const message = 'The file is not UTF-8, so Claude sees "\uFFFD" in place of some characters.';
  const hint = 'Save it with the encoding UTF-8.';
  return [{ rule: 'encoding', severity: 'warning', at: { text: '\uFFFD' }, message, hint }];
}

function openingProblem(text: string): Violation {
  if (text.slice(0, 8).includes('\0')) {
    const message = `The file is UTF-16 or binary, not UTF-8. ${OUTCOME}`;
    return { rule: 'encoding', message, hint: 'Save it with the encoding UTF-8.' };
  }
  if (/^\uFEFF?---[ \t]*\r(?!\n)/.test(text)) {
    return {
      rule: 'encoding',
      message: `Its lines end in CR alone. ${OUTCOME}`,
      hint: 'Save it with LF or CRLF.',
    };
  }
  const rule = 'misplaced-frontmatter';
  if (/^\uFEFF?---[ \t]*\r?\n/.test(text)) {
    const message = `The frontmatter is never closed. ${OUTCOME}`;
    return {
      rule,
      at: { offset: 0 },
      message,
      hint: 'Put a line with "---" between the last field and the prompt.',
    };
  }
  const opening =
    /^\uFEFF*[ \t]*[-–—]{2,}\w*[ \t]*\r?\n(?:[\w#].*\r?\n){0,9}?(?:name|description):/m.exec(
      text.slice(0, 2000),
    );
  const isExample = opening && /\S.*```/s.test(text.slice(0, opening.index));
  if ((opening && !isExample) || /^\uFEFF?(?:name|description):/.test(text)) {
    const message = `The first line is not "---", so the frontmatter is read as text. ${OUTCOME}`;
    const hint =
      'Start the file with a line of exactly three dashes, with no blank line or text above it.';
    return { rule, at: { offset: 0 }, message, hint, fixable: true };
  }
  return {
    rule: 'no-frontmatter',
    message: `The file ${text.trim() ? 'has no frontmatter' : 'is empty'}, so it does not load as an agent.`,
    hint: 'Start it with "name" and "description" between two "---" lines, or move it out of the agents folder.',
  };
}

export function failurePlace(text: string, { split, yamlFailure }: Loaded): Place {
  return { offset: lineOffset(text, split?.start ?? 0, yamlFailure?.line ?? 0) };
}

/** The offset of a `---` that ends the frontmatter in the middle of a value. */
export function earlyEnd(text: string, { split }: Loaded): number | undefined {
  if (!split || text[split.end - 1] === '\n') return undefined;
  return text.includes('\n---', split.end) ? split.end : undefined;
}

export const DASHES_HINT = 'Use fewer dashes, or write "-\\x2d-" inside double quotes.';

export function yamlProblem(text: string, loaded: Loaded, message: string): Violation {
  if (loaded.yamlFailure?.tooComplex) {
    const reason = `The frontmatter is too complex to check: ${loaded.yamlFailure.problem}.`;
    return {
      rule: 'too-complex',
      message: `${reason} It is not counted as loading.`,
      hint: 'Write the fields out plainly.',
    };
  }
  const offset = earlyEnd(text, loaded);
  if (offset !== undefined) return cutProblem('invalid-yaml', offset);
  if (loaded.split?.frontmatter.includes(':\u00a0')) {
    const hint = 'A no-break space follows this colon. Type a plain space.';
    return { rule: 'invalid-yaml', at: { text: ':\u00a0' }, message, hint, fixable: true };
  }
  const lines = loaded.split?.frontmatter.split('\n') ?? [];
  const next = lines
    .slice(lines.findIndex((line) => line.startsWith('description:')) + 1)
    .find((line) => line.trim());
  const runsOn = next !== undefined && !/^(?:[a-z][\w-]*:|#)/.test(next);
  const hint = runsOn
    ? 'Put text of several lines in a block: "description: |-", with every line of it indented. Quote other values.'
    : 'Put double quotes around the value, and a backslash before each " and \\ in it.';
  return { rule: 'invalid-yaml', at: failurePlace(text, loaded), message, hint, fixable: true };
}

function cutProblem(rule: Violation['rule'], offset: number): Violation {
  const message = `This "---" ends the frontmatter in the middle of a value. ${OUTCOME}`;
  return { rule, at: { offset }, message, hint: DASHES_HINT, fixable: true };
}

function missingProblem(
  text: string,
  loaded: Loaded,
  key: 'name' | 'description',
  message: string,
): Violation {
  const rule = `missing-${key}` as const;
  const offset = earlyEnd(text, loaded);
  if (offset !== undefined && text.includes(`\n${key}:`, offset)) return cutProblem(rule, offset);
  const misspelt = Object.keys(loaded.fields).find((other) => intendedField(other) === key);
  const at = { offset: keyOffset(text, misspelt ?? key) };
  return {
    rule,
    at,
    message,
    hint: misspelt ? `Rename ${quote(misspelt)} to "${key}".` : missingHint(loaded, key),
    fixable: true,
  };
}

function missingHint({ split, fields }: Loaded, key: string): string {
  if (
    new RegExp(`^${key}(?::\\S|:\\u00a0|\\uff1a)`, 'm').test(split?.frontmatter ?? '') &&
    !(key in fields)
  ) {
    return 'Put a plain colon and a plain space after each key.';
  }
  if (key === 'name') return 'Add a line such as "name: code-reviewer".';
  return key in fields
    ? 'Write it as text in double quotes. Without them, "#" starts a comment and "[" a list.'
    : 'Add a line such as "description: Reviews changes. Use after editing code."';
}
