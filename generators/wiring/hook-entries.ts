// The commands that make Claude Code run the guard. Each must work in sh and in PowerShell 5.1,
// which Claude Code uses on Windows without Git Bash.
import { sep } from 'node:path';
import { CURRENT_MARK } from '../guard/door/names.ts';
import { unicodeEscape } from '../shared/terminal/text.ts';
import { GUARD_FOLDER, GUARD_SCRIPT, OLD_WIRING_FILES } from './files.ts';
import type { TargetKind } from './target.ts';

export interface HookEntry {
  matcher?: string;
  hooks: { type: 'command'; command: string; onFailure?: 'block' }[];
}

export const SETTINGS_EVENTS = ['PreToolUse', 'SubagentStart'] as const;
export type SettingsEvent = (typeof SETTINGS_EVENTS)[number];

export const AGENT_MATCHER = 'Bash|PowerShell|Monitor|Write|Edit|NotebookEdit';
/** The settings also see each delegation, since a teammate skips its own hook and start check. */
export const SETTINGS_MATCHER = `${AGENT_MATCHER}|Agent`;

/**
 * Exits 2, which alone blocks a call, if Node failed in any way or is missing. `|| exit 2` does not
 * parse in PowerShell. To sh, `$true` and `ne` are unset, which leaves the exit status.
 */
const EXIT_2_ON_FAILURE = 'exit $((2 * !!($? -ne $true)))';

/**
 * Goes the way that Claude Code finds agents: upward, and from a worktree to the main checkout. It
 * throws at the root of the repo, whose `.git` is a folder, and at the root of the disk.
 */
const FIND_IN_PROJECT = [
  `const guard = '.claude/${GUARD_SCRIPT}';`,
  "process.chdir(process.env.CLAUDE_PROJECT_DIR || '.');",
  'while (!fs.existsSync(guard))',
  "process.chdir(fs.existsSync('.git') ? fs.readFileSync('.git', 'utf8').slice(8).trim()",
  ": path.relative('.', '..'));",
].join(' ');

const USER_FOLDER = "(process.env.CLAUDE_CONFIG_DIR || os.homedir() + '/.claude')";
const FIND_FOR_USER = `const guard = ${USER_FOLDER} + '/${GUARD_SCRIPT}';`;

/** The PreToolUse entry in the frontmatter of a guarded agent. Any failure blocks the call. */
export function agentEntry(target: TargetKind, agent: string): HookEntry {
  return entryOfAgent(target === 'user' ? FIND_FOR_USER : FIND_IN_PROJECT, agent);
}

/** The same for an agent in `--agents` JSON, which names `folder` by its absolute path. */
export function jsonAgentEntry(folder: string, agent: string): HookEntry {
  const guard = `${folder.replaceAll(sep, '/')}/${GUARD_SCRIPT}`;
  return entryOfAgent(`const guard = ${stringLiteral(guard)};`, agent);
}

function entryOfAgent(findGuard: string, agent: string): HookEntry {
  // require() fails while the project's package.json has a mistake in it.
  const run = `module.load(guard); exports.hook(guard, ${stringLiteral(agent)})`;
  const command = `node -e "${findGuard} ${run} // ${CURRENT_MARK}"; ${EXIT_2_ON_FAILURE}`;
  return blockingEntry(command, AGENT_MATCHER);
}

/** JavaScript that stays as it is between the double quotes of either shell, and in YAML. */
function stringLiteral(text: string): string {
  return `'${text.replace(/[^\w ./-]|(?<=-)-/g, unicodeEscape)}'`;
}

/** Lines that set `$dir` to the guard's folder, or exit if the entry has nothing to do. */
interface Lookup {
  sh: string[];
  powerShell: string[];
}

// Without braces, since Claude Code would put the path in their place, for the shell to expand.
const PLUGIN_LOOKUP: Lookup = {
  sh: [`dir="$CLAUDE_PLUGIN_ROOT/${GUARD_FOLDER}"`],
  powerShell: [`$dir = "$env:CLAUDE_PLUGIN_ROOT/${GUARD_FOLDER}"`],
};

const OLD_FILES = OLD_WIRING_FILES.map((name) => `"$dir/${name}"`);

const LOOKUPS: Record<TargetKind, Lookup> = {
  // The local settings serve every branch and worktree, also one that still runs on old wiring.
  // PowerShell needs no search: on Windows only the starting folder's settings are read.
  project: {
    sh: [
      `dir=.claude/${GUARD_FOLDER}; cd "$CLAUDE_PROJECT_DIR"`,
      'until [ -e $dir -o -e .git -o . -ef .. ]; do cd .. || break; done',
      '[ -e $dir -o -e .claude/agents -o ! -f .git ] || cd "$(git rev-parse --git-common-dir)/.."',
      `[ -e ${OLD_FILES.join(' -o -e ')} ] && exit 0`,
    ],
    powerShell: [
      `$dir = "$env:CLAUDE_PROJECT_DIR/.claude/${GUARD_FOLDER}"`,
      `if ((Test-Path -LiteralPath ${OLD_FILES.join(', ')}) -eq $true) { exit 0 }`,
    ],
  },
  user: {
    sh: [`dir=\${CLAUDE_CONFIG_DIR:-$HOME/.claude}/${GUARD_FOLDER}`],
    powerShell: [
      `$dir = "$(if ($env:CLAUDE_CONFIG_DIR) { $env:CLAUDE_CONFIG_DIR } else { "$HOME/.claude" })/${GUARD_FOLDER}"`,
    ],
  },
  plugin: PLUGIN_LOOKUP,
  json: PLUGIN_LOOKUP,
};

/** The entries of a settings file, which serve all agents. */
export function settingsEntries(target: TargetKind): Record<SettingsEvent, HookEntry> {
  const { sh, powerShell } = LOOKUPS[target];
  const runGuard = `node "$dir/guard.cjs" --from ${target}`;
  const onStart = forBothShells(
    [...sh, `${runGuard}; exit 0`],
    [...powerShell, `${runGuard}; exit 0`],
  );
  return {
    PreToolUse: blockingEntry(toolCallCommand(target, runGuard), SETTINGS_MATCHER),
    SubagentStart: { hooks: [{ type: 'command', command: onStart }] },
  };
}

/**
 * The main thread's own calls name no agent, and go on without Node. Where the guard cannot answer,
 * as without Node, only an agent that has a policy or a script is refused. `agent_type` also finds
 * the `subagent_type` of a delegation.
 */
function toolCallCommand(target: TargetKind, runGuard: string): string {
  const { sh, powerShell } = LOOKUPS[target];
  const refusal = '"Refused: this agent needs Node, and an intact $dir/guard.cjs."';
  // A plugin's agents have its name and a colon before their own.
  const [shPrefix, powerShellPrefix] = target === 'plugin' ? ['*:', '[^""]*:'] : ['', ''];
  return forBothShells(
    [
      `call=$(cat) || read -r call; case $call in *'agent_type":"'*) ;; *) exit 0 ;; esac`,
      ...sh,
      `[ -s "$dir/guard.cjs" ] && command -v node >/dev/null && printf %s "$call" | ${runGuard}`,
      'case $? in 0) exit 0 ;; 2) exit 2 ;; esac',
      `agent=\${call#*'agent_type":"'${shPrefix}}; agent=$dir/../\${agent%%'"'*}`,
      `[ -e "$agent.policy.json" -o -e "$agent.hook" ] || exit 0; echo ${refusal} >&2; exit 2`,
    ],
    [
      '$call = [IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd()',
      `if ($call -cnotmatch "agent_type"":""${powerShellPrefix}(.*?)""") { exit 0 }`,
      ...powerShell,
      '$OutputEncoding = [Text.UTF8Encoding]::new(); $agent = "$dir/../" + $Matches[1]',
      `try { if ([IO.FileInfo]::new("$dir/guard.cjs").Length) { $call | ${runGuard} } } catch {}`,
      'if ($LASTEXITCODE -in 0, 2) { exit $LASTEXITCODE }',
      'if (-not ((Test-Path -LiteralPath "$agent.policy.json", "$agent.hook") -eq $true)) { exit 0 }',
      `[Console]::Error.WriteLine(${refusal}); exit 2`,
    ],
  );
}

function blockingEntry(command: string, matcher: string): HookEntry {
  return { matcher, hooks: [{ type: 'command', command, onFailure: 'block' }] };
}

/**
 * To sh, the unset variable on the first line is the command `:`, which ignores the quoted lines.
 * To PowerShell, that line is an empty value and a comment, and so is all from `<#` to `#>`.
 */
function forBothShells(sh: string[], powerShell: string[]): string {
  const opening = `\${${CURRENT_MARK}-: }#' In PowerShell:`;
  return [opening, ...powerShell, "<# In sh: '", ...sh, '#>'].join('\n');
}
