import { FIELD_NAMES, FIELDS } from '../../claude/fields.ts';
import { intendedField } from '../../claude/spelling.ts';
import { hasSpecifier, toolList } from '../../claude/tools.ts';
import { findUp } from '../../shared/paths.ts';
import { closest, suggest } from '../../shared/terminal/suggest.ts';
import { isMap } from '../../shared/values.ts';
import { adoptHint } from '../adopt-hint.ts';
import type { LoadedAgent } from '../agent.ts';
import { defineRule, quote } from '../rule.ts';

/** `metadata` is for the user's own data. Claude Code reads the others without documenting them. */
const ACCEPTED_KEYS = ['metadata', 'observer', 'observerMessage', 'observeSubagents'];
const FIELDS_WITH_OWN_RULES = ['name', 'description', 'hooks'];

function unknownKeys({ loaded }: LoadedAgent): string[] {
  return Object.keys(loaded.fields).filter(
    (key) => !FIELDS.has(key) && !ACCEPTED_KEYS.includes(key),
  );
}

/** Whether ignoring this key leaves the agent with tools that its author meant to withhold. */
function isLostToolLimit(key: string, { powers }: LoadedAgent): boolean {
  const field = intendedField(key);
  return field === 'disallowedTools' || (field === 'tools' && powers.all);
}

export const misspeltToolsKey = defineRule({
  id: 'misspelt-tools-key',
  severity: 'error',
  summary: 'A tool list sits under a key that Claude Code ignores',
  *check(agent) {
    for (const key of unknownKeys(agent)) {
      const field = intendedField(key);
      if (!field || !isLostToolLimit(key, agent)) continue;
      const outcome = field === 'tools' ? 'the agent gets every tool' : 'it takes no tools away';
      let hint = `Rename it to "${field}".`;
      if (field in agent.loaded.fields) hint = `Move its names to "${field}".`;
      // Under the right key, the part in parentheses would still be ignored.
      const hasLimits = toolList(agent.loaded.fields[key]).some(hasSpecifier);
      if (field === 'tools' && hasLimits) hint = adoptHint(agent);
      yield {
        at: { key },
        message: `${quote(key)} is not an agent field, so ${outcome}.`,
        hint,
        fixable: true,
      };
    }
  },
});

export const unknownField = defineRule({
  id: 'unknown-field',
  severity: 'warning',
  summary: 'Claude Code ignores this key',
  *check(agent) {
    for (const key of unknownKeys(agent)) {
      if (isLostToolLimit(key, agent)) continue;
      const field = intendedField(key);
      const likely = field ?? closest(key, FIELD_NAMES);
      const isFree = likely !== undefined && !(likely in agent.loaded.fields);
      yield {
        at: { key },
        message: `${quote(key)} is not an agent field, so it is ignored.`,
        hint: isFree ? `Did you mean "${likely}"?` : 'Remove it, or move it under "metadata".',
        fixable: field !== undefined,
        several: {
          item: key,
          replacement: isFree ? likely : undefined,
          message: (keys) => `${keys} are not agent fields, so they are ignored.`,
          hint: 'Move keys of your own under "metadata".',
        },
      };
    }
  },
});

export const badValue = defineRule({
  id: 'bad-value',
  severity: 'warning',
  summary: 'A field has a value that Claude Code ignores',
  *check({ fields }) {
    for (const [key, value] of Object.entries(fields)) {
      const spec = FIELDS.get(key);
      if (!spec || FIELDS_WITH_OWN_RULES.includes(key) || spec.accepts(value)) continue;
      if (key === 'tools' && value === null) continue;
      const likely = typeof value === 'string' ? closest(value, spec.choices ?? []) : undefined;
      const subject = value === null ? 'An empty value' : quote(value);
      const outcome = key === 'maxTurns' ? 'the agent has no turn limit' : 'it is ignored';
      yield {
        // A deny list that cannot be read leaves the agent with the tools that it names.
        severity: key === 'disallowedTools' && isMap(value) ? 'error' : 'warning',
        at: { key, text: typeof value === 'object' ? undefined : String(value) },
        message: `${subject} is not valid for "${key}", so ${outcome}.`,
        hint: suggest(likely, `This field takes ${spec.expects}.`),
      };
    }
  },
});

export const worktreeNeedsGit = defineRule({
  id: 'worktree-needs-git',
  severity: 'warning',
  summary: 'isolation: worktree is used outside git',
  *check({ fields, agentFolder }) {
    if (fields.isolation !== 'worktree' || agentFolder.scope !== 'project') return;
    if (findUp(agentFolder.root, '.git')) return;
    yield {
      at: { key: 'isolation' },
      message:
        'This project is not in git, so no worktree can be made and the agent fails to start.',
      hint: 'Run "git init", or remove the field.',
    };
  },
});
