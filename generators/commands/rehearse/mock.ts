import type { RequestListener } from 'node:http';
import { json } from 'node:stream/consumers';
import type { Call } from '../../claude/ask-hook.ts';

export interface CallResult {
  isError: boolean;
  text: string;
}

/** The main thread's or a subagent's: the calls that the mock makes in it, and what it saw. */
export interface Conversation {
  /** The prompt that starts it, and tells it from the others. */
  prompt: string;
  /** Set by its first request. */
  seen?: { model: string; effort?: string; system: string; tools: string[] };
  /** All are made in the first turn, so that `maxTurns` cannot cut them off. */
  calls: (Call & { id: string })[];
  /** By the call's id. It lacks those of a conversation that has used its last turn. */
  results: Map<string, CallResult>;
}

export interface Mock {
  handler: RequestListener;
  addConversation: (calls: Call[]) => Conversation;
}

export type Content =
  string | { text?: string; tool_use_id?: string; is_error?: boolean; content?: Content }[];

interface MessagesRequest {
  model: string;
  output_config?: { effort?: string };
  system?: Content;
  tools?: { name: string }[];
  messages: { role: string; content: Content }[];
}

/** A stand-in for the Messages API that answers with scripted tool calls. */
export function createMock(): Mock {
  const conversations: Conversation[] = [];
  const addConversation = (calls: Call[]): Conversation => {
    const numbered = calls.map((call, index) => ({
      ...call,
      id: `toolu_${conversations.length}_${index}`,
    }));
    const prompt = `[rehearsal ${conversations.length}]`;
    const conversation = { prompt, calls: numbered, results: new Map() };
    conversations.push(conversation);
    return conversation;
  };
  const handler = streamEvents<MessagesRequest>('/v1/messages', (request, send) =>
    reply(send, request, nextCalls(conversations, request)),
  );
  return { handler, addConversation };
}

function nextCalls(
  conversations: Conversation[],
  { model, output_config, system, tools, messages }: MessagesRequest,
): Conversation['calls'] {
  const opening = textOf(messages.find((message) => message.role === 'user')?.content);
  const conversation = conversations.find(({ prompt }) => opening.includes(prompt));
  for (const { content } of messages) {
    for (const [id, result] of resultsIn(content)) conversation?.results.set(id, result);
  }
  if (!conversation || conversation.seen) return [];
  conversation.seen = {
    model,
    effort: output_config?.effort,
    system: textOf(system),
    tools: tools?.map(({ name }) => name) ?? [],
  };
  return conversation.calls;
}

export function resultsIn(content: Content = ''): [string, CallResult][] {
  if (typeof content === 'string') return [];
  return content.flatMap(({ tool_use_id: id, is_error, content: inner }) =>
    id === undefined ? [] : [[id, { isError: is_error === true, text: textOf(inner) }]],
  );
}

export function textOf(content: Content = ''): string {
  return typeof content === 'string' ? content : content.map(({ text }) => text ?? '').join('\n');
}

function reply(send: Send, { model }: MessagesRequest, calls: Conversation['calls']): void {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const blocks = calls.map(({ id, tool, input }) => ({
    start: { type: 'tool_use', id, name: tool, input: {} },
    delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  }));
  const closing = {
    start: { type: 'text', text: '' },
    delta: { type: 'text_delta', text: 'Done.' },
  };
  const id = `msg_${crypto.randomUUID()}`;
  send('message_start', {
    message: { id, type: 'message', role: 'assistant', model, content: [], usage },
  });
  for (const [index, { start, delta }] of (blocks.length > 0 ? blocks : [closing]).entries()) {
    send('content_block_start', { index, content_block: start });
    send('content_block_delta', { index, delta });
    send('content_block_stop', { index });
  }
  send('message_delta', {
    delta: { stop_reason: blocks.length > 0 ? 'tool_use' : 'end_turn' },
    usage,
  });
  send('message_stop', {});
}

export type Send = (type: string, data: object) => void;

/** Answers each POST to `path` with the server-sent events that `answer` sends. */
export function streamEvents<Body>(
  path: string,
  answer: (body: Body, send: Send) => void,
): RequestListener {
  return (request, response) => {
    if (request.method !== 'POST' || request.url?.split('?')[0] !== path) {
      response.writeHead(404).end();
      return;
    }
    let events = '';
    const send: Send = (type, data) => {
      events += `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`;
    };
    json(request)
      .then((body) => answer(body as Body, send))
      .then(() => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events))
      .catch(() => response.writeHead(400).end());
  };
}
