// Builds transcripts in the layouts that Claude Code has written.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import fs from 'fs-extra';

export const DAY_MS = 24 * 60 * 60 * 1000;

export const bash = (command) => ({ name: 'Bash', input: { command } });
export const refused = (command) => ({ ...bash(command), error: 'Refused: no.' });

/** The rows of one answer, a row to a block, then those of its calls' results. */
export function turn(blocks, options = {}) {
  const { model = 'claude-haiku-4-5', isStreamed = false, cacheRead = 100 } = options;
  const id = `msg_${randomUUID()}`;
  const content = blocks.map((block, index) => {
    if (typeof block === 'string') return { type: 'text', text: block };
    return { type: 'tool_use', id: block.id ?? id + index, name: block.name, input: block.input };
  });
  const answers = content.map((block, index) => {
    const isFinal = index === content.length - 1 && !isStreamed;
    const usage = {
      input_tokens: 3,
      cache_creation_input_tokens: 20,
      cache_read_input_tokens: cacheRead,
      output_tokens: isFinal ? 5 : 1,
    };
    const reason = block.type === 'text' ? 'end_turn' : 'tool_use';
    const stop_reason = isFinal ? reason : null;
    const message = { model, id, role: 'assistant', content: [block], stop_reason, usage };
    return { message, requestId: `req_${id}`, type: 'assistant' };
  });
  const results = blocks.flatMap(({ name, error, result = 'ok', row }, index) => {
    if (!name) return [];
    const block = { type: 'tool_result', content: error ?? result, is_error: Boolean(error) };
    block.tool_use_id = content[index].id;
    return { type: 'user', message: { role: 'user', content: [block] }, ...row };
  });
  return [...answers, ...results];
}

export const prompt = (text) => ({ type: 'user', message: { role: 'user', content: text } });

/** A whole run: a prompt, a turn for each call, and a report. */
export function runOf(calls, options = {}) {
  const turns = calls.flatMap((call) => turn([call], options));
  return [prompt('PRIVATE prompt'), ...turns, ...turn(['PRIVATE report'], options)];
}

/** A session that was launched in `cwd`, with ways to write its files under `home`. */
export function session(home, cwd, { daysAgo = 1 } = {}) {
  const sessionId = randomUUID();
  const folder = join(home, '.claude/projects', cwd.replace(/[^a-zA-Z0-9]/g, '-'));
  const timestamp = new Date(Date.now() - daysAgo * DAY_MS).toISOString();
  const write = (name, rows, isSidechain) => {
    const line = (row) => {
      if (typeof row === 'string') return row;
      const whole = { isSidechain, cwd, sessionId, version: '2.1.266', ...row };
      return `${JSON.stringify({ ...whole, uuid: randomUUID(), timestamp })}\n`;
    };
    fs.outputFileSync(join(folder, name), rows.map(line).join(''));
    return join(folder, name);
  };
  const main = (rows) => write(`${sessionId}.jsonl`, rows, false);
  main([prompt('PRIVATE task')]);
  return {
    main,
    /** Without a `type` there is no meta file. `below` is its folder, from the session's own. */
    agent(type, rows, options = {}) {
      const { id = `a${randomUUID().slice(-16)}`, below = 'subagents', meta } = options;
      const name = join(sessionId, below, `agent-${id}`);
      if (type) fs.outputJsonSync(join(folder, `${name}.meta.json`), { agentType: type, ...meta });
      return write(`${name}.jsonl`, rows, true);
    },
  };
}
