import fs from 'fs-extra';
import type { Call } from '../../claude/ask-hook.ts';
import {
  describeRun,
  explainNoAnswer,
  type IdentifiedClaude,
  identifyClaude,
  NoAnswer,
  runClaude,
} from '../../claude/probe/claude.ts';
import type { ProbeOptions } from '../../claude/probe/probe.ts';
import {
  type ScratchHome,
  type ScratchSpace,
  withScratchSpace,
} from '../../claude/probe/scratch-space.ts';
import { stateFile, stateTrusting } from '../../claude/user-state.ts';
import { UserError } from '../../shared/errors.ts';
import { parseJsonMap } from '../../shared/values.ts';
import {
  type CallResult,
  type Content,
  type Conversation,
  createMock,
  type Mock,
  resultsIn,
} from './mock.ts';

const TIME_LIMIT_MS = 60_000;
/**
 * Approved beforehand, so that a refusal comes from a hook. Naming Grep here would change the
 * agents' tools.
 */
const ARGS = [
  '--allowedTools',
  'Bash,Write,Edit,Skill',
  '--strict-mcp-config',
  '--output-format',
  'stream-json',
  '--verbose',
];

export interface DelegationRequest {
  cwd: string;
  home: ScratchHome;
  /** The folder that the scratch home trusts. */
  trusted?: string;
  /** More arguments for `claude`. */
  args?: string[];
  /** At most 20: older versions run no more at a time. */
  delegations: { agent: string; calls: Call[] }[];
  /** What the main thread does itself. */
  mainCalls?: Call[];
}

export interface Delegated {
  /** What the agent's request held. Undefined if it did not launch. */
  seen: Conversation['seen'];
  /** Claude Code's words, if it did not launch. */
  refusal?: string;
  /** One for each call, or undefined where none came. */
  results: (CallResult | undefined)[];
}

interface DelegationResults {
  delegated: Delegated[];
  mainSeen: Conversation['seen'];
  mainResults: Delegated['results'];
}

interface StreamEvent {
  subtype?: string;
  status?: string;
  summary?: string;
  tool_use_id?: string;
  message?: { content?: Content };
}

/** The real Claude Code, in a scratch space whose API is the mock. */
export interface MockedClaude extends IdentifiedClaude {
  mock: Mock;
}

/** Starts one `claude -p`, whose main thread hands each agent its calls. The calls really run. */
export async function delegate(
  claude: MockedClaude,
  launch: DelegationRequest,
): Promise<DelegationResults> {
  const { cwd, home, trusted, delegations, mainCalls = [], args = [] } = launch;
  const { mock } = claude;
  fs.writeJsonSync(stateFile(home.env), stateTrusting(trusted));

  const conversations = delegations.map(({ calls }) => mock.addConversation(calls));
  const handovers = delegations.map(({ agent }, index) => ({
    tool: 'Agent',
    input: {
      subagent_type: agent,
      description: 'Rehearsal',
      prompt: conversations[index]?.prompt,
      run_in_background: true,
    },
  }));
  const main = mock.addConversation([...handovers, ...mainCalls]);
  const options = { cwd, env: home.env, input: main.prompt, timeLimitMs: TIME_LIMIT_MS };
  const run = await runClaude(claude, ['-p', ...ARGS, ...args], options);
  if (run.failure && main.seen) {
    throw new UserError(
      `Claude Code ${run.failure}.`,
      'A hook may be stuck. Rehearse the agents one at a time to find it.',
    );
  }
  if (!main.seen) {
    throw new NoAnswer(`The mock API saw no request: ${describeRun(claude.path, run)}`);
  }

  const results = readResults(run.stdout);
  const resultsOf = ({ calls }: Conversation): Delegated['results'] =>
    calls.map(({ id }) => results.get(id));
  const mainResults = resultsOf(main);
  const delegated = conversations.map((conversation, index) => ({
    seen: conversation.seen,
    refusal:
      !conversation.seen && mainResults[index]?.isError ? mainResults[index].text : undefined,
    results: resultsOf(conversation),
  }));
  return { delegated, mainSeen: main.seen, mainResults: mainResults.slice(conversations.length) };
}

/**
 * Read from the output, since the mock never gets the results of an agent that has used its last
 * turn.
 */
function readResults(output: string): Map<string | undefined, CallResult> {
  const results = new Map<string | undefined, CallResult>();
  const failures = new Map<string | undefined, CallResult>();
  for (const line of output.split('\n')) {
    // A wrapper around `claude` may print lines of its own.
    const event: StreamEvent | undefined = parseJsonMap(line);
    if (event?.subtype === 'task_notification' && event.status === 'failed') {
      failures.set(event.tool_use_id, { isError: true, text: event.summary ?? '' });
    }
    for (const [id, result] of resultsIn(event?.message?.content)) results.set(id, result);
  }
  return new Map([...results, ...failures]);
}

export function withMockedClaude<T>(
  options: ProbeOptions,
  work: (mocked: MockedClaude) => Promise<T>,
): Promise<T> {
  const mock = createMock();
  const run = async (space: ScratchSpace): Promise<T> => {
    const claude = await identifyClaude(space, options.cwd, options.claude);
    return work({ ...claude, mock });
  };
  return withScratchSpace(options.env, run, mock.handler).catch((error) => {
    throw cannotRehearse(error, 'Name a working Claude Code with --claude <path>.');
  });
}

export function cannotRehearse(error: unknown, hint: string): UserError {
  return new UserError(`The rehearsal could not run. ${explainNoAnswer(error)}`, hint);
}
