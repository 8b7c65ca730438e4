// Has a real Claude Code write transcripts, against a mock whose every answer and count is known.
import { json } from 'node:stream/consumers';
import { newScratchHome, withScratchSpace } from '../../generators/claude/probe/scratch-space.ts';
import { runProgram } from '../../generators/shared/process.ts';

/** What the mock charges for every message. */
export const EACH = { input: 11, output: 7, cacheRead: 700, cacheWrite: 50 };

export const call = (name, input) => ({ name, input });

export function handOver(agent, marker, more = {}) {
  const input = { subagent_type: agent, description: 'Test', prompt: marker };
  return call('Agent', { ...input, run_in_background: false, ...more });
}

function reply(response, model, turn) {
  const send = (type, data) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const usage = {
    input_tokens: EACH.input,
    output_tokens: 1,
    cache_read_input_tokens: EACH.cacheRead,
    cache_creation_input_tokens: EACH.cacheWrite,
  };
  const id = `msg_${crypto.randomUUID()}`;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send('message_start', {
    message: { id, type: 'message', role: 'assistant', model, content: [], usage },
  });
  for (const [index, block] of turn.entries()) {
    let start = { type: 'text', text: '' };
    let delta = { type: 'text_delta', text: block };
    if (block.name) {
      start = { type: 'tool_use', id: `toolu_${id}_${index}`, name: block.name, input: {} };
      delta = { type: 'input_json_delta', partial_json: JSON.stringify(block.input) };
    }
    send('content_block_start', { index, content_block: start });
    send('content_block_delta', { index, delta });
    send('content_block_stop', { index });
  }
  send('message_delta', {
    delta: { stop_reason: turn.some((block) => block.name) ? 'tool_use' : 'end_turn' },
    usage: { output_tokens: EACH.output },
  });
  send('message_stop', {});
  response.end();
}

/** `scripts` maps a prompt to its turns. A turn is a list of texts and calls, or gives one. */
function mockPlaying(scripts) {
  const markers = Object.keys(scripts);
  return async (request, response) => {
    if (request.url.split('?')[0] !== '/v1/messages') return response.writeHead(404).end();
    const { model, messages } = await json(request);
    const prompts = messages
      .filter(({ role }) => role === 'user')
      .flatMap(({ content }) => (Array.isArray(content) ? content : [{ text: content }]))
      .flatMap(({ text }) => markers.filter((marker) => text?.includes(marker)));
    const turn = scripts[prompts.at(-1)]?.shift() ?? ['Done.'];
    const blocks = typeof turn === 'function' ? await turn(JSON.stringify(messages)) : turn;
    reply(response, model, blocks);
  };
}

/** Runs each launch in turn. They leave their transcripts in the repo's scratch home. */
export function record(claude, repo, scripts, launches) {
  const work = async (space) => {
    const { env } = newScratchHome(space);
    env.CLAUDE_CONFIG_DIR = repo.path('../home/.claude');
    for (const { prompt, folder = '.', args = [], more = {} } of launches) {
      const run = await runProgram(claude.path, ['-p', '--allowedTools=Bash', ...args], {
        cwd: repo.path(folder),
        env: { ...env, ...more },
        input: prompt,
        timeLimitMs: 120_000,
      });
      if (run.status !== 0) throw new Error(`${prompt}: ${run.failure} ${run.stdout}${run.stderr}`);
    }
  };
  return withScratchSpace(repo.env, work, mockPlaying(scripts));
}
