// The format of subagents.config.yaml.

import * as v from 'valibot';
import { UserError } from '../shared/errors.ts';
import { inlineCommand } from '../shared/terminal/command-line.ts';
import { didYouMean } from '../shared/terminal/suggest.ts';
import { isMap } from '../shared/values.ts';
import { parseYaml, type YamlFile } from '../shared/yaml-file.ts';
import { quote, type Severity } from './rule.ts';
import { RULES } from './rules/index.ts';

type Level = Severity | 'off';

export interface TeamRules {
  /** A source, with the `file:line` that names it. */
  extends?: { source: string; place: string };
  /** Each agent that must load, with the `file:line` that says so. */
  required: Map<string, string>;
  levels: Map<string, Level>;
  ignore: string[];
}

const LEVELS: Level[] = ['error', 'warning', 'note', 'off'];
const HINT = 'The keys are "extends", "require", "rules" and "ignore".';

const text = v.pipe(v.string(), v.nonEmpty('must not be empty'));
const glob = v.pipe(
  text,
  v.maxLength(200, 'is over 200 characters long'),
  v.regex(
    /^(?![!/]|\.\.\/)[^\\]*$/,
    'must be a path from the project root with "/", and no leading "!"',
  ),
);
const levelByRule = Object.fromEntries(
  RULES.map(({ id, summary }) => [
    id,
    v.optional(v.pipe(v.picklist(LEVELS), v.description(summary))),
  ]),
);

export const teamRulesSchema = v.strictObject({
  extends: v.optional(
    v.pipe(text, v.description('A source with a subagents.config.yaml at its root')),
  ),
  require: v.nullish(v.pipe(v.array(text), v.description('Agents that must load'))),
  rules: v.nullish(v.strictObject(levelByRule)),
  ignore: v.nullish(v.pipe(v.array(glob), v.description('Globs of files that are not checked'))),
});

/** `label` names the file in errors. */
export function parseTeamRules(label: string, source: string): TeamRules {
  const file = parseYaml(label, source, HINT, true);
  refuseBadRules(file);
  const data = file.checked(teamRulesSchema, file.data ?? {});
  const required = (data.require ?? []).map(
    (name, index) => [name, file.place(['require', index])] as const,
  );
  const rules: TeamRules = {
    required: new Map(required),
    levels: new Map(Object.entries(data.rules ?? {}) as [string, Level][]),
    ignore: data.ignore ?? [],
  };
  if (data.extends) rules.extends = { source: data.extends, place: file.place(['extends']) };
  return rules;
}

/** Says more than the schema would about the two likeliest mistakes. */
function refuseBadRules({ data, place }: YamlFile): void {
  if (Array.isArray(data)) throw new UserError(`${place([])}: the file must be a map.`, HINT);
  const rules = isMap(data) ? data.rules : undefined;
  if (Array.isArray(rules)) {
    const hint = 'Write one "rule: level" to a line, without a leading "-".';
    throw new UserError(`${place(['rules'])}: "rules" must be a map, not a list.`, hint);
  }
  const ids = RULES.map(({ id }) => id);
  for (const [id, level] of Object.entries(isMap(rules) ? rules : {})) {
    const at = place(['rules', id]);
    if (!ids.includes(id)) {
      const hint = didYouMean(id, ids, `Each finding of ${inlineCommand('check')} shows its rule.`);
      throw new UserError(`${at}: there is no rule ${quote(id)}.`, hint);
    }
    if (!LEVELS.includes(level as Level)) {
      const problem = level === null ? `${quote(id)} has no` : `${quote(level)} is not a`;
      throw new UserError(`${at}: ${problem} level.`, didYouMean(String(level), LEVELS));
    }
  }
}

/** The lists add up, and a level in `own` wins. */
export function mergeTeamRules(inherited: TeamRules, own: TeamRules): TeamRules {
  return {
    required: new Map([...inherited.required, ...own.required]),
    levels: new Map([...inherited.levels, ...own.levels]),
    ignore: [...inherited.ignore, ...own.ignore],
  };
}
