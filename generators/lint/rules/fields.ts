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
import type { LoadedAgent, Rule } from '../agent.ts';
import { quote, type Violation } from '../finding.ts';

/** `metadata` is the place for the user's own data. Claude Code reads the others, but does not document them. */
const ACCEPTED_KEYS = ['metadata', 'observer', 'observerMessage', 'observeSubagents'];
const JUDGED_ELSEWHERE = ['name', 'description', 'hooks'];
const BUNDLED_SKILLS =
  'batch claude-api code-review debug init loop review security-review simplify verify'.split(' ');

function* unknownFields({ loaded: { fields }, powers }: LoadedAgent): Iterable<Violation> {
  for (const key of Object.keys(fields)) {
    if (FIELDS.has(key) || ACCEPTED_KEYS.includes(key)) continue;
    const field = intendedField(key);
    const at = { key };
    const fixable = field !== undefined;
    const isFree = fixable && !(field in fields);
    if (field === 'disallowedTools' || (field === 'tools' && powers.all)) {
      const outcome = field === 'tools' ? 'the agent gets every tool' : 'it takes no tools away';
      const hint = isFree ? `Rename it to "${field}".` : `Move its names to "${field}".`;
      yield {
        rule: 'misspelt-tools-key',
        at,
        message: `${quote(key)} is not an agent field, so ${outcome}.`,
        hint,
        fixable,
      };
      continue;
    }
    const likely = field ?? closest(key, FIELD_NAMES);
    const hint =
      likely && !(likely in fields)
        ? `Did you mean "${likely}"?`
        : 'Remove it, or move it under "metadata".';
    yield {
      rule: 'unknown-field',
      at,
      message: `${quote(key)} is not an agent field, so it is ignored.`,
      hint,
      fixable,
    };
  }
}

function* badValues({ fields }: LoadedAgent): Iterable<Violation> {
  for (const [key, value] of Object.entries(fields)) {
    const spec = FIELDS.get(key);
    if (
      !spec ||
      JUDGED_ELSEWHERE.includes(key) ||
      spec.accepts(value) ||
      (key === 'tools' && value === null)
    )
      continue;
    const likely = typeof value === 'string' ? closest(value, spec.choices ?? []) : undefined;
    const outcome = key === 'maxTurns' ? 'the agent has no turn limit' : 'it is ignored';
    yield {
      rule: 'bad-value',
      // A deny list that cannot be read leaves the agent with the tools that it names.
      severity: key === 'disallowedTools' && isMap(value) ? 'error' : 'warning',
      at: { key, text: typeof value === 'object' ? undefined : String(value) },
      message: `${value === null ? 'An empty value' : quote(value)} is not valid for "${key}", so ${outcome}.`,
      hint: likely ? `Did you mean "${likely}"?` : `It takes ${spec.expects}.`,
    };
  }
}

function* unknownModel({ fields: { model } }: LoadedAgent): Iterable<Violation> {
  if (typeof model !== 'string' || !model.trim() || isKnownModel(model)) return;
  const likely =
    closest(model, MODEL_ALIASES) ??
    MODEL_ALIASES.find((alias) => model.toLowerCase().includes(alias));
  yield {
    rule: 'unknown-model',
    at: { key: 'model', text: model },
    message: `The model ${quote(model)} is sent to the API as it is, and the agent fails unless your provider knows it.`,
    hint: likely ? `Did you mean "${likely}"?` : `It takes ${FIELDS.get('model')?.expects}.`,
  };
}

function* missingSkills({ fields, home, disk, cwd, env }: LoadedAgent): Iterable<Violation> {
  const wanted = toolList(fields.skills).filter(
    (skill) => !skill.includes(':') && !BUNDLED_SKILLS.includes(skill),
  );
  if (wanted.length === 0 || home.scope === 'folder') return;
  const roots = [...new Set([home.root, ...projectRoots(disk, cwd, env)])].map((root) =>
    join(root, '.claude'),
  );
  const places = [...roots, userAgentFolder(env).root, ...(home.plugin ? [home.root] : [])];
  const has = (place: string, skill: string): boolean =>
    Boolean(
      disk.kind(join(place, 'skills', skill, 'SKILL.md')) ??
        disk.kind(join(place, 'commands', `${skill}.md`)),
    );
  for (const skill of wanted) {
    if (places.some((place) => has(place, skill))) continue;
    yield {
      rule: 'missing-skill',
      at: { key: 'skills', text: skill },
      message: `There is no skill ${quote(skill)}, so the agent starts without it.`,
      hint: `Add skills/<name>/SKILL.md${home.plugin ? '' : ' under .claude'}, or write another plugin's as "plugin:skill".`,
    };
  }
}

function* ignoredInPlugin({ home, loaded: { fields } }: LoadedAgent): Iterable<Violation> {
  for (const key of home.plugin ? IGNORED_IN_PLUGINS.filter((field) => field in fields) : []) {
    const { hooks } = fields;
    const isGuard = key === 'hooks' && isMap(hooks) && GUARD_EVENTS.some((event) => event in hooks);
    yield {
      rule: 'plugin-ignores-field',
      severity: isGuard ? 'error' : 'warning',
      at: { key },
      message: `"${key}" is ignored in a plugin's agent${isGuard ? ', so its guard never fires' : ''}.`,
      hint: 'Remove it, or install the agent in .claude/agents instead.',
    };
  }
}

function* worktreeOutsideGit({ fields, home }: LoadedAgent): Iterable<Violation> {
  if (fields.isolation !== 'worktree' || home.scope !== 'project' || findUp(home.root, '.git'))
    return;
  const message =
    'This project is not in git, so no worktree can be made and the agent fails to start.';
  yield {
    rule: 'worktree-needs-git',
    at: { key: 'isolation' },
    message,
    hint: 'Run "git init", or remove the field.',
  };
}

export const FIELD_RULES: Rule[] = [
  unknownFields,
  badValues,
  unknownModel,
  missingSkills,
  ignoredInPlugin,
  worktreeOutsideGit,
];
