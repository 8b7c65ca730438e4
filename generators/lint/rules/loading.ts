// Why a file does not load. A plugin's agent loads anyway, so some of these rules check it too.

import { basename } from 'node:path';
import { eventDefect, GUARD_EVENTS, HOOK_EVENTS, hookDefect } from '../../claude/hook-shape.ts';
import { isUnreadable, type LoadResult } from '../../claude/loader.ts';
import { misspeltKey } from '../../claude/spelling.ts';
import { behaviourOf, TESTED_VERSIONS } from '../../claude/versions.ts';
import { isMap } from '../../shared/values.ts';
import type { AgentSource } from '../agent.ts';
import { keyOffset, type Locator, lineOffset } from '../position.ts';
import { defineRule, type Problem, quote, type Rule, type Violation } from '../rule.ts';
import { readViolation } from './placement.ts';

const DOCUMENT =
  /^(?:readme|changelog|contributing|licen[cs]e|code_of_conduct|claude|agents)(?:[._-].*)?\.md$/i;
/** A line of dashes of any kind, with `name` or `description` soon after it. */
const LIKE_AN_OPENING =
  /^\uFEFF*[ \t]*[-–—]{2,}\w*[ \t]*\r?\n(?:[\w#].*\r?\n){0,9}?(?:name|description):/m;
const NOT_LOADED = 'The agent does not load.';
const PLUGIN_FALLBACK =
  'the plugin loads it under its file name, with every tool and no description';
const ADD_FRONTMATTER =
  'Start it with "name" and "description" between two "---" lines, or move it out of the agents folder.';
const SAVE_AS_UTF8 = 'Save it with the encoding UTF-8.';
export const DASHES_HINT = 'Use fewer dashes, or write "-\\x2d-" inside double quotes.';
export const HOOK_SHAPE_HINT =
  'Write hooks: {PreToolUse: [{matcher: Bash, hooks: [{type: command, command: …}]}]}.';

export const noFrontmatter = defineRule({
  id: 'no-frontmatter',
  severity: 'warning',
  summary: 'A Markdown file among the agents has no frontmatter',
  *check({ agentFolder, text, loaded }) {
    if (!agentFolder.plugin || loaded.split) return;
    yield {
      severity: /^tools:/m.test(text) ? 'error' : 'warning',
      message: `It starts with no frontmatter, so ${PLUGIN_FALLBACK}.`,
      hint: ADD_FRONTMATTER,
      fixable: true,
    };
  },
});

export const misplacedFrontmatter = defineRule({
  id: 'misplaced-frontmatter',
  severity: 'error',
  summary: 'The frontmatter is not at the very start, or is never closed',
});

export const invalidYaml = defineRule({
  id: 'invalid-yaml',
  severity: 'error',
  summary: 'The frontmatter cannot be read',
  *check({ text, loaded }) {
    if (!isUnreadable(loaded) || loaded.yamlFailure?.tooComplex) return;
    const message = `The frontmatter is not valid YAML (${loaded.yamlFailure?.problem}), so ${PLUGIN_FALLBACK}.`;
    yield yamlProblem(text, loaded, message);
  },
});

export const tooComplex = defineRule({
  id: 'too-complex',
  severity: 'error',
  summary: 'The YAML is past the limits on aliases, nesting or items',
  *check({ loaded }) {
    if (loaded.yamlFailure?.tooComplex) yield complexityProblem(loaded);
  },
});

export const missingName = defineRule({
  id: 'missing-name',
  severity: 'error',
  summary: 'The agent has no name',
});

export const invalidName = defineRule({
  id: 'invalid-name',
  severity: 'error',
  summary: 'Claude Code rejects the name',
});

export const missingDescription = defineRule({
  id: 'missing-description',
  severity: 'error',
  summary: 'The agent has no description that is text',
  *check({ loaded }) {
    if (typeof loaded.fields.description === 'string') return;
    if (!loaded.split || isUnreadable(loaded)) return;
    yield {
      severity: 'warning',
      message: 'The agent has no description, so Claude cannot tell when to use it.',
      hint: 'Add one that says when to delegate.',
    };
  },
});

export const malformedHooks = defineRule({
  id: 'malformed-hooks',
  severity: 'error',
  summary: 'A guard is not in the shape that Claude Code reads',
  *check({ fields, agentFolder, version }) {
    if (agentFolder.plugin) return;
    const behaviour = behaviourOf(version);
    const defect = hookDefect(fields, behaviour);
    if (defect) {
      yield {
        at: defect.at,
        message: `${defect.problem}. Claude Code ${version} loads the agent without its hooks.`,
        hint: HOOK_SHAPE_HINT,
      };
    }
    if (!isMap(fields.hooks)) return;
    for (const [event, entries] of Object.entries(fields.hooks)) {
      if (!HOOK_EVENTS.includes(event) || GUARD_EVENTS.includes(event)) continue;
      const problem = eventDefect(event, entries, behaviour);
      if (!problem) continue;
      yield {
        severity: 'warning',
        at: { key: 'hooks', text: event },
        message: `${problem}. It never fires.`,
        hint: HOOK_SHAPE_HINT,
      };
    }
  },
});

export const encoding = defineRule({
  id: 'encoding',
  severity: 'error',
  summary: 'The file is not UTF-8 with LF or CRLF line endings',
  *check({ isUtf8 }) {
    if (isUtf8) return;
    yield {
      severity: 'warning',
      at: { text: '\uFFFD' },
      message: 'The file is not UTF-8, so Claude sees "\uFFFD" in place of some characters.',
      hint: SAVE_AS_UTF8,
    };
  },
});

export const byteOrderMark = defineRule({
  id: 'byte-order-mark',
  severity: 'warning',
  summary: 'The file starts with a byte-order mark',
  *check({ text }) {
    if (text[0] !== '\uFEFF') return;
    const failing = TESTED_VERSIONS.filter((version) => !behaviourOf(version).dropsByteOrderMark);
    yield {
      message: `The file starts with a byte-order mark (BOM), so Claude Code ${failing.join(' and ')} does not read its frontmatter.`,
      hint: 'Save it as UTF-8 without a BOM.',
      fixable: true,
    };
  },
});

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
    const message = `Its lines end in CR alone. ${NOT_LOADED}`;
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

export function yamlFailureLocator(text: string, { split, yamlFailure }: LoadResult): Locator {
  return { offset: lineOffset(text, split?.start ?? 0, yamlFailure?.line ?? 0) };
}

/** The offset of a `---` that ends the frontmatter in the middle of a value. */
export function earlyEnd(text: string, { split }: LoadResult): number | undefined {
  if (!split || text[split.end - 1] === '\n') return undefined;
  return text.includes('\n---', split.end) ? split.end : undefined;
}

function complexityProblem({ yamlFailure }: LoadResult): Problem {
  return {
    message: `The frontmatter is too complex to check: ${yamlFailure?.problem}. It is not counted as loading.`,
    hint: 'Write the fields out plainly.',
  };
}

function yamlProblem(text: string, loaded: LoadResult, message: string): Problem {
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

function earlyEndProblem(offset: number): Problem {
  const message = `This "---" ends the frontmatter in the middle of a value. ${NOT_LOADED}`;
  return { at: { offset }, message, hint: DASHES_HINT, fixable: true };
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
    fixable: true,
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
