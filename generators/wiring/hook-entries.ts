import { sep } from 'node:path';
import { HOOK_SCRIPT, POWERSHELL_HOOK_SCRIPT } from './files.ts';
import type { TargetKind } from './target.ts';

export interface HookEntry {
  matcher?: string;
  hooks: { type: 'command'; command: string; onFailure?: 'block' }[];
}

export const SETTINGS_EVENTS = ['PreToolUse', 'SubagentStart'] as const;
export type SettingsEvent = (typeof SETTINGS_EVENTS)[number];

const HOOK_MATCHER = 'Bash|PowerShell|Monitor|Write|Edit|NotebookEdit';

/** Every command of ours starts with this and the number of its format. */
export const MARK = '${create_subagent_v';
export const WIRING_FORMAT = 2;

/** How a hook finds the scripts of a target. */
interface Lookup {
  /** Lines that set `$f` to the script. */
  sh: string[];
  /** The target's folder, as it stands inside a double-quoted string. */
  powerShell: string;
}

// Without braces, since Claude Code would put the path in their place, for the shell to expand.
const PLUGIN_LOOKUP: Lookup = {
  sh: [`f="$CLAUDE_PLUGIN_ROOT/${HOOK_SCRIPT}"`],
  powerShell: '$env:CLAUDE_PLUGIN_ROOT',
};

const LOOKUPS: Record<TargetKind, Lookup> = {
  // As Claude Code finds agents: upward to the repo root, then from a worktree to the main
  // checkout. PowerShell needs no search: on Windows only the starting folder's settings are read.
  project: {
    sh: [
      `f=.claude/${HOOK_SCRIPT}; cd "$CLAUDE_PROJECT_DIR"`,
      'until [ -e $f -o -e .git -o . -ef .. ]; do cd .. || break; done',
      '[ -e $f -o -e .claude/agents -o ! -f .git ] || cd "$(git rev-parse --git-common-dir)/.."',
    ],
    powerShell: '$env:CLAUDE_PROJECT_DIR/.claude',
  },
  user: {
    sh: [`f=\${CLAUDE_CONFIG_DIR:-$HOME/.claude}/${HOOK_SCRIPT}`],
    powerShell:
      '$(if ($env:CLAUDE_CONFIG_DIR) { $env:CLAUDE_CONFIG_DIR } else { "$HOME/.claude" })',
  },
  plugin: PLUGIN_LOOKUP,
  json: PLUGIN_LOOKUP,
};

/** The PreToolUse entry in the frontmatter of every guarded agent. Any failure blocks the call. */
export function agentEntry(target: TargetKind): HookEntry {
  return entryOfAgent(LOOKUPS[target]);
}

/** The same for an agent in `--agents` JSON, which names `folder` by its absolute path. */
export function jsonAgentEntry(folder: string): HookEntry {
  const path = folder.replaceAll(sep, '/');
  // Each half lies in a quote or comment of the other shell, which the path must not end.
  const forSh = path.replaceAll("'", "'\\''").replace(/[#$]/g, "$&''");
  const powerShell = path.replace(/[^\w ./:-]/g, (unit) => `$([char]${unit.charCodeAt(0)})`);
  return entryOfAgent({ sh: [`f='${forSh}/${HOOK_SCRIPT}'`], powerShell });
}

function entryOfAgent(lookup: Lookup): HookEntry {
  const command = forBothShells(
    [
      ...lookup.sh,
      '[ -s "$f" ] || { echo "Refused: $f is missing or empty." >&2; exit 2; }',
      '/bin/sh "$f" agent || exit 2',
    ],
    [powerShellCall(lookup, 'agent'), 'catch { [Console]::Error.WriteLine($_); exit 2 }'],
  );
  return blockingEntry(command);
}

/**
 * The entries of a settings file, which serve all agents. They let the main thread go before they
 * look at any file, and do nothing without the script, as on a branch that has no guarded agent.
 */
export function settingsEntries(target: TargetKind): Record<SettingsEvent, HookEntry> {
  // A plugin also sees each delegation, to keep its agents from becoming teammates.
  const callers = target === 'plugin' ? `*'agent_type":"'*` : `*'"agent_type":"'*`;
  const command = forBothShells(
    [
      `i=$(cat) || read -r i; case $i in ${callers}) ;; *) exit 0 ;; esac`,
      ...LOOKUPS[target].sh,
      `[ ! -e "$f" ] || printf %s "$i" | /bin/sh "$f" ${target} || exit 2`,
    ],
    [powerShellCall(LOOKUPS[target], target), 'catch { exit 0 }'],
  );
  return {
    PreToolUse: blockingEntry(command, matcherOf(target)),
    SubagentStart: { hooks: [{ type: 'command', command }] },
  };
}

export function matcherOf(target: TargetKind): string {
  return target === 'plugin' ? `${HOOK_MATCHER}|Agent` : HOOK_MATCHER;
}

export function blockingEntry(command: string, matcher: string = HOOK_MATCHER): HookEntry {
  return { matcher, hooks: [{ type: 'command', command, onFailure: 'block' }] };
}

function powerShellCall(lookup: Lookup, source: string): string {
  const script = `${lookup.powerShell}/${POWERSHELL_HOOK_SCRIPT}`;
  return `try { & "${script}" ${source}; exit $LASTEXITCODE }`;
}

/**
 * Windows without Git Bash runs hooks in PowerShell. To sh, the unset variable on the first line is
 * the command `:`, which ignores the quoted lines. To PowerShell, that line is an empty value and a
 * comment, and so is all from `<#` to `#>`.
 */
function forBothShells(sh: string[], powerShell: string[]): string {
  const opening = `${MARK}${WIRING_FORMAT}-: }#' In PowerShell:`;
  return [opening, ...powerShell, "<# In sh: '", ...sh, '#>'].join('\n');
}
