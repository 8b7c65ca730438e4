import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { shellWord } from '../../generators/shared/terminal/command-line.ts';
import { CLAUDES } from '../support/claude.ts';
import { create, succeeds } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';
import { call, EACH, handOver, record } from './record.ts';
import { session } from './transcripts.ts';

const bash = (command) => call('Bash', { command });
const agentFile = (name, more = '') =>
  `---\nname: ${name}\ndescription: Use it.\ntools: Read, Bash\n${more}---\nWork.\n`;
const tokensOf = (messages) =>
  Object.fromEntries(Object.entries(EACH).map(([kind, amount]) => [kind, amount * messages]));

const OWN_HOOK = { matcher: 'Bash', hooks: [{ type: 'command', command: 'echo No >&2; exit 2' }] };

/** Claude Code writes transcripts with a delay, and can resume only an agent that is on disk. */
async function untilWritten(repo, text) {
  const isThere = ([name, rows]) => name.includes('/subagents/') && rows.includes(text);
  const files = () => Object.entries(snapshot(join(repo.home, '.claude/projects')));
  for (let tries = 0; tries < 600 && !files().some(isThere); tries++) await sleep(50);
}

function scripts(repo) {
  const review = (...more) => [
    ['Looking.', bash('git status'), bash('make lint'), ...more],
    ['PRIVATE report'],
  ];
  const resume = async (messages) => {
    await untilWritten(repo, 'Searched.');
    const to = [...messages.matchAll(/agentId: (\w+)/g)].at(-1)[1];
    return [call('SendMessage', { to, message: '[resumed]', summary: 'Go on' })];
  };
  const finish = () => untilWritten(repo, 'Searched again.').then(() => ['Done.']);
  return {
    '[root]': [
      [
        handOver('reviewer', '[review 1]'),
        handOver('brief', '[brief 1]'),
        handOver('brief', '[brief 2]', { run_in_background: true }),
        handOver('kit:helper', '[help]', { isolation: 'worktree' }),
      ],
    ],
    '[fork]': [[handOver('fork', '[forked]')]],
    '[sub-folder]': [[handOver('general-purpose', '[search]')], resume, finish],
    '[worktree]': [[handOver('reviewer', '[review 2]'), handOver('hooked', '[hooked]')]],
    '[neighbour]': [[handOver('Plan', '[plan]')]],
    '[review 1]': review(bash('git commit -m x'), bash('whoami')),
    '[review 2]': review(),
    '[brief 1]': [[bash('ls')], [bash('ls')], ['Never said.']],
    '[brief 2]': [[bash('ls')], [bash('ls')], ['Never said.']],
    '[forked]': [[bash('ls')], ['Found.']],
    '[resumed]': [[bash('ls')], ['Searched again.']],
    '[hooked]': [[bash('ls')], ['Stuck.']],
    '[help]': [],
    '[search]': [['Searched.']],
    '[plan]': [],
  };
}

for (const claude of CLAUDES) {
  test(`${claude.version}: every figure is what the mock played, through resumes and forks`, async () => {
    const repo = project({
      '.claude/agents/brief.md': agentFile('brief', 'maxTurns: 2\n'),
      '.claude/agents/idle.md': agentFile('idle'),
      '.claude/settings.json': '{ "permissions": { "deny": ["Bash(whoami)"] } }',
      '../home/.claude/agents/hooked.md': agentFile(
        'hooked',
        `hooks: ${JSON.stringify({ PreToolUse: [OWN_HOOK] })}\n`,
      ),
      '../kit/.claude-plugin/plugin.json': '{ "name": "kit" }',
      '../kit/agents/helper.md': agentFile('helper'),
      '../repo-web/.keep': '',
      'web/app/.keep': '',
    });
    create(repo, 'reviewer');
    repo.commit();
    repo.git('worktree', 'add', '-q', '../tree');
    await record(claude, repo, scripts(repo), [
      { prompt: '[root]', args: ['--plugin-dir', '../kit'] },
      {
        prompt: '[fork]',
        args: ['--continue', '--fork-session'],
        more: { CLAUDE_CODE_FORK_SUBAGENT: '1' },
      },
      { prompt: '[sub-folder]', folder: 'web/app' },
      { prompt: '[worktree]', folder: '../tree' },
      { prompt: '[neighbour]', folder: '../repo-web' },
    ]);

    // The limit that cut `brief` short is no longer the one in its file.
    repo.write({ '.claude/agents/brief.md': agentFile('brief', 'maxTurns: 50\n') });
    const { json, stdout } = succeeds(repo.run(['usage', '--json']));
    const figures = (agents) =>
      agents.map(({ name, delegations, tokens, tools, cutShort }) => {
        return [name, delegations, tokens, tools, cutShort];
      });
    assert.equal(figures(json.agents), [
      ['brief', 2, tokensOf(4), { Bash: 4 }, 2],
      ['reviewer', 2, tokensOf(4), { Bash: 6 }, 0],
      ['hooked', 1, tokensOf(2), { Bash: 1 }, 0],
      ['idle', 0, tokensOf(0), {}, 0],
    ]);
    assert.equal(figures(json.others), [
      ['fork', 1, tokensOf(2), { Bash: 1 }, 0],
      ['general-purpose', 1, tokensOf(3), { Bash: 1 }, 0],
      ['kit:helper', 1, tokensOf(1), {}, 0],
    ]);
    const [, reviewer, hooked] = json.agents;
    assert.equal(reviewer.refusals, [
      {
        command: 'make lint',
        count: 2,
        allowWith: `npx create-subagent update reviewer --allow-command ${shellWord('make lint')}`,
      },
      { command: 'git commit -m ***', count: 1, allowWith: null },
    ]);
    assert.equal(reviewer.denials, [{ command: 'whoami', count: 1 }]);
    assert.equal(hooked.refusals, [{ command: 'ls', count: 1, allowWith: null }]);
    assert.equal(reviewer.unusedTools, ['Read']);
    assert.is(reviewer.reportCharacters, 2 * 'PRIVATE report'.length);
    assert.match(reviewer.models.join(), /^claude-[\w-]+$/);
    assert.equal([json.sessions, json.unattributed.delegations], [4, 0]);
    assert.equal(json.unreadable, { lines: 0, files: 0 });
    assert.not.match(stdout, 'PRIVATE');
    assert.is(
      repo.run(['usage', 'Plan', '--all-projects', '--json']).json.others[0].delegations,
      1,
    );
  });

  test(`${claude.version}: stopped starts and missing approvals are counted`, async () => {
    const writer = agentFile('writer').replace('Bash', 'Write');
    const repo = project({ '.claude/agents/writer.md': writer });
    create(repo, 'reviewer');
    const write = call('Write', { file_path: repo.path('notes.md'), content: 'x' });
    const turns = [
      [handOver('reviewer', '[never]')],
      [handOver('reviewer', '[never]', { run_in_background: true })],
      [handOver('writer', '[write]'), handOver('writer', '[again]')],
    ];
    await record(
      claude,
      repo,
      { '[go]': turns, '[write]': [[write], [write]], '[again]': [[write]] },
      [
        { prompt: '[go]', args: ['--settings', '{"disableAllHooks":true}'] },
        { prompt: 'Again.', args: ['--continue', '--fork-session'] },
      ],
    );
    for (let day = 0; day < 10; day++) session(repo.home, repo.root);

    const { agents, advice } = succeeds(repo.run(['usage', '--json'])).json;
    assert.equal(
      agents.map(({ name, stoppedStarts, denials }) => [name, stoppedStarts, denials]),
      [
        ['writer', 0, [{ command: 'Write notes.md', count: 3 }]],
        ['reviewer', 2, []],
      ],
    );
    assert.equal(
      advice.map(({ kind }) => kind),
      ['stopped-start', 'denied-permission'],
    );
    const { stdout } = repo.run(['usage']);
    assert.match(stdout, 'Stopped by the start check: reviewer ×2');
    assert.match(stdout, '3 denied by permissions: Write notes.md ×3');
    assert.not.match(stdout, 'Never ran');
  });
}

test.run();
