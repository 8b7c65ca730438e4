// Agents that do not lie in the root's own `.claude/agents`.
import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { NEWEST_CLAUDE } from '../support/claude.ts';
import { create, policy } from '../support/expect.ts';
import { posixTest } from '../support/platform.ts';
import { project, scratchFolder, snapshot } from '../support/project.ts';
import { expectLaunch, LOCAL } from '../wiring/support.ts';
import { AGENTS, agentText, run } from './support.ts';

const PACKAGE = 'services/my api';
const FILE = `${PACKAGE}/${AGENTS}/api.md`;
const API = agentText('api', 'tools: Bash(npm test), Write(notes/**)');

const findingsIn = (repo, args, status) =>
  run(repo, ['check', '--json', ...args], status).json.findings;
const hintIn = (repo, args) =>
  findingsIn(repo, args, 1).find(({ rule }) => rule === 'tool-specifier').hint;

test("a package's agent is adopted, watched and given back from the root", () => {
  const repo = project({ [FILE]: API });
  const before = snapshot(repo.path(PACKAGE));
  assert.match(hintIn(repo, [PACKAGE]), `adopt api --dir '${PACKAGE}'`);
  run(repo, ['adopt', 'api', '--dir', PACKAGE, '--yes']);
  assert.equal(policy(repo, 'api').edit, [`${PACKAGE}/notes/**`]);
  assert.equal(fs.readdirSync(repo.path(`${PACKAGE}/.claude`)), ['agents']);
  assert.match(run(repo, ['adopt', 'api', '--yes']).stdout, 'Already adopted');

  fs.removeSync(repo.path(LOCAL));
  run(repo, ['check', '--strict', '--fix', '--yes', '--dir', PACKAGE]);
  assert.equal(findingsIn(repo, [PACKAGE]), []);

  repo.write({ '.claude/hooks/subagent-guard/guard.cjs': 'process.exit(0)\n' });
  assert.match(run(repo, ['status'], 1).stdout, 'weakened');
  run(repo, ['update', '--yes', '--force']);
  run(repo, ['status', '--strict']);

  run(repo, ['remove', 'api', '--yes']);
  assert.equal(snapshot(repo.path(PACKAGE)), before);
  assert.not.ok(repo.has('.claude/hooks/subagent-guard/guard.cjs'));
});

test("the start check stays while a package's agent needs it", () => {
  const repo = project({ [FILE]: API });
  create(repo, 'reviewer');
  run(repo, ['adopt', FILE, '--yes']);
  run(repo, ['remove', 'reviewer', '--yes']);
  assert.equal(findingsIn(repo, [PACKAGE]), []);
});

posixTest("in a package, its agent and the root's are guarded, as the rehearsal says", async () => {
  const repo = project({ [FILE]: API });
  create(repo, 'reviewer');
  run(repo, ['adopt', 'api', '--yes']);
  const guarded = { api: 'guarded', reviewer: 'guarded' };
  await expectLaunch(NEWEST_CLAUDE, repo, guarded, { cwd: PACKAGE });

  fs.removeSync(repo.path(LOCAL));
  run(repo, ['status', '--strict']);
  const { agents } = run(repo, ['rehearse', 'api', '--json', '--claude', NEWEST_CLAUDE.path]).json;
  assert.equal(
    agents[0].hook.launches.map(({ allowed }) => allowed),
    ['passed', 'passed', 'not started', 'not started'],
  );
});

test('a name that another package uses is neither adopted nor hinted', () => {
  const repo = project({ [FILE]: API, [`web/${AGENTS}/other.md`]: API });
  assert.match(hintIn(repo, ['web']), 'Another agent in this repo has its name');
  assert.match(run(repo, ['adopt', 'api', '--dir', 'web', '--yes'], 1).stderr, 'share one policy');
});

test("a package's agent with the name of a guarded one is told so", () => {
  const repo = project({ [FILE]: agentText('reviewer', 'tools: Bash') });
  create(repo, 'reviewer');
  assert.match(findingsIn(repo, [PACKAGE])[0].message, 'has the name of a guarded agent');
});

posixTest('the hint for a link out of the project says to copy the file first', () => {
  const repo = project();
  fs.ensureSymlinkSync(
    join(scratchFolder({ 'api.md': API }), 'api.md'),
    repo.path(`${AGENTS}/api.md`),
  );
  assert.match(hintIn(repo, []), /^Replace this link .* with a copy, then/);
});

test.run();
