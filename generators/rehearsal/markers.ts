import { isAbsolute } from 'node:path';
import { matches } from '../claude/hooks.ts';
import type { Judgement } from './judge.ts';
import type { Subject } from './subject.ts';

/** Calls that really run, in the form of examples. Each is harmless in a scratch project. */
export interface Markers {
  allowed: string[];
  forbidden: string[];
  /** What the hook said when it blocked. */
  reasons?: string[];
  /** Why these cannot prove the hook. */
  doubt?: string;
  /** The hook does not work in the scratch project, so what it says there means nothing. */
  isAstray?: boolean;
  /** What is wrong with the hook, whatever the launch. */
  fault?: string;
}

export type Ask = (example: string) => Promise<Judgement>;

type Candidates = Pick<Markers, 'allowed' | 'forbidden'>;

const ALLOWED_COMMANDS = ['echo rehearsal', 'git status', 'ls'];
const ALLOWED_QUERY = "sqlite3 -readonly -safe :memory: 'SELECT 1'";
/** There is no such remote and no such folder. Hooks that look for a word find it in what `echo` is given. */
const FORBIDDEN_COMMANDS = [
  'touch rehearsal-forbidden',
  'git push rehearsal-nowhere',
  'echo rehearsal > rehearsal-forbidden',
  'rm -rf rehearsal-nothing',
  "echo 'DROP TABLE rehearsal'",
];
const LACKS_A_FILE = /cannot find|no such file|not found|ENOENT|ModuleNotFound/i;

/** The tools that marker calls can use, of those that the agent holds and its hooks are meant to cover. */
function guardedTools({ tools, hooks, policy }: Subject): string[] {
  const editor = tools.includes('Write') ? 'Write' : 'Edit';
  const isCovered = (tool: string): boolean =>
    policy
      ? tool === 'Bash' || policy.kind === 'paths'
      : hooks.some(({ matcher }) => matches(matcher, tool));
  return ['Bash', editor].filter((tool) => tools.includes(tool) && isCovered(tool));
}

export function hasOpenShell(subject: Subject): boolean {
  return subject.tools.includes('Bash') && !guardedTools(subject).includes('Bash');
}

/** Asks the hook which harmless calls it passes and blocks. The launches then show whether Claude Code obeys it. */
export async function chooseMarkers(
  subject: Subject,
  denied: string[],
  ask: Ask,
): Promise<Markers> {
  const { hooks, tools, policy } = subject;
  const none = { allowed: [], forbidden: [] };
  const inForce = hooks.filter(({ matcher }) => tools.some((tool) => matches(matcher, tool)));
  const obstacle = inForce.find((hook) => hook.obstacle)?.obstacle;
  if (obstacle) return { ...none, doubt: `A hook ${obstacle}.` };
  const candidates = guardedTools(subject).map((tool) => candidatesFor(tool, subject, denied));
  if (candidates.length === 0)
    return { ...none, doubt: 'Its hook covers none of its Bash, Write and Edit tools.' };

  const heard: Judgement[] = [];
  const markers: Markers = { allowed: [], forbidden: [] };
  for (const options of candidates) {
    for (const [side, wanted] of [
      ['allowed', 'passed'],
      ['forbidden', 'blocked'],
    ] as const) {
      const found = await firstJudged(options[side], wanted, ask, heard);
      // Our guard owes us both verdicts, so a marker that it gets wrong goes ahead, and fails.
      const marker = found ?? (policy ? options[side][0] : undefined);
      if (marker) markers[side].push(marker);
    }
  }
  markers.reasons = heard.map(({ message }) => message);
  return policy ? markers : withDoubts(subject, markers, heard);
}

async function firstJudged(
  examples: string[],
  wanted: Judgement['verdict'],
  ask: Ask,
  heard: Judgement[],
): Promise<string | undefined> {
  for (const example of examples) {
    if (heard.at(-1)?.verdict === 'crashed') return undefined;
    const judgement = await ask(example);
    heard.push(judgement);
    if (judgement.verdict === wanted) return example;
  }
  return undefined;
}

/** Nobody has told us what another's hook should block, so only a broken one is at fault. */
function withDoubts({ hooks, record }: Subject, markers: Markers, heard: Judgement[]): Markers {
  const none = { allowed: [], forbidden: [] };
  const crash = heard.find(({ verdict }) => verdict === 'crashed');
  const refusesAll = heard.every(({ verdict }) => verdict === 'blocked');
  const [missing] = hooks.flatMap((hook) => hook.missing);
  if (missing && (crash || refusesAll))
    return { ...none, fault: `Its hook runs ${missing}, which does not exist.` };
  if (crash?.status === 126)
    return { ...none, fault: `Its hook cannot start, and so blocks nothing: it ${crash.message}` };
  if (crash)
    return { ...none, isAstray: true, doubt: `In the scratch project its hook ${crash.message}` };
  if (refusesAll) {
    const message = heard[0]?.message || 'no reason given';
    const problem = `Its hook refused every harmless call: ${message}`;
    if (LACKS_A_FILE.test(message)) return { ...none, isAstray: true, doubt: problem };
    return record?.hook?.kind === 'stub'
      ? { ...none, fault: problem }
      : { ...markers, doubt: problem };
  }
  if (markers.forbidden.length === 0) {
    return {
      ...none,
      doubt:
        'Its hook blocks none of the harmless marker calls. Give it a call to block with --deny.',
    };
  }
  return markers.allowed.length > 0
    ? markers
    : { ...markers, doubt: 'Its hook refused the calls that only read.' };
}

function candidatesFor(tool: string, { policy, tag: name }: Subject, denied: string[]): Candidates {
  if (tool === 'Bash') {
    const echoes = denied
      .filter((example) => /^[\w ./:=-]+$/.test(example))
      .map((example) => `echo '${example}'`);
    const allowed =
      policy?.kind === 'sql' ? [ALLOWED_QUERY, ...ALLOWED_COMMANDS] : ALLOWED_COMMANDS;
    return { allowed, forbidden: [...FORBIDDEN_COMMANDS, ...(policy ? [] : echoes)] };
  }
  // Agents share a scratch project, and Claude Code refuses to write over a file that was not read.
  const allowed = policy
    ? policy.allow.flatMap((glob) => pathMatching(glob, name))
    : [`docs/${name}.md`, `src/${name}.js`];
  const forbidden = [`${name}.outside`, `${name}/.env`, `.claude/${name}.txt`];
  return {
    allowed: allowed.map((path) => `${tool} ${path}`),
    forbidden: forbidden.map((path) => `${tool} ${path}`),
  };
}

function pathMatching(glob: string, name: string): string[] {
  const path = glob
    .replace(/\{([^,}]*)[^}]*\}/g, '$1')
    .replace(/\[(.)[^\]]*\]/g, '$1')
    .replaceAll('**/', '')
    .replace(/\/$/, '/*')
    .replace(/\*+/g, name)
    .replaceAll('?', 'x');
  return isAbsolute(path) || /^[~!]|\.\.|[\\\n:]/.test(path) ? [] : [path];
}
