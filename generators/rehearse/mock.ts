import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';

export interface Call {
  tool: string;
  input: Record<string, unknown>;
}

export interface CallResult {
  isError: boolean;
  text: string;
}

/** One side of a conversation, the main thread's or a subagent's: what the mock plays, and what it saw. */
export interface Role {
  /** The prompt that starts this role's conversation, and tells it from the others. */
  marker: string;
  /** The calls to make, given the tools on offer. They are made in one turn, so that `maxTurns` cannot cut them off. */
  play: (tools: string[]) => Call[];
  /** Set by the role's first request. */
  seen?: { model: string; system: string; tools: string[] };
  calls: (Call & { id: string; result?: CallResult })[];
}

export interface Mock {
  handler: RequestListener;
  addRole: (play: Role['play']) => Role;
}

interface Block {
  type: string;
  text?: string;
  tool_use_id?: string;
  is_error?: boolean;
  content?: Content;
}

type Content = string | Block[];

interface MessagesRequest {
  model: string;
  system?: Content;
  tools?: { name: string }[];
  messages: { role: string; content: Content }[];
}

/** A stand-in for the Messages API that plays scripted roles. */
export function createMock(): Mock {
  const roles: Role[] = [];
  const addRole = (play: Role['play']): Role => {
    const role = { marker: `[rehearsal ${roles.length}]`, play, calls: [] };
    roles.push(role);
    return role;
  };
  const handler = (request: IncomingMessage, response: ServerResponse): void => {
    if (request.method !== 'POST' || request.url?.split('?')[0] !== '/v1/messages') {
      response.writeHead(404).end();
      return;
    }
    json(request)
      .then((body) => reply(response, body as MessagesRequest, nextCalls(roles, body as MessagesRequest)))
      .catch(() => response.writeHead(400).end());
  };
  return { handler, addRole };
}

function nextCalls(roles: Role[], { model, system, tools, messages }: MessagesRequest): Role['calls'] {
  const opening = textOf(messages.find((message) => message.role === 'user')?.content);
  const role = roles.find(({ marker }) => opening.includes(marker));
  if (!role) return [];
  if (role.seen) {
    for (const block of messages.flatMap(({ content }) => (typeof content === 'string' ? [] : content))) {
      const call = role.calls.find(({ id }) => id === block.tool_use_id);
      if (call) call.result = { isError: block.is_error === true, text: textOf(block.content) };
    }
    return [];
  }
  role.seen = { model, system: textOf(system), tools: tools?.map(({ name }) => name) ?? [] };
  const prefix = `toolu_${roles.indexOf(role)}`;
  role.calls = role.play(role.seen.tools).map((call, index) => ({ ...call, id: `${prefix}_${index}` }));
  return role.calls;
}

function textOf(content: Content = ''): string {
  return typeof content === 'string' ? content : content.map(({ text }) => text ?? '').join('\n');
}

function reply(response: ServerResponse, { model }: MessagesRequest, calls: Role['calls']): void {
  const send = (type: string, data: object): void => {
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  };
  const usage = { input_tokens: 1, output_tokens: 1 };
  const blocks = calls.map(({ id, tool, input }) => ({
    start: { type: 'tool_use', id, name: tool, input: {} },
    delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  }));
  const closing = { start: { type: 'text', text: '' }, delta: { type: 'text_delta', text: 'Done.' } };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const id = `msg_${crypto.randomUUID()}`;
  send('message_start', { message: { id, type: 'message', role: 'assistant', model, content: [], usage } });
  for (const [index, { start, delta }] of (blocks.length > 0 ? blocks : [closing]).entries()) {
    send('content_block_start', { index, content_block: start });
    send('content_block_delta', { index, delta });
    send('content_block_stop', { index });
  }
  send('message_delta', { delta: { stop_reason: blocks.length > 0 ? 'tool_use' : 'end_turn' }, usage });
  send('message_stop', {});
  response.end();
}
