import type { Rule } from '../rule.ts';
import type { FaultCode } from '../verdict/fault.ts';
import * as advice from './advice.ts';
import * as escapes from './escapes.ts';
import * as fields from './fields.ts';
import * as hookScripts from './hook-scripts.ts';
import * as hooks from './hooks.ts';
import * as loading from './loading.ts';
import * as models from './models.ts';
import * as names from './names.ts';
import * as openAccess from './open-access.ts';
import * as otherTools from './other-tools.ts';
import * as overrides from './overrides.ts';
import * as placement from './placement.ts';
import * as plugins from './plugins.ts';
import * as powers from './powers.ts';
import * as protection from './protection.ts';
import * as purpose from './purpose.ts';
import * as references from './references.ts';
import * as settings from './settings.ts';
import * as syntax from './syntax.ts';
import * as team from './team.ts';
import * as tools from './tools.ts';
import * as tree from './tree.ts';

const EXPORTS = [
  loading,
  placement,
  syntax,
  tree,
  fields,
  models,
  plugins,
  tools,
  references,
  names,
  purpose,
  powers,
  escapes,
  overrides,
  openAccess,
  hooks,
  hookScripts,
  protection,
  settings,
  otherTools,
  advice,
  team,
] as const;

type ValuesOf<Module> = Module extends unknown ? Module[keyof Module] : never;

export type RuleId = Extract<ValuesOf<(typeof EXPORTS)[number]>, Rule>['id'] | FaultCode;

export const RULES: Rule[] = EXPORTS.flatMap((file) => Object.values(file).flat()).filter(isRule);

function isRule(value: unknown): value is Rule {
  return typeof value === 'object' && value !== null && 'summary' in value;
}
