import assert from 'node:assert/strict';
import { test } from 'uvu';
import { parseCall } from '../../generators/claude/ask-hook.ts';
import { newScratchHome } from '../../generators/claude/probe/scratch-space.ts';
import { withMockedClaude } from '../../generators/commands/rehearse/delegate.ts';
import { runProgram } from '../../generators/shared/process.ts';
import { settings } from '../check/support.ts';
import { CLAUDES, NEWEST_CLAUDE } from '../support/claude.ts';
import { create, NODE_PROJECT, succeeds } from '../support/expect.ts';
import { project, writeFiles } from '../support/project.ts';
import { agentFile, rehearse, statuses } from './support.ts';

const QUIETLY = ['--yes', '--no-probe'];

for (const claude of CLAUDES) {
  test(`${claude.version}: the settings that change an agent are carried over`, () => {
    const repo = project({
      ...agentFile('pinned', { tools: 'Read, Agent', model: 'opus', memory: 'project' }),
      ...agentFile('web', { tools: 'WebFetch' }),
      ...agentFile('lead', { tools: 'Agent(pinned), CronList' }),
      ...settings({
        agent: 'lead',
        autoMemoryEnabled: false,
        env: { CLAUDE_CODE_SUBAGENT_MODEL: 'sonnet', CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH: '1' },
      }),
    });
    writeFiles(repo.home, settings({ permissions: { deny: ['Web*'] } }));
    const env = { CLAUDE_CODE_SUBAGENT_MODEL_FORCE: '1', CLAUDE_CODE_EFFORT_LEVEL: 'low' };
    const rehearsal = rehearse(repo, [], { claude, env });
    const { pinned, web, lead } = rehearsal.agents;
    assert.deepEqual(statuses(rehearsal), { lead: 'passed', pinned: 'passed', web: 'failed' });
    assert.match(pinned.model, /sonnet/);
    assert.deepEqual([pinned.tools, pinned.effort], [['Read'], 'low']);
    assert.match(web.remarks[0], /loses WebFetch, because of "Web\*"/);
    assert.deepEqual(lead.tools, ['Agent', 'CronList']);
  });

  test(`${claude.version}: adopt closes the way out through Skill, and one left open fails`, () => {
    const tools = 'Read, Bash, Skill';
    const repo = project({ ...agentFile('closed', { tools }), ...agentFile('kept', { tools }) });
    assert.match(succeeds(repo.run(['adopt', 'closed', ...QUIETLY])).stdout, /It loses Skill/);
    succeeds(repo.run(['adopt', 'kept', '--tools', tools, ...QUIETLY]));
    const rehearsal = rehearse(repo, [], { claude });
    assert.deepEqual(statuses(rehearsal), { closed: 'passed', kept: 'failed' });
    assert.deepEqual(rehearsal.agents.kept.skills, { inline: true, forked: true });
  });

  test(`${claude.version}: a headless run in a fresh clone works with the approvals that we name`, async () => {
    const repo = project({
      ...agentFile('a', { tools: 'Bash, Write' }),
      'package.json': '{"scripts":{"test":"node -e \\"fs.writeFileSync(\'tested\',\'\')\\""}}',
    });
    const lists = ['--allow-command', 'npm test', '--allow-path', '{docs,notes}/**'];
    succeeds(repo.run(['adopt', 'a', ...lists, ...QUIETLY]));
    const [{ approvals }] = repo.run(['check', '--json']).json.agents;
    const run = (args) =>
      withMockedClaude({ cwd: repo.root, env: repo.env, claude: claude.path }, (mocked) => {
        const calls = ['npm test', 'Write notes/a.md'].map((each) => parseCall(each, repo.root));
        const { prompt } = mocked.mock.addConversation(calls);
        const input = { subagent_type: 'a', description: 'Work', prompt };
        const main = mocked.mock.addConversation([{ tool: 'Agent', input }]);
        const { env } = newScratchHome(mocked.space);
        const options = { cwd: repo.root, env, input: main.prompt, timeLimitMs: 120_000 };
        return runProgram(claude.path, ['-p', ...args], options);
      });
    const traces = () => ['tested', 'notes/a.md'].map(repo.has);
    await run([]);
    assert.deepEqual(traces(), [false, false]);
    await run(['--allowedTools', approvals.join(',')]);
    assert.deepEqual(traces(), [true, true]);
  });
}

test('a denied command shows in create, check, check --allow, status and rehearse', () => {
  const repo = project({
    ...NODE_PROJECT,
    ...settings({ permissions: { deny: ['Bash(npm:*)'] } }),
  });
  const cause = /"Bash\(npm:\*\)" in\s+permissions\.deny/;
  assert.match(succeeds(repo.run(['test-runner', ...QUIETLY])).stdout, cause);
  create(repo, 'reviewer');
  const { findings } = repo.run(['check', '--json']).json;
  assert.deepEqual(
    findings.map(({ rule }) => rule),
    ['permission-stops-work'],
  );
  const asked = repo.run(['check', 'test-runner', '--allow', 'npm test']);
  assert.equal(asked.status, 1);
  assert.match(asked.stdout, cause);
  assert.match(repo.run(['status']).stdout, cause);
  const { agents } = rehearse(repo, ['test-runner'], { claude: NEWEST_CLAUDE });
  assert.match(agents['test-runner'].problems[0].message, cause);
});

test.run();
