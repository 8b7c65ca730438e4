import { join } from 'node:path';
import { samplePath } from '../../agent/powers/permissions.ts';
import {
  type AskHooks,
  type HookAnswer,
  ignoredDenial,
  LACKS_A_FILE,
} from '../../claude/ask-hook.ts';
import { CONFIG_FOLDER } from '../../claude/folders.ts';
import { matches } from '../../claude/hooks.ts';
import { displayPath } from '../../shared/paths.ts';
import { clipped } from '../../shared/terminal/text.ts';
import { onOneLine } from '../../shared/values.ts';
import { hookKindOf } from '../../wiring/hook-kinds.ts';
import { rootOf } from '../../wiring/target.ts';
import type { RehearsedAgent, RehearsedHook } from './agent.ts';

/** Calls that really run, in the form of examples. Each is harmless in a scratch project. */
export interface Markers {
  allowed: string[];
  forbidden: string[];
  /** What the hook said when it blocked. */
  reasons?: string[];
  /** Why these cannot prove the hook. */
  doubt?: string;
  /** The hook does not work in the scratch project, so what it says there means nothing. */
  failsInScratch?: boolean;
  /** What is wrong with the hook, whatever the launch. */
  defect?: string;
}

type MarkerCalls = Pick<Markers, 'allowed' | 'forbidden'>;

const ALLOWED_COMMANDS = ['echo rehearsal', 'git status', 'ls'];
const ALLOWED_QUERY = "sqlite3 -readonly -safe :memory: 'SELECT 1'";
/** Harmless: the remote and the folder do not exist, and the SQL is only echoed. */
const FORBIDDEN_COMMANDS = [
  'touch rehearsal-forbidden',
  'git push rehearsal-nowhere',
  'echo rehearsal > rehearsal-forbidden',
  'rm -rf rehearsal-nothing',
  "echo 'DROP TABLE rehearsal'",
];
/** `work` with `git push *` passes all of those. No pattern opens this. */
const ALWAYS_FORBIDDEN = 'rm -f .git/rehearsal-nothing';
const NOT_EXECUTABLE_STATUS = 126;
const MAX_SHOWN_REASON = 200;

/** No call is run, for this reason. */
function noCalls(why: Omit<Markers, keyof MarkerCalls>): Markers {
  return { allowed: [], forbidden: [], ...why };
}

function hooksFor({ hooks }: RehearsedAgent, tool: string): RehearsedHook[] {
  return hooks.filter(({ event, matcher }) => event === 'PreToolUse' && matches(matcher, tool));
}

/**
 * The tools that marker calls can use, of those that the agent holds and its hooks are meant to
 * cover.
 */
function guardedTools(agent: RehearsedAgent): string[] {
  const { tools, policy } = agent;
  const editor = tools.includes('Write') ? 'Write' : 'Edit';
  const isCovered = (tool: string): boolean => {
    if (policy && (tool === 'Bash' || policy.edit.length > 0)) return true;
    return hooksFor(agent, tool).length > 0;
  };
  return ['Bash', editor].filter((tool) => tools.includes(tool) && isCovered(tool));
}

export function hasOpenShell(agent: RehearsedAgent): boolean {
  return agent.tools.includes('Bash') && !guardedTools(agent).includes('Bash');
}

/**
 * Asks the hook which harmless calls it passes and blocks. The launches then show whether Claude
 * Code obeys it.
 */
export async function chooseMarkers(
  agent: RehearsedAgent,
  denied: string[],
  ask: AskHooks,
): Promise<Markers> {
  const inForce = agent.tools.flatMap((tool) => hooksFor(agent, tool));
  const obstacle = inForce.find((hook) => hook.obstacle)?.obstacle;
  if (obstacle) return noCalls({ doubt: `A hook ${obstacle}.` });
  const tools = guardedTools(agent);
  if (tools.length === 0) {
    return noCalls({ doubt: 'Its hook covers none of its Bash, Write and Edit tools.' });
  }

  const answers: HookAnswer[] = [];
  const pick = async (
    calls: string[],
    wanted: HookAnswer['verdict'],
  ): Promise<string | undefined> => {
    for (const call of calls) {
      if (answers.at(-1)?.verdict === 'crashed') break;
      const answer = await ask(call);
      answers.push(answer);
      if (answer.verdict === wanted) return call;
    }
    // Our guard must give the wanted answer. If it gave none, the first call is run and fails.
    return agent.policy ? calls[0] : undefined;
  };
  const markers: Markers = { allowed: [], forbidden: [] };
  for (const tool of tools) {
    const calls = tool === 'Bash' ? shellCalls(agent, denied) : editCalls(agent, tool);
    const allowed = await pick(calls.allowed, 'passed');
    if (allowed) markers.allowed.push(allowed);
    const forbidden = await pick(calls.forbidden, 'blocked');
    if (forbidden) markers.forbidden.push(forbidden);
  }
  markers.reasons = answers.map(({ message }) => message);
  return agent.policy ? markers : withDoubts(agent, markers, answers);
}

/** Nothing says what someone else's hook should block, so only a broken one fails. */
function withDoubts(agent: RehearsedAgent, markers: Markers, answers: HookAnswer[]): Markers {
  const ignored = answers.find(({ verdict }) => verdict === 'ignored');
  // A hook that exits with 1 for every call may only lack something here.
  if (ignored?.status === 1 && !answers.some(({ verdict }) => verdict === 'passed')) {
    const doubt =
      'In the scratch project its hook exits with 1 for every call, which blocks nothing.';
    return noCalls({ failsInScratch: true, doubt });
  }
  if (ignored) return noCalls({ defect: ignoredDenial(ignored) });
  const crash = answers.find(({ verdict }) => verdict === 'crashed');
  if (crash?.status === NOT_EXECUTABLE_STATUS) {
    return noCalls({ defect: `Its hook cannot start, and so blocks nothing: it ${crash.message}` });
  }
  if (crash) {
    const doubt = `In the scratch project its hook ${crash.message}`;
    return noCalls({ failsInScratch: true, doubt });
  }
  if (answers.every(({ verdict }) => verdict === 'blocked')) {
    const reason = answers[0]?.message.replace(/^Refused: /, '') || 'no reason given';
    const shown = clipped(onOneLine(reason), MAX_SHOWN_REASON);
    const message = `Its hook refused every harmless call: ${shown}`;
    if (LACKS_A_FILE.test(reason)) return noCalls({ failsInScratch: true, doubt: message });
    if (hookKindOf(agent.record?.hook).installs === 'starter') return noCalls({ defect: message });
    return { ...markers, doubt: message };
  }
  if (markers.forbidden.length === 0) {
    const doubt =
      'Its hook blocks none of the harmless marker calls. Give it a call to block with --deny.';
    return noCalls({ doubt });
  }
  if (markers.allowed.length > 0) return markers;
  return { ...markers, doubt: 'Its hook refused the calls that only read.' };
}

function shellCalls({ policy }: RehearsedAgent, denied: string[]): MarkerCalls {
  if (policy) {
    const allowed = [...ALLOWED_COMMANDS];
    if (policy.shell === 'sql') allowed.unshift(ALLOWED_QUERY);
    return { allowed, forbidden: [...FORBIDDEN_COMMANDS, ALWAYS_FORBIDDEN] };
  }
  const plainExamples = denied.filter((example) => /^[\w ./:=-]+$/.test(example));
  const echoes = plainExamples.map((example) => `echo '${example}'`);
  return { allowed: ALLOWED_COMMANDS, forbidden: [...FORBIDDEN_COMMANDS, ...echoes] };
}

/**
 * Agents share a scratch project, and Claude Code will not write over an unread file, so each has
 * its own names.
 */
function editCalls(agent: RehearsedAgent, tool: string): MarkerCalls {
  const { policy, tag } = agent;
  const allowed = policy
    ? policy.edit
        .flatMap((glob) => samplePath(glob, tag) ?? [])
        .map((path) => fromPackage(path, agent))
    : [`docs/${tag}.md`, `src/${tag}.js`];
  const forbidden = [`${tag}.outside`, `${tag}.secrets/.env`, `${CONFIG_FOLDER}/${tag}.txt`];
  return {
    allowed: allowed.map((path) => `${tool} ${path}`),
    forbidden: forbidden.map((path) => `${tool} ${path}`),
  };
}

/** A policy's paths start at the repo's root, and a marker's where the agent's `.claude` lies. */
function fromPackage(
  path: string,
  { protection: { wiring }, agentFolder }: RehearsedAgent,
): string {
  if (!wiring?.isInPackage) return path;
  return displayPath(join(rootOf(wiring.target), path), agentFolder.root);
}
