import { GUARD_SCRIPT, type GuardKind, policyFile } from './files.ts';
import type { TargetKind } from './target.ts';

/** What an agent's hook runs. Every part is checked to be a plain word before it gets here. */
export interface Wiring {
  agent: string;
  target: TargetKind;
  matcher: string;
  interpreter: string;
  /** Relative to the target's folder. It gets the agent's name as its argument. */
  script: string;
  /** A file of this agent alone, relative to the target's folder, by which the hook finds that folder. */
  anchorFile: string;
}

export interface HookEntry {
  matcher: string;
  hooks: { type: 'command'; command: string; onFailure: 'block' }[];
}

const SHELL_MATCHER = 'Bash|PowerShell|Monitor';
const SHELL_AND_EDIT_MATCHER = `${SHELL_MATCHER}|Write|Edit|NotebookEdit`;

export function guardWiring(agent: string, target: TargetKind, kind: GuardKind): Wiring {
  const matcher = kind === 'paths' ? SHELL_AND_EDIT_MATCHER : SHELL_MATCHER;
  return {
    agent,
    target,
    matcher,
    interpreter: 'node',
    script: GUARD_SCRIPT,
    anchorFile: policyFile(agent),
  };
}

/** For the stub, and for a script that a template ships. */
export function scriptWiring(
  agent: string,
  target: TargetKind,
  interpreter: string,
  script: string,
): Wiring {
  return {
    agent,
    target,
    matcher: SHELL_AND_EDIT_MATCHER,
    interpreter,
    script,
    anchorFile: script,
  };
}

/** The entry for the agent's own frontmatter. */
export function frontmatterEntry(wiring: Wiring): HookEntry {
  const locate = wiring.target === 'user' ? '' : `f=.claude/${wiring.anchorFile};${goTo('-e $f')}`;
  return entry(wiring, locate + invoke(wiring, ''));
}

/**
 * Settings entries fire for everyone, so the shell alone decides whether this agent is the caller.
 * The local settings outlast a change of branch and serve every worktree. Where neither the hook's file nor an agent
 * file that names it is found, the caller is another agent of the same name, such as the built-in Explore.
 */
export function settingsEntry(wiring: Wiring): HookEntry {
  const { agent, anchorFile } = wiring;
  const files = `f=.claude/${anchorFile};a=.claude/agents/${agent}.md;`;
  const locate = `${files}${goTo('-e $f -o -e $a')}[ -e $f ]||grep -qs $f $a||exit 0;`;
  const guard = locate + invoke(wiring, 'printf %s "$i"|');
  return entry(wiring, `i=$(cat)||read -r i;case $i in ${agentPattern(agent)})${guard};esac`);
}

/** The file, from the repo root, without which one of our settings entries stands down. */
export function anchorFileIn(command: string): string | undefined {
  return /\)f=(\.claude\/[\w./-]+);a=/.exec(command)?.[1];
}

/** The part of a settings entry that says whose it is. */
export function agentPattern(agent: string): string {
  return `*'"agent_type":"${agent}"'*`;
}

function entry({ matcher }: Wiring, command: string): HookEntry {
  return { matcher, hooks: [{ type: 'command', command, onFailure: 'block' }] };
}

/**
 * Goes where Claude Code found the agent: upward from where it started as far as the repo root, and from a linked
 * worktree that lacks the agent to the main checkout.
 */
function goTo(found: string): string {
  const upward = `cd "$CLAUDE_PROJECT_DIR";until [ ${found} -o -e .git -o . -ef .. ];do cd ..||exit 2;done;`;
  return `${upward}[ ${found} ]||cd "$(git rev-parse --git-common-dir)/..";`;
}

/** Any exit but 2 would let the call through, and so would an emptied script. */
function invoke({ target, interpreter, script, agent }: Wiring, feed: string): string {
  const path = `${target === 'user' ? '"${CLAUDE_CONFIG_DIR:-$HOME/.claude}"' : '.claude'}/${script}`;
  return `[ -s ${path} ]&&${feed}${interpreter} ${path} ${agent}||exit 2`;
}
