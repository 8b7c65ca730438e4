import type { ScopeKind } from '../files/scope.ts';
import { GUARD_SCRIPT, type GuardKind, policyFile } from './policy.ts';

/** What an agent's hook runs. Every part is checked to be a plain word before it gets here. */
export interface Wiring {
  agent: string;
  scope: ScopeKind;
  matcher: string;
  interpreter: string;
  /** Relative to the scope's folder. It gets the agent's name as its argument. */
  script: string;
  /** A file of this agent alone, relative to the scope's folder, by which the hook finds that folder. */
  landmark: string;
}

export interface HookEntry {
  matcher: string;
  hooks: { type: 'command'; command: string; onFailure: 'block' }[];
}

export const SHELL_MATCHER = 'Bash|PowerShell|Monitor';
export const SHELL_AND_EDIT_MATCHER = `${SHELL_MATCHER}|Write|Edit|NotebookEdit`;

export function guardWiring(agent: string, scope: ScopeKind, kind: GuardKind): Wiring {
  const matcher = kind === 'paths' ? SHELL_AND_EDIT_MATCHER : SHELL_MATCHER;
  return { agent, scope, matcher, interpreter: 'node', script: GUARD_SCRIPT, landmark: policyFile(agent) };
}

/** For the stub, and for a script that a template ships. */
export function scriptWiring(agent: string, scope: ScopeKind, interpreter: string, script: string): Wiring {
  return { agent, scope, matcher: SHELL_AND_EDIT_MATCHER, interpreter, script, landmark: script };
}

/** The entry for the agent's own frontmatter. Any exit but 2 would let the call through, hence `||exit 2`. */
export function frontmatterEntry(wiring: Wiring): HookEntry {
  return entry(wiring, `${locate(wiring)}${invoke(wiring)}||exit 2`);
}

/** Settings entries fire for everyone, so the shell alone decides whether this agent is the caller. */
export function settingsEntry(wiring: Wiring): HookEntry {
  const guard = `${locate(wiring)}printf %s "$i"|${invoke(wiring)}||exit 2`;
  return entry(wiring, `i=$(cat)||read -r i;case $i in ${agentPattern(wiring.agent)})${guard};esac`);
}

/** The part of a settings entry that says whose it is. */
export function agentPattern(agent: string): string {
  return `*'"agent_type":"${agent}"'*`;
}

function entry({ matcher }: Wiring, command: string): HookEntry {
  return { matcher, hooks: [{ type: 'command', command, onFailure: 'block' }] };
}

/** CLAUDE_PROJECT_DIR is where Claude Code started, which may be below the repo root. */
function locate({ scope, landmark }: Wiring): string {
  if (scope === 'user') return '';
  return `cd "$CLAUDE_PROJECT_DIR";until [ -e .claude/${landmark} -o -e .git -o . -ef .. ];do cd ..||exit 2;done;`;
}

function invoke({ scope, interpreter, script, agent }: Wiring): string {
  const folder = scope === 'user' ? '"${CLAUDE_CONFIG_DIR:-$HOME/.claude}"' : '.claude';
  return `${interpreter} ${folder}/${script} ${agent}`;
}
