// `.claude.json`, in which Claude Code keeps the user's MCP servers and the projects they trust.

import { join } from 'node:path';
import { findProject, projectKey } from '../guard/door/names.ts';
import { mainCheckout } from '../guard/git-files.ts';
import type { Disk } from '../shared/disk.ts';
import { homeFolder, projectRoot } from '../shared/paths.ts';
import { readJson } from './settings.ts';

type UserState = Record<string, unknown>;

export function stateFile(env: NodeJS.ProcessEnv): string {
  return join(env.CLAUDE_CONFIG_DIR || homeFolder(env), '.claude.json');
}

export function readState(disk: Disk, env: NodeJS.ProcessEnv): UserState {
  return readJson(disk, stateFile(env)).values;
}

/** What the state holds for one project. */
export function projectState({ projects }: UserState, root: string): UserState {
  return findProject(projects, root);
}

/** Whether the user has accepted the trust dialog here. A worktree goes by its main checkout. */
export function isTrusted(disk: Disk, cwd: string, env: NodeJS.ProcessEnv): boolean {
  const root = projectRoot(cwd);
  const checkout = disk.realPath(mainCheckout(root) ?? root);
  return projectState(readState(disk, env), checkout).hasTrustDialogAccepted === true;
}

/** A state in which only this project is trusted, or none. */
export function stateTrusting(root: string | undefined): UserState {
  if (root === undefined) return { projects: {} };
  return { projects: { [projectKey(root)]: { hasTrustDialogAccepted: true } } };
}
