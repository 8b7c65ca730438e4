import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { judgeHookOutput } from '../../generators/claude/hook-output.ts';
import { newScratchHome } from '../../generators/claude/probe/scratch-space.ts';
import { delegate, withMockedClaude } from '../../generators/commands/rehearse/delegate.ts';
import { agentFile } from '../rehearse/support.ts';
import { CLAUDES } from '../support/claude.ts';
import { project } from '../support/project.ts';

const DENY = { hookEventName: 'PreToolUse', permissionDecision: 'deny' };
const specific = (changes) => ({ hookSpecificOutput: { ...DENY, ...changes } });
const OUTPUTS = [
  specific(),
  specific({ permissionDecision: 'ask' }),
  specific({ permissionDecision: 'block' }),
  specific({ hookEventName: undefined }),
  specific({ hookEventName: 'PostToolUse' }),
  specific({ permissionDecisionReason: null }),
  { decision: 'block' },
  { decision: 'block', reason: 5 },
  { decision: 'deny' },
  { decision: 'deny', ...specific() },
  { decision: 'block', ...specific({ hookEventName: undefined }) },
  { permissionDecision: 'deny' },
].map((output) => JSON.stringify(output));
const ANSWERS = [
  ...OUTPUTS.map((stdout) => ({ stdout, status: 0 })),
  { stdout: `Checking\n${OUTPUTS[0]}`, status: 0 },
  { stdout: OUTPUTS[0], status: 1 },
  { stdout: OUTPUTS[3], status: 2 },
];

const HOOK = `
const { command } = JSON.parse(require('node:fs').readFileSync(0)).tool_input;
const { stdout, status } = ${JSON.stringify(ANSWERS)}[command.split('-')[1]];
console.log(stdout);
process.exitCode = status;`;

for (const claude of CLAUDES) {
  test(`${claude.version}: a hook's output blocks exactly where we say that it does`, async () => {
    const hooks = [{ type: 'command', command: 'node', args: ['hook.cjs'] }];
    const repo = project({
      ...agentFile('a', { tools: 'Bash' }),
      '.claude/settings.json': JSON.stringify({
        hooks: { PreToolUse: [{ matcher: 'Bash', hooks }] },
      }),
      'hook.cjs': HOOK,
    });
    const calls = ANSWERS.map((_, at) => ({ tool: 'Bash', input: { command: `touch ran-${at}` } }));
    await withMockedClaude({ cwd: repo.root, env: repo.env, claude: claude.path }, (mocked) => {
      const home = newScratchHome(mocked.space);
      return delegate(mocked, { cwd: repo.root, home, delegations: [{ agent: 'a', calls }] });
    });
    for (const [at, { stdout, status }] of ANSWERS.entries()) {
      const { blocks, defect } = judgeHookOutput(status, stdout);
      assert.is(blocks, !repo.has(`ran-${at}`), stdout);
      assert.is(defect === undefined, blocks, stdout);
    }
  });
}

test('a hook that allows, or says nothing, has no defect', () => {
  for (const stdout of ['', 'Checked', JSON.stringify(specific({ permissionDecision: 'allow' }))]) {
    assert.equal(judgeHookOutput(0, stdout), { blocks: false });
  }
});

test.run();
