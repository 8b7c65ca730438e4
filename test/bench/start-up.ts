import { join } from 'node:path';
import fs from 'fs-extra';
import { posixShell } from '../../generators/claude/shell.ts';
import { create, fields } from '../support/expect.ts';
import { installedPackage } from '../support/package.ts';
import { project, scratchFolder } from '../support/project.ts';
import { medians, processJob } from './measure.ts';
import { ms, report } from './table.ts';
import { projectOfReviewers } from './upkeep.ts';

const node = process.execPath;
const READING = 'git diff main...HEAD -- src | head -100';
const WORKING = 'mkdir -p src/lib && npm run build 2>&1 | tail -20';

/** The time of these hook entries for one call, each command in a shell of its own. */
function hookJob(label, { root, env }, entries, caller, command = READING) {
  const input = JSON.stringify({
    session_id: 'benchmark',
    cwd: root,
    ...caller,
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command },
  });
  const options = { cwd: root, env: { ...env, CLAUDE_PROJECT_DIR: root }, input, status: 0 };
  const commands = new Set(entries.flatMap(({ hooks }) => hooks.map(({ command }) => command)));
  const jobs = [...commands].map((line) =>
    processJob(label, [posixShell(env), '-c', line], options),
  );
  return {
    label,
    async time() {
      let total = 0;
      for (const job of jobs) total += await job.time();
      return total;
    },
  };
}

function mainThreadJob(label, agents) {
  const repo = projectOfReviewers(agents);
  const { hooks } = JSON.parse(repo.read('.claude/settings.json'));
  return hookJob(label, repo, hooks.PreToolUse, {});
}

export async function startUp() {
  const repo = project({ 'package.json': '{ "scripts": { "build": "tsc" } }' });
  create(repo, 'reviewer', 'implementer');
  const { env } = repo;
  const installed = join(installedPackage(), 'create-subagent/dist/cli.cjs');
  // Node keeps its compile cache in the temporary folder, so each run is a user's first.
  const firstRun = () => ({ cwd: project().root, env: { ...env, TMPDIR: scratchFolder() } });
  const decision = (label, agent, command) => {
    const caller = { agent_id: 'benchmark', agent_type: agent };
    return hookJob(label, repo, fields(repo, agent).hooks.PreToolUse, caller, command);
  };
  const { bare, help, creating, guard, work, few, many } = await medians(
    [
      processJob('bare', [node, '-e', '0'], { env }),
      processJob('help', [node, installed, '--help'], { expect: 'Usage', prepare: firstRun }),
      processJob('creating', [node, installed, 'reviewer', '--no-probe'], {
        status: 0,
        prepare: firstRun,
      }),
      decision('guard', 'reviewer', READING),
      decision('work', 'implementer', WORKING),
      mainThreadJob('few', 4),
      mainThreadJob('many', 200),
    ],
    41,
  );
  const againstNode = (work, time, atMost, limit) =>
    report(work, ms(time), time / bare, '× bare Node', { atMost, limit });
  againstNode('`--help`', help, 1.8, 2.05);
  againstNode('Create one agent, `--no-probe`', creating, 5, 8.5);
  againstNode('One guard decision, as the hook runs it', guard, 1.8, 2.35);
  againstNode('The same under `work`', work, 1.8, 2.6);
  againstNode("The main thread's hook, 4 guarded agents", few, 0.5);
  report("The main thread's hook, 200 guarded agents", ms(many), many / few, '× the time for 4', {
    atMost: 1.25,
  });
  return `Bare Node: ${ms(bare)}.`;
}

export function install() {
  const folder = installedPackage();
  const packages = fs.readdirSync(folder).filter((name) => !name.startsWith('.'));
  const bytes = fs
    .readdirSync(folder, { recursive: true })
    .map((name) => fs.lstatSync(join(folder, name)))
    .filter((stats) => stats.isFile())
    .reduce((sum, { size }) => sum + size, 0);
  report('Installed', 'size', bytes / 1e6, 'MB', { atMost: 3 });
  report('Installed', 'count', packages.length, 'package', { atMost: 1 });
}
