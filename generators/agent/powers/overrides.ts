// Where settings and variables give an agent something other than its file says.

import { EFFORTS, isValid, modelOf } from '../../claude/fields.ts';
import type { Fields } from '../../claude/frontmatter.ts';
import { familyOf } from '../../claude/models.ts';
import { findRemoval } from '../../claude/permissions.ts';
import {
  type Cause,
  findFlag,
  findSetting,
  findVariable,
  type Session,
} from '../../claude/session.ts';
import {
  type EffectiveTools,
  effectiveTools,
  serverNames,
  type ToolConditions,
  toolPrefixOf,
  toolsNamedIn,
} from '../../claude/tools.ts';
import { behaviourOf } from '../../claude/versions.ts';

export interface Override {
  subject: 'tools' | 'memory' | 'model' | 'effort';
  /** The tools that the agent loses, or the one model or effort that it gets. */
  values: string[];
  cause: Cause;
  /** The file asks for something else. Otherwise it leaves the choice open. */
  contradictsFile: boolean;
}

/** An agent in its session. */
export interface PlacedAgent {
  fields: Fields;
  version?: string;
  session?: Session;
  isMainThread: boolean;
}

/** The fields that count for the agent's tools in its session, and what else does. */
export function resolveToolConditions(agent: PlacedAgent): [Fields, ToolConditions] {
  const { fields, version, session, isMainThread } = agent;
  if (!session) return [fields, {}];
  const conditions: ToolConditions = {
    isRemoved: (tool) => findToolRemoval(session, tool, isMainThread) !== undefined,
  };
  if (isMainThread) conditions.role = 'main';
  else if (findFlag(session, 'CLAUDE_CODE_DISABLE_BACKGROUND_TASKS'))
    conditions.role = 'foreground';
  const losesMemoryTools = fields.memory !== undefined && !addsMemoryTools(session, version);
  return [losesMemoryTools ? { ...fields, memory: undefined } : fields, conditions];
}

export function findOverrides(
  agent: PlacedAgent,
  given: EffectiveTools,
  { role }: ToolConditions,
): Override[] {
  const { fields, version, session, isMainThread } = agent;
  if (!session) return [];
  const overrides: Override[] = [];
  const named = [...toolsNamedIn(fields.tools), ...serverNames(fields).map(toolPrefixOf)];
  const mayLoseTools = session.rules.length > 0 || findToolRemoval(session, 'Agent', isMainThread);
  for (const tool of mayLoseTools ? effectiveTools(fields, version, { role }).tools : []) {
    const cause = given.tools.includes(tool)
      ? undefined
      : findToolRemoval(session, tool, isMainThread);
    if (!cause) continue;
    const contradictsFile = named.includes(tool);
    const known = overrides.find((each) => each.cause.value === cause.value);
    if (known) known.values.push(tool);
    else overrides.push({ subject: 'tools', values: [tool], cause, contradictsFile });
  }
  const cause = isValid('memory', fields.memory) ? findMemorySwitch(session) : undefined;
  if (cause) overrides.push({ subject: 'memory', values: [], cause, contradictsFile: true });
  const others = [
    findModelOverride(fields, session, version, isMainThread),
    findEffortOverride(fields, session, version),
  ];
  return [...overrides, ...others.filter((override) => override !== undefined)];
}

/** What takes a whole tool from the agent. */
function findToolRemoval(session: Session, tool: string, isMainThread: boolean): Cause | undefined {
  const rule = findRemoval(session.rules, tool);
  if (rule) return { name: 'permissions.deny', value: rule.text, file: rule.file };
  if (tool !== 'Agent' || isMainThread) return undefined;
  const depth = findVariable(session, 'CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH');
  return depth?.value === '1' ? depth : undefined;
}

/** What turns memory off. The variable, even if it says no, beats the setting. */
function findMemorySwitch(session: Session, filesWithEnv = session.files): Cause | undefined {
  const name = 'CLAUDE_CODE_DISABLE_AUTO_MEMORY';
  const variables = { env: session.env, files: filesWithEnv };
  if (/^(?:0|false|no|off)$/i.test(findVariable(variables, name)?.value ?? '')) return undefined;
  const setting = findSetting(session, 'autoMemoryEnabled');
  return findFlag(variables, name) ?? (setting?.value === 'false' ? setting : undefined);
}

/** Claude Code adds memory's tools as it loads the agent, which may be before it reads all `env`. */
function addsMemoryTools(session: Session, version: string | undefined): boolean {
  const { loadsAgentsBeforeProjectEnv } = behaviourOf(version);
  const read = session.files.filter(
    ({ layer }) => !loadsAgentsBeforeProjectEnv || (layer !== 'shared' && layer !== 'local'),
  );
  return findMemorySwitch(session, read) === undefined;
}

interface Choice {
  value: string;
  cause: Cause;
}

function findModelOverride(
  fields: Fields,
  session: Session,
  version: string | undefined,
  isMainThread: boolean,
): Override | undefined {
  const written = modelOf(fields);
  let choice = isMainThread ? undefined : chooseSubagentModel(fields, session, version);
  choice = findBannedModel(choice?.value ?? written, session) ?? choice;
  choice = findRedirectedAlias(choice?.value ?? written, session) ?? choice;
  if (!choice || choice.value === written) return undefined;
  const { value, cause } = choice;
  return { subject: 'model', values: [value], cause, contradictsFile: written !== 'inherit' };
}

function chooseSubagentModel(
  fields: Fields,
  session: Session,
  version: string | undefined,
): Choice | undefined {
  const variable = findVariable(session, 'CLAUDE_CODE_SUBAGENT_MODEL');
  const model = modelOf({ model: variable?.value });
  const named = variable && model !== 'inherit' ? { value: model, cause: variable } : undefined;
  if (behaviourOf(version).modelVariableBeatsFile) return named;
  const force = findFlag(session, 'CLAUDE_CODE_SUBAGENT_MODEL_FORCE');
  if (force) return named ?? { value: 'inherit', cause: force };
  return isValid('model', fields.model) ? undefined : named;
}

/** The lists of all files add up. A model of a family that none names falls back to the parent's. */
function findBannedModel(model: string, session: Session): Choice | undefined {
  const name = 'availableModels';
  const files = session.files.filter(({ values }) => Array.isArray(values[name]));
  const family = familyOf(model);
  if (files.length === 0 || family === undefined) return undefined;
  const available = files.flatMap(({ values }) => values[name]).join(', ');
  if (available.toLowerCase().includes(family)) return undefined;
  return { value: 'inherit', cause: { name, value: available, file: files.at(-1) } };
}

/** An alias is often pointed at a provider's id for the same family, which changes nothing. */
function findRedirectedAlias(model: string, session: Session): Choice | undefined {
  const cause = findVariable(session, `ANTHROPIC_DEFAULT_${model.toUpperCase()}_MODEL`);
  const family = cause && familyOf(cause.value.toLowerCase());
  return cause && family && family !== model ? { value: cause.value, cause } : undefined;
}

function findEffortOverride(
  fields: Fields,
  session: Session,
  version: string | undefined,
): Override | undefined {
  const written = isValid('effort', fields.effort) ? `${fields.effort}`.toLowerCase() : undefined;
  const variable = findVariable(session, 'CLAUDE_CODE_EFFORT_LEVEL');
  const forced = variable?.value.toLowerCase() ?? '';
  const isForced = isValid('effort', forced) || forced === 'auto' || forced === 'unset';
  let choice = variable && isForced ? { value: forced, cause: variable } : undefined;

  const cap = behaviourOf(version).capsEffort ? findSetting(session, 'maxEffortLevel') : undefined;
  const rank = EFFORTS.indexOf(choice?.value ?? written ?? '');
  if (cap && EFFORTS.includes(cap.value) && rank > EFFORTS.indexOf(cap.value)) {
    choice = { value: cap.value, cause: cap };
  }
  if (!choice || choice.value === written) return undefined;
  const { value, cause } = choice;
  return { subject: 'effort', values: [value], cause, contradictsFile: written !== undefined };
}
