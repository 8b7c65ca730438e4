// What a team's rules ask for, and the comment that silences a rule.

import { createLine } from '../../shared/terminal/command-line.ts';
import { closest, suggest } from '../../shared/terminal/suggest.ts';
import { defineRule, quote, type Violation } from '../rule.ts';

export const requiredAgent = defineRule({
  id: 'required-agent',
  severity: 'error',
  summary: 'An agent that the team rules require does not load',
});

export function requiredAgentViolation(name: string, askedAt: string): Violation {
  return {
    rule: requiredAgent,
    message: `No agent ${quote(name)} loads in this project, and ${askedAt} requires one.`,
    hint: `Restore or fix its file, or install it with \`${createLine()}\`.`,
  };
}

export const badIgnoreComment = defineRule({
  id: 'bad-ignore-comment',
  severity: 'warning',
  summary: 'A comment that is meant to silence a rule names none',
});

const IGNORE_COMMENT = /^[ \t]*#[ \t]*create-subagent-ignore\b:?(.*)/gm;

/** Drops the violations that a comment in the frontmatter silences, and reports its mistakes. */
export function applyIgnoreComments(
  violations: Violation[],
  frontmatter: string,
  ruleIds: string[],
): Violation[] {
  const silenced = new Set<string>();
  for (const [, rest = ''] of frontmatter.matchAll(IGNORE_COMMENT)) {
    const [withoutReason = ''] = rest.split(' -- ');
    for (const id of withoutReason.match(/[^\s,]+/g) ?? ['']) silenced.add(id);
  }
  const kept = violations.filter(({ rule }) => !silenced.has(rule.id));
  for (const id of [...silenced].filter((each) => !ruleIds.includes(each)).slice(0, 100)) {
    kept.push({
      rule: badIgnoreComment,
      at: { text: id || 'create-subagent-ignore' },
      message: `There is no rule ${quote(id)}, so the comment does not silence it.`,
      hint: suggest(
        closest(id, ruleIds),
        'Write it as "# create-subagent-ignore: no-trigger -- the reason".',
      ),
    });
  }
  return kept;
}
