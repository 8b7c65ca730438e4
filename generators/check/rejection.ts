// Turns the loader's reason for rejecting a file into a violation of one of the rules.

import { basename } from 'node:path';
import { hookDefect } from '../claude/hook-shape.ts';
import type { LoadResult } from '../claude/loader.ts';
import { misspeltKey } from '../claude/spelling.ts';
import { behaviourOf } from '../claude/versions.ts';
import type { AgentSource } from './agent.ts';
import { keyOffset } from './position.ts';
import { quote, type Rule, type Violation } from './rule.ts';
import {
  ADD_FRONTMATTER,
  byteOrderMark,
  encoding,
  HOOK_SHAPE_HINT,
  invalidName,
  invalidYaml,
  malformedHooks,
  misplacedFrontmatter,
  missingDescription,
  missingName,
  noFrontmatter,
  SAVE_AS_UTF8,
  tooComplex,
} from './rules/loading.ts';
import { readViolation } from './rules/placement.ts';
import {
  complexityProblem,
  earlyEnd,
  earlyEndProblem,
  NOT_LOADED,
  yamlProblem,
} from './yaml-problems.ts';

const DOCUMENT =
  /^(?:readme|changelog|contributing|licen[cs]e|code_of_conduct|claude|agents)(?:[._-].*)?\.md$/i;

/** A line of dashes of any kind, with `name` or `description` soon after it. */
const LIKE_AN_OPENING =
  /^\uFEFF*[ \t]*[-–—]{2,}\w*[ \t]*\r?\n(?:[\w#].*\r?\n){0,9}?(?:name|description):/m;

/** Undefined if the file loads, or is a README or its like, which is not meant to. */
export function rejectionViolation(source: AgentSource): Violation | undefined {
  const { text, loaded, version } = source;
  if (loaded.loads || isDocument(source)) return undefined;
  const message = `${loaded.reason} ${NOT_LOADED}`;
  switch (loaded.cause) {
    case 'too-large':
      return readViolation('too-large');
    case 'byte-order-mark': {
      const hint = 'Save it without a BOM.';
      return { rule: byteOrderMark, severity: 'error', message, hint, fixable: true };
    }
    case 'no-frontmatter':
      return openingViolation(text);
    case 'yaml':
      if (loaded.yamlFailure?.tooComplex) return { rule: tooComplex, ...complexityProblem(loaded) };
      return { rule: invalidYaml, ...yamlProblem(text, loaded, message) };
    case 'invalid-name': {
      const hint = 'Use lower-case letters, digits and hyphens, starting with a letter.';
      return { rule: invalidName, at: { key: 'name' }, message, hint, fixable: true };
    }
    case 'hooks': {
      const at = hookDefect(loaded.fields, behaviourOf(version))?.at;
      return { rule: malformedHooks, at, message, hint: HOOK_SHAPE_HINT, fixable: true };
    }
    case 'missing-name':
      return missingFieldViolation(missingName, 'name', source, message);
    case 'description':
      return missingFieldViolation(missingDescription, 'description', source, message);
  }
}

function isDocument({ file, text, loaded }: AgentSource): boolean {
  if (!DOCUMENT.test(basename(file))) return false;
  const hasAgentKeys = /^[ \t]*(?:name|description)[ \t]*:/im.test(loaded.split?.frontmatter ?? '');
  return !hasAgentKeys && !/^\s*---\s*\nname:/.test(text);
}

/** Why Claude Code finds no frontmatter at the start of this text. */
function openingViolation(text: string): Violation {
  if (text.slice(0, 8).includes('\0')) {
    const message = `The file is UTF-16 or binary, not UTF-8. ${NOT_LOADED}`;
    return { rule: encoding, message, hint: SAVE_AS_UTF8 };
  }
  if (/^\uFEFF?---[ \t]*\r(?!\n)/.test(text)) {
    const message = `The file's lines end in a carriage return (CR) alone. ${NOT_LOADED}`;
    return { rule: encoding, message, hint: 'Save it with LF or CRLF.' };
  }
  if (/^\uFEFF?---[ \t]*\r?\n/.test(text)) {
    return {
      rule: misplacedFrontmatter,
      at: { offset: 0 },
      message: `The frontmatter is never closed. ${NOT_LOADED}`,
      hint: 'Put a line with "---" between the last field and the prompt.',
    };
  }
  const opening = LIKE_AN_OPENING.exec(text.slice(0, 2000));
  const isInCodeExample = opening && /\S.*```/s.test(text.slice(0, opening.index));
  if ((opening && !isInCodeExample) || /^\uFEFF?(?:name|description):/.test(text)) {
    return {
      rule: misplacedFrontmatter,
      at: { offset: 0 },
      message: `The first line is not "---", so the frontmatter is read as text. ${NOT_LOADED}`,
      hint: 'Start the file with a line of exactly three dashes, with no blank line or text above it.',
      fixable: true,
    };
  }
  return {
    rule: noFrontmatter,
    message: `The file ${text.trim() ? 'has no frontmatter' : 'is empty'}, so it does not load as an agent.`,
    hint: ADD_FRONTMATTER,
  };
}

function missingFieldViolation(
  rule: Rule,
  key: 'name' | 'description',
  { text, loaded }: AgentSource,
  message: string,
): Violation {
  const offset = earlyEnd(text, loaded);
  const isCutOff = offset !== undefined && text.includes(`\n${key}:`, offset);
  if (isCutOff) return { rule, ...earlyEndProblem(offset) };
  const misspelt = misspeltKey(loaded.fields, key);
  return {
    rule,
    at: { offset: keyOffset(text, misspelt ?? key) },
    message,
    hint: misspelt ? `Rename ${quote(misspelt)} to "${key}".` : missingFieldHint(loaded, key),
    // No repair can make up a description.
    fixable: key === 'name' || misspelt !== undefined || /description/i.test(text),
  };
}

function missingFieldHint({ split, fields }: LoadResult, key: string): string {
  const withOddColon = new RegExp(`^${key}(?::\\S|:\\u00a0|\\uff1a)`, 'm');
  if (!(key in fields) && withOddColon.test(split?.frontmatter ?? '')) {
    return 'Put a plain colon and a plain space after each key.';
  }
  if (key === 'name') return 'Add a line such as "name: code-reviewer".';
  if (key in fields) {
    return 'Write it as text in double quotes. Without them, "#" starts a comment and "[" a list.';
  }
  return 'Add a line such as "description: Reviews changes. Use after editing code."';
}
