import { isMap, isText } from '../shared/values.ts';

const MODEL_NAMES = ['haiku', 'sonnet', 'opus', 'fable', 'opusplan', 'best'];
/** `[1m]` asks for the context of a million tokens. */
export const MODEL_ALIASES = [
  'inherit',
  ...MODEL_NAMES,
  ...MODEL_NAMES.map((name) => `${name}[1m]`),
];
export const COLORS = ['red', 'blue', 'green', 'yellow', 'purple', 'orange', 'pink', 'cyan'];
export const BUILT_IN_AGENTS = [
  'claude',
  'claude-code-guide',
  'Explore',
  'general-purpose',
  'Plan',
  'statusline-setup',
];
export const TOOL_FIELDS = ['tools', 'disallowedTools'];
/** An agent that loses one of these can do more. */
export const RESTRICTING_FIELDS = [...TOOL_FIELDS, 'hooks'];
export const IGNORED_IN_PLUGINS = ['hooks', 'mcpServers', 'permissionMode', 'initialPrompt'];

const PERMISSION_MODES = [
  'default',
  'manual',
  'acceptEdits',
  'auto',
  'dontAsk',
  'plan',
  'bypassPermissions',
];
/** The modes in which an agent skips prompts that the user would otherwise get, weakest first. */
export const RAISED_MODES = ['acceptEdits', 'auto', 'bypassPermissions'];
const MODES_BY_POWER = ['plan', 'default', ...RAISED_MODES];
export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];

interface FieldSpec {
  /** Completes "It takes …". */
  expects: string;
  accepts: (value: unknown) => boolean;
  choices?: string[];
}

function oneOf(choices: string[]): FieldSpec {
  return {
    expects: choices.join(', '),
    accepts: (value) => choices.includes(value as string),
    choices,
  };
}

function wholeNumber(least: number): FieldSpec {
  const accepts = (value: unknown): boolean =>
    isScalar(value) && /^\d+$/.test(`${value}`) && Number(value) >= least;
  return { expects: `a whole number from ${least} up`, accepts };
}

const isScalar = (value: unknown): boolean => isText(value) || typeof value === 'number';
const TEXT: FieldSpec = { expects: 'text', accepts: isText };
const MAP: FieldSpec = { expects: 'a map', accepts: isMap };
const FLAG: FieldSpec = {
  expects: 'true or false',
  accepts: (value) => typeof value === 'boolean' || value === 'true' || value === 'false',
};
const NAMES: FieldSpec = {
  expects: 'names, in a list or separated by commas',
  accepts: (value) => isText(value) || (Array.isArray(value) && value.every(isText)),
};

/** A map from the names of MCP servers to their definitions. */
export function isServerMap(value: unknown): boolean {
  const isDefinition = (server: unknown): boolean =>
    isMap(server) && (isText(server.command) || isText(server.url));
  return isMap(value) && Object.values(value).every(isDefinition);
}

export const FIELDS: ReadonlyMap<string, FieldSpec> = new Map(
  Object.entries({
    name: TEXT,
    description: TEXT,
    tools: NAMES,
    disallowedTools: NAMES,
    model: { expects: `inherit, ${MODEL_NAMES.join(', ')} or a full model id`, accepts: isText },
    permissionMode: oneOf(PERMISSION_MODES),
    maxTurns: wholeNumber(1),
    effort: {
      expects: `${EFFORTS.join(', ')} or a whole number`,
      accepts: (value) =>
        isScalar(value) && (EFFORTS.includes(`${value}`.toLowerCase()) || /^\d+$/.test(`${value}`)),
      choices: EFFORTS,
    },
    skills: NAMES,
    mcpServers: {
      expects: 'a list of server names, or of "name: {command or url}" items',
      accepts: (value) =>
        Array.isArray(value) && value.every((item) => isText(item) || isServerMap(item)),
    },
    memory: oneOf(['user', 'project', 'local']),
    background: FLAG,
    isolation: oneOf(['worktree', 'remote']),
    color: oneOf(COLORS),
    hooks: MAP,
    omitClaudeMd: FLAG,
    initialPrompt: TEXT,
    autoCompactWindow: wholeNumber(100_000),
    experimental: {
      expects: 'a map whose "cacheTtl" is 5m or 1h',
      accepts: (value) =>
        isMap(value) && [undefined, '5m', '1h'].includes(value.cacheTtl as string),
    },
  } satisfies Record<string, FieldSpec>),
);

export const FIELD_NAMES: string[] = [...FIELDS.keys()];

export function isValid(field: string, value: unknown): boolean {
  return FIELDS.get(field)?.accepts(value) ?? false;
}

/**
 * An alias, or a full id in the form that Anthropic's API, Bedrock, Vertex or a gateway to them
 * uses.
 */
export function isKnownModel(model: string): boolean {
  const id = model.trim().toLowerCase();
  return MODEL_ALIASES.includes(id) || (!/\s/.test(id) && /(?:^|[./])claude-\w|^arn:/.test(id));
}

export function modelOf(fields: Record<string, unknown>): string {
  const model = isText(fields.model) ? fields.model.trim() : '';
  return MODEL_ALIASES.includes(model.toLowerCase()) ? model.toLowerCase() : model || 'inherit';
}

/** Whether `mode` lets an agent do more than `other`. A mode with no rank counts as `default`. */
export function isWiderMode(mode: string, other: string): boolean {
  const rank = (name: string): number =>
    MODES_BY_POWER.indexOf(MODES_BY_POWER.includes(name) ? name : 'default');
  return rank(mode) > rank(other);
}
