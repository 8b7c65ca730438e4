import type { Rule } from '../agent.ts';
import { ADVICE_RULES } from './advice.ts';
import { FIELD_RULES } from './fields.ts';
import { HOOK_SCRIPT_RULES } from './hook-scripts.ts';
import { HOOK_RULES } from './hooks.ts';
import { POWER_RULES } from './powers.ts';
import { SETTINGS_RULES } from './settings.ts';
import { SYNTAX_RULES } from './syntax.ts';
import { TOOL_RULES } from './tools.ts';

/** The rules for an agent that loads. */
export const AGENT_RULES: Rule[] = [
  ...SYNTAX_RULES,
  ...FIELD_RULES,
  ...TOOL_RULES,
  ...POWER_RULES,
  ...HOOK_RULES,
  ...HOOK_SCRIPT_RULES,
  ...SETTINGS_RULES,
  ...ADVICE_RULES,
];
