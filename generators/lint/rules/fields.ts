import { join } from 'node:path';
import {
  FIELD_NAMES,
  FIELDS,
  IGNORED_IN_PLUGINS,
  isKnownModel,
  MODEL_ALIASES,
} from '../../claude/fields.ts';
import { projectRoots, userAgentFolder } from '../../claude/folders.ts';
import { GUARD_EVENTS } from '../../claude/hook-shape.ts';
import { intendedField } from '../../claude/spelling.ts';
import { toolList } from '../../claude/tools.ts';
import { isMap } from '../../claude/yaml.ts';
import { findUp } from '../../shared/paths.ts';
import { closest } from '../../shared/terminal/suggest.ts';
import type { LoadedAgent } from '../agent.ts';
import { defineRule, quote } from '../rule.ts';

/** `metadata` is for the user's own data. Claude Code reads the others without documenting them. */
const ACCEPTED_KEYS = ['metadata', 'observer', 'observerMessage', 'observeSubagents'];
const FIELDS_WITH_OWN_RULES = ['name', 'description', 'hooks'];
const BUNDLED_SKILLS =
  'batch claude-api code-review debug init loop review security-review simplify verify'.split(' ');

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
      const isTaken = field in agent.loaded.fields;
      yield {
        at: { key },
        message: `${quote(key)} is not an agent field, so ${outcome}.`,
        hint: isTaken ? `Move its names to "${field}".` : `Rename it to "${field}".`,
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
        hint: likely ? `Did you mean "${likely}"?` : `It takes ${spec.expects}.`,
      };
    }
  },
});

export const unknownModel = defineRule({
  id: 'unknown-model',
  severity: 'warning',
  summary: 'The model is neither an alias nor a Claude model id',
  *check({ fields: { model } }) {
    if (typeof model !== 'string' || !model.trim() || isKnownModel(model)) return;
    const likely =
      closest(model, MODEL_ALIASES) ??
      MODEL_ALIASES.find((alias) => model.toLowerCase().includes(alias));
    yield {
      at: { key: 'model', text: model },
      message: `The model ${quote(model)} is sent to the API as it is, and the agent fails unless your provider knows it.`,
      hint: likely ? `Did you mean "${likely}"?` : `It takes ${FIELDS.get('model')?.expects}.`,
    };
  },
});

export const missingSkill = defineRule({
  id: 'missing-skill',
  severity: 'warning',
  summary: 'A listed skill is not installed',
  *check({ fields, agentFolder, disk, cwd, env }) {
    const wanted = toolList(fields.skills).filter(
      (skill) => !skill.includes(':') && !BUNDLED_SKILLS.includes(skill),
    );
    if (wanted.length === 0 || agentFolder.scope === 'folder') return;
    const roots = new Set([agentFolder.root, ...projectRoots(disk, cwd, env)]);
    const places = [...roots].map((root) => join(root, '.claude'));
    places.push(userAgentFolder(env).root);
    if (agentFolder.plugin) places.push(agentFolder.root);
    for (const skill of wanted) {
      const files = places.flatMap((place) => [
        join(place, 'skills', skill, 'SKILL.md'),
        join(place, 'commands', `${skill}.md`),
      ]);
      if (files.some((file) => disk.kind(file))) continue;
      yield {
        at: { key: 'skills', text: skill },
        message: `There is no skill ${quote(skill)}, so the agent starts without it.`,
        hint: `Add skills/<name>/SKILL.md${agentFolder.plugin ? '' : ' under .claude'}, or write another plugin's as "plugin:skill".`,
      };
    }
  },
});

export const pluginIgnoresField = defineRule({
  id: 'plugin-ignores-field',
  severity: 'warning',
  summary: "The field has no effect in a plugin's agent",
  *check({ agentFolder, loaded: { fields } }) {
    if (!agentFolder.plugin) return;
    const { hooks } = fields;
    const hasGuard = isMap(hooks) && GUARD_EVENTS.some((event) => event in hooks);
    for (const key of IGNORED_IN_PLUGINS.filter((field) => field in fields)) {
      const losesGuard = key === 'hooks' && hasGuard;
      yield {
        severity: losesGuard ? 'error' : 'warning',
        at: { key },
        message: `"${key}" is ignored in a plugin's agent${losesGuard ? ', so its guard never fires' : ''}.`,
        hint: 'Remove it, or install the agent in .claude/agents instead.',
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
