// npm run bench: prints the tables of docs/benchmark.md, and fails if a target is missed.
import { cpus } from 'node:os';
import fs from 'fs-extra';
import { newScratchHome, withSandbox } from '../../generators/probe/sandbox.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { timeBareDelegation } from '../rehearse/bare.ts';
import { NEWEST_CLAUDE } from '../support/claude.ts';
import { create, fields, NODE_PROJECT } from '../support/expect.ts';
import { installTools, npm } from '../support/install.ts';
import { packedTarball, projectWith } from '../support/package.ts';
import { CLI, copyOfPackage, project } from '../support/project.ts';
import { PLANTED, projectOfAgents } from './agents.ts';
import { medians, processJob } from './measure.ts';

const node = process.execPath;
const CORE = ['reviewer', 'test-runner', 'researcher', 'content-auditor'];
const rows = [];
const ms = (time) => `${Math.round(time).toLocaleString('en')} ms`;

function report(work, measured, ratio, unit, { atMost = Infinity, atLeast = 0 }) {
  const isMet = ratio <= atMost && ratio >= atLeast;
  const target = atLeast > 0 ? `at least ${atLeast}` : `at most ${atMost}`;
  rows.push(
    `| ${work} | ${measured} | ${Number(ratio.toFixed(2))} ${unit} | ${target}${isMet ? '' : ': **missed**'} |`,
  );
  if (!isMet) process.exitCode = 1;
}

async function startUp(repo) {
  const { root: cwd, env } = repo;
  const call = {
    tool_name: 'Bash',
    tool_input: { command: 'git diff main...HEAD -- src | head -100' },
    cwd,
    agent_type: 'reviewer',
  };
  const hook = fields(repo, 'reviewer').hooks.PreToolUse[0].hooks[0].command;
  const emptyRepo = () => ({ cwd: project().root });
  const times = await medians(
    [
      processJob('node', [node, '-e', '0'], { env }),
      processJob('`--help`', [node, CLI, '--help'], { env, expect: 'Usage' }),
      processJob('Create one agent, `--no-probe`', [node, CLI, 'reviewer', '--no-probe'], {
        env,
        status: 0,
        prepare: emptyRepo,
      }),
      processJob('uncached', [node, copyOfPackage(), 'reviewer', '--no-probe'], {
        env,
        status: 0,
        prepare: emptyRepo,
      }),
      processJob('One guard decision, as the hook runs it', ['sh', '-c', hook], {
        cwd,
        env: { ...env, CLAUDE_PROJECT_DIR: cwd },
        input: JSON.stringify(call),
        status: 0,
      }),
    ],
    41,
  );
  const { node: bare, uncached, ...others } = times;
  for (const [index, [work, time]] of Object.entries(others).entries()) {
    report(work, ms(time), time / bare, '× bare Node', { atMost: [1.5, 3.5, 1.7][index] });
  }
  rows.push(
    `| Create one agent, without the saved bytecode | ${ms(uncached)} | ${(uncached / bare).toFixed(2)} × bare Node | |`,
  );
  return bare;
}

async function checking(claudeEnv) {
  const linter = (path) => packagePath('test/bench/node_modules', path);
  const ours = (label, { root, env }) =>
    processJob(label, [node, CLI, 'check'], { cwd: root, env, expect: PLANTED });
  const lines = [];
  for (const [amount, rounds, atLeast] of [
    [10, 21, 2],
    [1000, 9, 1.5],
  ]) {
    const repo = projectOfAgents(amount);
    const options = { cwd: repo.root, env: repo.env, expect: PLANTED };
    const { check, ...others } = await medians(
      [
        ours('check', repo),
        processJob(
          'cclint',
          [node, linter('@carlrannaberg/cclint/bin/cclint.js'), 'agents'],
          options,
        ),
        processJob(
          'claudelint',
          [node, linter('claude-code-lint/bin/claudelint'), 'validate-agents'],
          options,
        ),
        processJob('claude', [NEWEST_CLAUDE.path, 'plugin', 'validate', '.claude/agents'], {
          ...options,
          env: claudeEnv,
        }),
      ],
      rounds,
    );
    const files = `${amount.toLocaleString('en')} files`;
    report(
      `\`check\`, ${files}`,
      ms(check),
      Math.min(...Object.values(others)) / check,
      '× as fast as the fastest linter',
      { atLeast },
    );
    lines.push(`| ${[files, ...[check, ...Object.values(others)].map(ms)].join(' | ')} |`);
  }
  const large = projectOfAgents(10_000);
  const { thousand, tenThousand } = await medians(
    [ours('thousand', projectOfAgents(1000)), ours('tenThousand', large)],
    5,
  );
  report('`check`, 10,000 files', ms(tenThousand), tenThousand / thousand, '× the time for 1,000', {
    atMost: 11,
  });
  large.write({
    'peak.cjs': "process.on('exit', () => console.error(process.resourceUsage().maxRSS));",
  });
  const peak = Number(
    large.run(['check'], { env: { NODE_OPTIONS: '--require ./peak.cjs' } }).stderr,
  );
  report('`check`, 10,000 files', 'peak memory', Math.round((peak * 1024) / 1e6), 'MB', {
    atMost: 300,
  });
  return lines;
}

async function rehearsing(repo) {
  const bare = { label: 'bare', time: () => timeBareDelegation(NEWEST_CLAUDE.path) };
  const all = processJob('all', [node, CLI, 'rehearse', '--claude', NEWEST_CLAUDE.path], {
    cwd: repo.root,
    env: repo.env,
    status: 0,
  });
  const times = await medians([bare, all], 5);
  report(
    '`rehearse`, the four core agents',
    ms(times.all),
    times.all / times.bare,
    '× one bare delegation',
    {
      atMost: 10,
    },
  );
}

function installing() {
  const folder = projectWith(packedTarball(), NODE_PROJECT).path('node_modules');
  const packages = fs.readdirSync(folder).filter((name) => !name.startsWith('.')).length;
  const sizes = fs
    .readdirSync(folder, { recursive: true })
    .map((name) => fs.lstatSync(`${folder}/${name}`));
  report(
    'Installed',
    'size',
    sizes.reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0) / 1e6,
    'MB',
    {
      atMost: 3,
    },
  );
  report('Installed', 'count', packages, 'package', { atMost: 1 });
}

installTools(packagePath('test/tools'));
installTools(packagePath('test/bench'));
npm(['run', '--silent', 'build'], packagePath());
const repo = project(NODE_PROJECT);
create(repo, ...CORE);

const bare = await startUp(repo);
const linters = await withSandbox(repo.env, (sandbox) => checking(newScratchHome(sandbox).env));
await rehearsing(repo);
installing();

console.log(`${cpus().length} cores of ${cpus()[0].model}, ${process.platform}, Node ${process.versions.node}. Bare Node: ${ms(bare)}.

| Work | Measured | Result | Target |
|---|---|---|---|
${rows.join('\n')}

| Agents | \`check\` | \`@carlrannaberg/cclint\` | \`claude-code-lint\` | \`claude plugin validate\` |
|---|---|---|---|---|
${linters.join('\n')}`);
