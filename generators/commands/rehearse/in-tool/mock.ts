// A stand-in for OpenAI's Responses API, which Codex, OpenCode and Copilot CLI all speak.

import type { RequestListener } from 'node:http';
import type { ModelCall } from '../../../tools/adapter.ts';
import { type Send, streamEvents } from '../mock.ts';

/** The main thread's or an agent's: the calls that the mock makes in it, and what it saw. */
export interface Thread {
  /** The prompt that starts it, and tells it from the others. */
  prompt: string;
  /** The calls of each turn. */
  turns: ModelCall[][];
  /** Set by its first request. `text` is all that the model was told. */
  seen?: { model: string; tools: string[]; text: string };
  /** What came back for each call. */
  results: Map<ModelCall, string>;
}

export interface ResponsesMock {
  handler: RequestListener;
  addThread: (turns: ModelCall[][]) => Thread;
}

interface Tool {
  name?: string;
  type: string;
  tools?: Tool[];
}

interface Item {
  type?: string;
  role?: string;
  call_id?: string;
  output?: unknown;
  tools?: Tool[];
}

interface ResponsesRequest {
  model: string;
  instructions?: string;
  input: Item[];
  tools?: Tool[];
}

export function createResponsesMock(): ResponsesMock {
  const threads: Thread[] = [];
  const addThread = (turns: ModelCall[][]): Thread => {
    const thread = { prompt: `[rehearsal ${threads.length}]`, turns, results: new Map() };
    threads.push(thread);
    return thread;
  };
  const handler = streamEvents<ResponsesRequest>('/v1/responses', (request, send) =>
    reply(send, nextItems(threads, request)),
  );
  return { handler, addThread };
}

function nextItems(threads: Thread[], request: ResponsesRequest): object[] {
  const { model, input } = request;
  const said = input.filter(({ role, type }) => role === 'user' || type === 'agent_message');
  const thread = threads.find(({ prompt }) => allText(said).includes(prompt));
  const tools = toolNames([...(request.tools ?? []), ...input.flatMap((item) => item.tools ?? [])]);
  // Without tools, a request of the main thread, which is added last, only asks for a title.
  if (!thread || (tools.length === 0 && thread === threads.at(-1))) return [];
  thread.seen ??= { model, tools, text: allText([request.instructions, input]) };

  const calls = thread.turns.flat();
  const idOf = (call: ModelCall): string =>
    `call_${threads.indexOf(thread)}_${calls.indexOf(call)}`;
  for (const { call_id, output } of input) {
    const call = calls.find((each) => idOf(each) === call_id);
    if (call && output !== undefined) thread.results.set(call, allText(output));
  }
  const turn = thread.turns.find((each) => each.some((call) => !thread.results.has(call)));
  return (turn ?? []).map((call) => callItem(call, idOf(call)));
}

function toolNames(tools: Tool[]): string[] {
  return tools.flatMap((tool) => (tool.tools ? toolNames(tool.tools) : (tool.name ?? tool.type)));
}

/** The strings in a value, at any depth. */
function allText(value: unknown): string {
  if (typeof value === 'string') return value;
  return value && typeof value === 'object' ? Object.values(value).map(allText).join('\n') : '';
}

function callItem({ name, namespace, args }: ModelCall, id: string): object {
  const call = { id: `item_${id}`, call_id: id, name, namespace };
  if (typeof args === 'string') return { ...call, type: 'custom_tool_call', input: args };
  return { ...call, type: 'function_call', arguments: JSON.stringify(args) };
}

function reply(send: Send, calls: object[]): void {
  const id = `resp_${crypto.randomUUID()}`;
  const content = [{ type: 'output_text', text: 'Done.', annotations: [] }];
  const closing = { id: `msg_${id}`, type: 'message', role: 'assistant', content };
  const items = calls.length > 0 ? calls : [closing];
  const output = items.map((item) => ({ ...item, status: 'completed' }));
  const head = { id, created_at: 0, model: 'mock' };
  send('response.created', { response: head });
  for (const [index, item] of output.entries()) {
    send('response.output_item.added', { output_index: index, item });
    send('response.output_item.done', { output_index: index, item });
  }
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  send('response.completed', { response: { ...head, status: 'completed', output, usage } });
}
