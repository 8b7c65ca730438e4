// The names that the guard and the generators must agree on. Paths start at the target's folder.
import path from 'node:path';

/** Where agents are installed: in a project, for the user, or in one of the two exports. */
export const TARGET_KINDS = ['project', 'user', 'plugin', 'json'] as const;
export type TargetKind = (typeof TARGET_KINDS)[number];

export function isExport(kind: TargetKind): boolean {
  return kind === 'plugin' || kind === 'json';
}

export const GUARD_FOLDER = 'hooks/subagent-guard';
export const GUARD_SCRIPT = `${GUARD_FOLDER}/guard.cjs`;

/** Every hook command of ours holds this, followed by the number of its format. */
export const MARK = 'create_subagent_v';
export const WIRING_FORMAT = 3;
export const CURRENT_MARK = `${MARK}${WIRING_FORMAT}`;

/** How the start check opens its refusal, which Claude Code hands to the parent. */
export const NOT_STARTED = 'This agent was not started';

/** The folder of proofs, inside the user's Claude Code folder. */
export const PROOF_FOLDER = 'subagent-guard';

export function policyFile(agent: string): string {
  return `hooks/${fileStem(agent)}.policy.json`;
}

/** For an agent with a script in place of a policy, this file says which script. */
export function pointerFile(agent: string): string {
  return `hooks/${fileStem(agent)}.hook`;
}

/** Reads a pointer file, such as `node reviewer.cjs`. */
export function parsePointer(text: string): { interpreter: string; script: string } {
  const [interpreter = '', script = ''] = text.trim().split(/\s+/);
  return { interpreter, script: path.posix.join('hooks', script) };
}

/** An agent's name, with `_` for each character that a file name cannot hold. */
export function fileStem(agent: string): string {
  const escaped = JSON.stringify(agent).slice(1, -1);
  return escaped.replace(/\\.|[/*?<>|]/g, '_');
}

/** The name under which an agent's policy lies: without what a plugin puts before it. */
export function bareName(name: string): string {
  return name.slice(name.lastIndexOf(':') + 1);
}

/** A project's key in `.claude.json`. Claude Code keeps accents as the disk spells them. */
export function projectKey(root: string): string {
  return root.replaceAll('\\', '/');
}

/** Finds a project under `projects` in `.claude.json`. To macOS, both forms of an accent are one. */
export function findProject(projects: unknown, root: string): Record<string, unknown> {
  const byKey = { ...(projects as Record<string, object>) };
  const key = projectKey(root);
  const composed = process.platform === 'darwin' ? byKey[key.normalize()] : undefined;
  return { ...(byKey[key] ?? composed) };
}

/** Where an administrator puts the settings that outrank all others. */
export function managedFolder(): string {
  if (process.platform === 'darwin') return '/Library/Application Support/ClaudeCode';
  return process.platform === 'win32' ? 'C:\\Program Files\\ClaudeCode' : '/etc/claude-code';
}
