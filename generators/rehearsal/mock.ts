import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';

export interface Call {
  tool: string;
  input: Record<string, unknown>;
}

/** One side of a conversation, the main thread's or a subagent's: what the mock plays, and what it saw. */
export interface Role {
  /** The prompt that starts this role's conversation, and tells it from the others. */
  marker: string;
  /** Set by the role's first request. */
  seen?: { model: string; system: string; tools: string[] };
  /** All are made in the first turn, so that `maxTurns` cannot cut them off. */
  calls: (Call & { id: string })[];
}

export interface Mock {
  handler: RequestListener;
  addRole: (calls: Call[]) => Role;
}

export type Content = string | { text?: string }[];

interface MessagesRequest {
  model: string;
  system?: Content;
  tools?: { name: string }[];
  messages: { role: string; content: Content }[];
}

/** A stand-in for the Messages API that plays scripted roles. */
export function createMock(): Mock {
  const roles: Role[] = [];
  const addRole = (calls: Call[]): Role => {
    const numbered = calls.map((call, index) => ({
      ...call,
      id: `toolu_${roles.length}_${index}`,
    }));
    const role = { marker: `[rehearsal ${roles.length}]`, calls: numbered };
    roles.push(role);
    return role;
  };
  const handler = (request: IncomingMessage, response: ServerResponse): void => {
    if (request.method !== 'POST' || request.url?.split('?')[0] !== '/v1/messages') {
      response.writeHead(404).end();
      return;
    }
    json(request)
      .then((body) =>
        reply(response, body as MessagesRequest, nextCalls(roles, body as MessagesRequest)),
      )
      .catch(() => response.writeHead(400).end());
  };
  return { handler, addRole };
}

function nextCalls(
  roles: Role[],
  { model, system, tools, messages }: MessagesRequest,
): Role['calls'] {
  const opening = textOf(messages.find((message) => message.role === 'user')?.content);
  const role = roles.find(({ marker }) => opening.includes(marker));
  if (!role || role.seen) return [];
  role.seen = { model, system: textOf(system), tools: tools?.map(({ name }) => name) ?? [] };
  return role.calls;
}

export function textOf(content: Content = ''): string {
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
  const closing = {
    start: { type: 'text', text: '' },
    delta: { type: 'text_delta', text: 'Done.' },
  };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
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
  response.end();
}
