// What surrounds an agent in a session of Claude Code, and can change what its file says.

import { Disk } from '../shared/disk.ts';
import { projectRoot } from '../shared/paths.ts';
import { isMap, once } from '../shared/values.ts';
import { projectRoots, userFolder } from './folders.ts';
import { findServers, type Servers } from './mcp.ts';
import { type PermissionRule, readRules } from './permissions.ts';
import { readSettings, type Settings, type SettingsFile } from './settings.ts';

/** A setting or a variable, with the place that gives it its value. */
export interface Cause {
  name: string;
  value: string;
  /** Undefined for a variable of the environment. */
  file?: SettingsFile;
}

export interface Session {
  /** The folder that holds the project's `.claude`. */
  root: string;
  env: NodeJS.ProcessEnv;
  /** Weakest first. */
  files: SettingsFile[];
  rules: PermissionRule[];
  /** Read on demand. */
  servers: () => Servers;
}

/** They choose a model or an effort, and start nothing. */
export const MODEL_VARIABLES = [
  'ANTHROPIC_MODEL',
  'ANTHROPIC_DEFAULT_FABLE_MODEL',
  'ANTHROPIC_DEFAULT_HAIKU_MODEL',
  'ANTHROPIC_DEFAULT_OPUS_MODEL',
  'ANTHROPIC_DEFAULT_SONNET_MODEL',
  'CLAUDE_CODE_EFFORT_LEVEL',
  'CLAUDE_CODE_SUBAGENT_EFFORT',
  'CLAUDE_CODE_SUBAGENT_MODEL',
  'CLAUDE_CODE_SUBAGENT_MODEL_FORCE',
];

/** They decide which tools an agent gets, and start nothing. */
export const TOOL_VARIABLES = [
  'CLAUDE_CODE_DISABLE_AUTO_MEMORY',
  'CLAUDE_CODE_DISABLE_BACKGROUND_TASKS',
  'CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH',
];

export function createSession(
  root: string,
  env: NodeJS.ProcessEnv,
  { files }: Settings,
  readServers: Session['servers'],
): Session {
  return { root, env, files, rules: readRules(files), servers: once(readServers) };
}

/** The session of the project around `cwd`, from the files as they are now. */
export function readSession({ cwd, env }: { cwd: string; env: NodeJS.ProcessEnv }): Session {
  const root = projectRoot(cwd);
  const disk = new Disk();
  const settings = readSettings(disk, root, userFolder(env));
  const servers = (): Servers =>
    findServers(disk, env, projectRoots(disk, cwd, env), settings.files);
  return createSession(root, env, settings, servers);
}

/** The strongest file's value for a key such as `agent` or `permissions.defaultMode`. */
export function findSetting({ files }: Pick<Session, 'files'>, name: string): Cause | undefined {
  const [key = '', inner] = name.split('.');
  return findValue(files, name, key, inner);
}

function findValue(
  files: SettingsFile[],
  name: string,
  key: string,
  inner?: string,
): Cause | undefined {
  let found: Cause | undefined;
  for (const file of files) {
    let value = file.values[key];
    if (inner !== undefined) value = isMap(value) ? value[inner] : undefined;
    if (value !== undefined) found = { name, value: String(value), file };
  }
  return found;
}

/** The `env` of any settings file beats the environment, and an empty value counts as none. */
export function findVariable(
  session: Pick<Session, 'files' | 'env'>,
  name: string,
): Cause | undefined {
  const inSettings = findValue(session.files, name, 'env', name);
  const value = (inSettings?.value ?? session.env[name])?.trim();
  return value ? { name, value, file: inSettings?.file } : undefined;
}

/** The variable, if it is set to a word that Claude Code takes for "on". */
export function findFlag(session: Pick<Session, 'files' | 'env'>, name: string): Cause | undefined {
  const variable = findVariable(session, name);
  return variable && /^(?:1|true|yes|on)$/i.test(variable.value) ? variable : undefined;
}
