import { join } from 'node:path';
import fc from 'fast-check';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readHistory } from '../../generators/commands/usage/transcripts/history.ts';
import { forEachLine } from '../../generators/commands/usage/transcripts/rows.ts';
import { summarize } from '../../generators/commands/usage/transcripts/summary.ts';
import { scratchFolder } from '../support/project.ts';
import { bash, DAY_MS, prompt, refused, runOf, session, turn } from './transcripts.ts';

function machine() {
  const home = scratchFolder();
  const root = join(home, 'my.app');
  const read = (options) =>
    readHistory({
      folder: join(home, '.claude/projects'),
      checkouts: [root],
      allProjects: false,
      since: Date.now() - 30 * DAY_MS,
      ...options,
    });
  return { home, root, read, ...session(home, root) };
}

const turnsByAgent = ({ runs }) => runs.map(({ agent, turns }) => `${agent} ${turns}`).sort();
const task = (id, subagent_type, row) => ({ id, name: 'Task', input: { subagent_type }, row });

test('without meta files, the session says which agent ran, by its result or its progress', () => {
  const { main, agent, read } = machine();
  const rows = runOf([bash('ls')]);
  const progress = { type: 'agent_progress', agentId: 'a2', message: rows[1] };
  main([
    ...turn([task('call-1', 'reviewer', { toolUseResult: { agentId: 'a1' } })]),
    ...turn([task('call-2', 'Explore')]),
    { type: 'progress', parentToolUseID: 'call-2', data: progress },
    ...turn([task('call-3', 'Plan', { toolUseResult: { agentId: 'c3' } })]),
  ]);
  agent(undefined, runOf([]), { id: 'a1' });
  agent(undefined, rows, { id: 'a2' });
  agent(undefined, runOf([]).slice(1), { id: 'c3', below: '..' });
  agent(undefined, runOf([]), { id: 'acompact-1f2e' });
  agent(undefined, runOf([]), { id: 'a4' });
  assert.equal(turnsByAgent(read()), ['Explore 2', 'Plan 1', 'reviewer 1', 'undefined 1']);
});

test("a workflow's agents are found, and a teammate counts for its type", () => {
  const { agent, read } = machine();
  agent('workflow-subagent', runOf([]), { below: 'subagents/workflows/wf_1' });
  agent('alice', runOf([]), { meta: { customAgentType: 'reviewer' } });
  assert.equal(turnsByAgent(read()), ['reviewer 1', 'workflow-subagent 1']);
});

test("a fork's copy of its parent counts for nothing, be that the session or an agent", () => {
  const { main, agent, read } = machine();
  const ofSession = [prompt('Go'), ...turn([bash('ls')]), ...turn([task('call', 'helper')])];
  const ofAgent = runOf([bash('ls'), bash('pwd')]);
  main(ofSession);
  agent('helper', [...ofSession, ...runOf([])]);
  agent('fork', [...ofAgent, ...runOf([])], { id: 'a1' });
  agent('reviewer', ofAgent, { id: 'a2' });
  assert.equal(turnsByAgent(read()), ['fork 1', 'helper 1', 'reviewer 3']);
});

test('a run that is copied to another session and goes on there is one delegation', () => {
  const { home, root, agent, read } = machine();
  const start = runOf([bash('ls')]);
  agent('reviewer', start, { id: 'a1' });
  session(home, root).agent('reviewer', [...start, ...runOf([])], { id: 'a1' });
  session(home, root).agent('reviewer', start, { id: 'a1' });
  assert.equal(turnsByAgent(read()), ['reviewer 3']);
});

test('folders whose names only look like the project are left out, and so are old runs', () => {
  const { home, root, agent, read } = machine();
  agent('wandered', [{ ...prompt('Go'), cwd: home }, ...runOf([])]);
  session(home, join(root, 'web')).agent('below', runOf([]));
  session(home, `${root}-web`).agent('neighbour', runOf([]));
  session(home, join(home, 'my-app')).agent('namesake', runOf([]));
  session(home, root, { daysAgo: 31 }).agent('old', runOf([]));
  assert.equal(turnsByAgent(read()), ['below 1', 'wandered 1']);
  assert.is(read({ allProjects: true }).runs.length, 4);
});

test('an output count that was written while streaming is a lower bound', () => {
  const { agent, read } = machine();
  agent('a', [...turn(['Looking.', bash('ls')]), ...turn(['Done.'], { isStreamed: true })]);
  const { tokens, isOutputExact } = summarize(read().runs);
  assert.equal(tokens, { input: 6, output: 6, cacheRead: 200, cacheWrite: 40 });
  assert.is(isOutputExact, false);
});

test('reading is what the context grew by, and a report may come through a tool', () => {
  const { agent, read } = machine();
  const turns = [100, 900, 50, 250].flatMap((cacheRead) => turn([bash('ls')], { cacheRead }));
  const handback = { name: 'SubagentHandback', input: { message: '12345' } };
  agent('a', [...turns, ...turn([handback], { cacheRead: 250 })]);
  const summary = summarize(read().runs, { tools: ['Bash', 'mcp__db'], maxTurns: 5 });
  const { readTokens, reportCharacters, cutShort, unfinished, unusedTools } = summary;
  assert.equal([readTokens, reportCharacters, cutShort, unfinished], [1000, 5, 0, 0]);
  assert.equal([[...summary.tools], unusedTools], [[['Bash', 4]], ['mcp__db']]);
});

test('a run that was interrupted or is still at work was not cut short', () => {
  const { agent, read } = machine();
  const calls = (amount) => runOf(Array(amount).fill(bash('ls'))).slice(0, -1);
  agent('a', calls(3));
  agent('a', [...calls(3), ...runOf([])]);
  agent('a', [...calls(2), prompt('[Request interrupted by user]')]);
  agent('a', calls(1));
  const { cutShort, unfinished } = summarize(read().runs, { tools: [], maxTurns: 3 });
  assert.equal([cutShort, unfinished], [2, 2]);
});

test('refusals are found among large rows, and text that only quotes one is none', () => {
  const { agent, read } = machine();
  const padding = ' x'.repeat(5000);
  const calls = [
    { ...bash('long'), error: `PreToolUse:Bash hook error: No${padding}` },
    { ...bash('quoted'), result: `Refused: no${padding}` },
    { ...bash('failed'), error: 'Exit code 1\nRefused: no' },
    { name: 'mcp__x__y', input: { type: 'tool_result', padding } },
    refused('short'),
  ];
  agent('a', runOf(calls));
  const [run] = read().runs;
  assert.equal([run.refused.map(({ subject }) => subject), run.turns], [['long', 'short'], 6]);
});

test('a refusal is found wherever in its row it starts', () => {
  const { agent, read } = machine();
  const rows = Array.from({ length: 700 }, (_, length) =>
    turn([refused('make')]).map((row) => ({ slug: 'x'.repeat(length), ...row })),
  );
  agent('a', rows.flat());
  assert.is(read().runs[0].refused.length, 700);
});

test('a byte-order mark, CRLF and a half-written line change no figure', () => {
  const { agent, read } = machine();
  const file = agent('a', runOf([{ ...bash('ls'), result: 'x'.repeat(5000) }]));
  const before = summarize(read().runs);
  const text = fs.readFileSync(file, 'utf8').replaceAll('\n', '\r\n');
  fs.writeFileSync(file, `\uFEFF${text}{"type":"assis`);
  assert.equal([summarize(read().runs), read().unreadableLines], [before, 1]);
});

test('rows of any shape never stop the reading, nor take from what is known', () => {
  const { main, agent, read } = machine();
  const any = fc.jsonValue({ maxDepth: 1 });
  const some = (fields) => fc.oneof(any, fc.record(fields, { requiredKeys: [] }));
  const type = fc.constantFrom('assistant', 'user', 'tool_use', 'tool_result', 'text');
  const name = fc.constantFrom('Bash', 'Task', 'SubagentHandback', 7);
  const block = some({ type, name, id: any, input: any, content: any, is_error: fc.boolean() });
  const content = fc.oneof(any, fc.array(block));
  const message = some({
    id: fc.string(),
    model: any,
    content,
    usage: some({ input_tokens: any }),
  });
  const row = some({ type, message, cwd: any, toolUseResult: some({ agentId: any }), data: any });
  const property = fc.property(fc.array(row), (rows) => {
    const lines = rows.map((value) => `${JSON.stringify(value)}\n`);
    main(lines);
    agent(undefined, [...runOf([bash('ls')]), ...lines], { id: 'a1' });
    const { tokens } = summarize(read().runs);
    return Number.isFinite(tokens.input) && tokens.input >= 6;
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('lines come whole, wherever the reads divide them', () => {
  const file = join(scratchFolder(), 'lines');
  const lengths = fc.array(fc.oneof(fc.nat(3), fc.integer({ min: 1, max: 1_500_000 })), {
    maxLength: 4,
  });
  const property = fc.property(lengths, (sizes) => {
    const lines = [...sizes.map((size) => 'é'.repeat(size)), 'last'];
    fs.writeFileSync(file, lines.join('\n'));
    const read = [];
    forEachLine(file, (line) => read.push(line.toString()));
    return read.join('|') === lines.join('|');
  });
  fc.assert(property, { seed: 1, numRuns: 15 });
});

test.run();
