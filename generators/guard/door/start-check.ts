// A guarded agent preloads a skill that runs the start check. If it fails, Claude Code does not
// start the agent, and shows the parent what was printed. It changes nothing.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { mainCheckout, sharedGitFolder } from '../git-files.ts';
import { gitRoot, pathBelow, realPath } from '../project.ts';
import { attempt, childProcess, configFolder, listFolder, readFile, readJson } from './files.ts';
import {
  CURRENT_MARK,
  findProject,
  isExport,
  managedFolder,
  NOT_STARTED,
  type TargetKind,
} from './names.ts';
import { hasFreshProof, proofLine, proofName } from './proofs.ts';

const HOOKS_OFF =
  /"(disableAllHooks|allowManagedHooksOnly|strictPluginOnlyCustomization)"\s*:\s*(true|\[[^\]]*"hooks")/;

export interface Start {
  source: TargetKind;
  /** The target's folder. */
  folder: string;
  /** Where Claude Code was started. */
  launchFolder: string;
}

interface Obstacle {
  cause: string;
  /** Follows "Tell the user to". */
  cure: string;
}

export function runStartCheck(start: Start): void {
  const { source, folder } = start;
  const proof = proofName(source, folder);
  const obstacle = findObstacle(start, proof);
  if (!obstacle) {
    fs.writeSync(1, `${proofLine(proof)}\n`);
    return;
  }
  const lines = [
    `${NOT_STARTED}. The start check of its guard failed: ${obstacle.cause}.`,
    `Tell the user to ${obstacle.cure}.`,
  ];
  if (!isExport(source)) {
    const flags = source === 'user' ? '--user --no-start-check' : '--no-start-check';
    const optOut = `\`npx create-subagent update <agent> ${flags}\``;
    lines.push(`They can accept the risk instead with ${optOut}.`);
  }
  fs.writeSync(2, `${lines.join('\n')}\n`);
  process.exitCode = 2;
}

/** Undefined if the guard will run. */
function findObstacle(start: Start, proof: string): Obstacle | undefined {
  const { source, folder, launchFolder } = start;
  if (wouldLoseWorktree(launchFolder)) {
    return {
      cause:
        'with worktree isolation, the start check works only from the root of the main checkout',
      cure: 'start Claude Code there',
    };
  }
  if (hasFreshProof(proof)) return undefined;

  const args = readClaudeArguments();
  const hooksOff = findHooksSwitch(args, launchFolder);
  if (hooksOff) {
    return { cause: `hooks are turned off by ${hooksOff}`, cure: 'take that setting out' };
  }
  if (isExport(source)) {
    return {
      cause: "Claude Code did not run the guard in the plugin's hooks/hooks.json",
      cure: `run \`npx create-subagent check\` in ${folder}, and fix what it finds`,
    };
  }
  if (args.some((arg) => arg.startsWith('--add-dir'))) {
    return {
      cause: 'with --add-dir, Claude Code reads the settings of the starting folder only',
      cure: "start Claude Code at the root of the agent's own project",
    };
  }
  const hasEntry = (file: string): boolean => readFile(file).includes(CURRENT_MARK);
  if (source === 'user' || projectSettings(launchFolder).some(hasEntry)) {
    return {
      cause:
        'nothing shows that Claude Code ran the guard in its settings. One invalid value makes it ' +
        `skip a whole file, hooks may be turned off, or the sandbox may hide ${configFolder()}`,
      cure: 'run `npx create-subagent check`, and fix what it finds',
    };
  }
  return findFrontmatterObstacle(start);
}

/**
 * No settings are in reach, as in a sub-folder of a fresh clone. That leaves the hook in the agent's
 * frontmatter, which Claude Code runs if the agent's project is trusted.
 */
function findFrontmatterObstacle({ folder, launchFolder }: Start): Obstacle | undefined {
  const root = realPath(path.dirname(folder));
  const repo = findRepo(root);
  const cure = `start Claude Code in ${root}`;
  if (!isInside(launchFolder, root) && (!repo || repo !== findRepo(launchFolder))) {
    return { cause: 'Claude Code was started outside its project', cure };
  }
  const { MSYSTEM, SHELL, CLAUDE_CONFIG_DIR } = process.env;
  if (process.platform === 'win32' && !MSYSTEM && !SHELL?.includes('bash')) {
    return { cause: 'without Git Bash, the guard runs only from the project root', cure };
  }
  const { projects } = readJson<{ projects: unknown }>(
    CLAUDE_CONFIG_DIR || os.homedir(),
    '.claude.json',
  );
  if (findProject(projects, repo ?? root).hasTrustDialogAccepted === true) return undefined;
  return {
    cause: 'the project is not trusted, and no settings file that is read from here has the guard',
    cure: 'start Claude Code at the project root, or run `npx create-subagent check --fix`',
  };
}

/**
 * After any command of a skill, Claude Code goes back to the starting folder unless it is inside
 * that. An agent with a worktree of its own would lose it, and have all of its commands refused.
 */
function wouldLoseWorktree(launchFolder: string): boolean {
  const isIsolated = /[\\/]\.claude[\\/]worktrees[\\/]agent-/.test(process.cwd());
  return isIsolated && !isInside(process.cwd(), launchFolder);
}

function isInside(folder: string, parent: string): boolean {
  return pathBelow(realPath(parent), realPath(folder)) !== undefined;
}

/** Where Claude Code keeps a folder's trust and local settings: the main checkout, or a bare repo. */
function findRepo(folder: string): string | undefined {
  const root = gitRoot(realPath(folder));
  return root && (mainCheckout(root) ?? sharedGitFolder(root) ?? root);
}

/** The project's settings files that this launch reads. */
function projectSettings(launchFolder: string): string[] {
  const files = ['settings.json', 'settings.local.json'].map((name) =>
    path.join(launchFolder, '.claude', name),
  );
  const repo = process.platform === 'win32' ? undefined : findRepo(launchFolder);
  return repo ? [...files, path.join(repo, '.claude', 'settings.local.json')] : files;
}

/** Empty where other processes cannot be seen, as in Claude Code's sandbox. */
function readClaudeArguments(): string[] {
  const pid = process.env.CLAUDE_PID ?? '';
  if (process.platform === 'linux') return readFile(`/proc/${pid}/cmdline`).split('\0');
  const args = ['-ww', '-o', 'args=', '-p', pid];
  const line = attempt(() => childProcess().execFileSync('ps', args, { stdio: 'pipe' }));
  return line?.toString().split(/\s+/) ?? [];
}

/** Names a setting that turns hooks off, and its place. */
function findHooksSwitch(args: string[], launchFolder: string): string | undefined {
  const files = [
    path.join(managedFolder(), 'managed-settings.json'),
    ...listFolder(path.join(managedFolder(), 'managed-settings.d')),
    path.join(configFolder(), 'remote-settings.json'),
    path.join(configFolder(), 'settings.json'),
    ...projectSettings(launchFolder),
  ];
  const places = files.map((file) => ({ place: file, text: readFile(file) }));
  for (const [index, arg] of args.entries()) {
    const [flag, value = args[index + 1] ?? ''] = arg.split(/=(.*)/s);
    if (flag !== '--settings' && flag !== '--managed-settings') continue;
    // The value is JSON or a file.
    places.push({ place: flag, text: args.slice(index).join(' ') + readFile(launchFolder, value) });
  }
  for (const { place, text } of places) {
    const match = HOOKS_OFF.exec(text);
    if (match) return `${match[1]} in ${place}`;
  }
  return undefined;
}
