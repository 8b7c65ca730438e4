import { spawnSync } from 'node:child_process';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import {
  findImpliedCommands,
  findRunOrders,
} from '../../generators/commands/adopt/plain-orders.ts';
import { findCommands } from '../../generators/commands/adopt/prompt-commands.ts';
import { findNeededTools, findWriteOrders } from '../../generators/commands/adopt/prompt-needs.ts';
import { toPattern } from '../../generators/commands/adopt/refused-calls.ts';
import { posixTest } from '../support/platform.ts';
import { CLI, project, snapshot } from '../support/project.ts';
import { AGENTS, agentText, run } from './support.ts';

function repoWith(agents, files = {}) {
  const entries = Object.entries(agents).map(([name, parts]) => [
    `${AGENTS}/${name}.md`,
    agentText(name, ...parts),
  ]);
  return project({ ...Object.fromEntries(entries), ...files });
}

const adopt = (repo, args, status) => run(repo, ['adopt', ...args, '--yes', '--json'], status).json;

/** Runs the command that a refusal prints, as it stands. */
function follow(repo, { hint }) {
  const command = /npx create-subagent .*/.exec(hint)[0];
  const script = `npx() { shift; node "$0" "$@" --yes --no-probe; }; ${command}`;
  const { status, stderr } = spawnSync('sh', ['-c', script, CLI], {
    cwd: repo.root,
    env: repo.env,
  });
  assert.is(status, 0, String(stderr));
  return command;
}

test('an open shell gets `work` only where the job is to change things', () => {
  const agents = {
    backend: ['tools: Read, Edit, Bash', 'Run `mkdir out`, then `npm run build`.'],
    anything: [''],
    'db-migrator': ['tools: Bash'],
    limited: ['tools: Edit, Bash(make:*)'],
    reviewer: ['tools: Read, Write, Bash'],
    helper: ['tools: Read, Bash\nmemory: project'],
  };
  const adopted = adopt(repoWith(agents), Object.keys(agents)).agents;
  assert.equal(
    adopted.map(({ policy }) => policy.shell),
    ['work', 'work', 'work', 'read-only', 'read-only', 'read-only'],
  );
});

test('it keeps the tools that its prompt needs, and hints at a path that exists', () => {
  const prompt = [
    'Call mcp__browser-tools__takeScreenshot, and ask the docs MCP server.',
    'Never use mcp__db__drop. Save your review to `reviews/{date}.md`.',
  ].join('\n');
  const servers = { docs: { command: 'x' }, db: { command: 'x' } };
  const files = { 'core/a.go': '', '.mcp.json': JSON.stringify({ mcpServers: servers }) };
  const repo = repoWith({ reviewer: ['', prompt], coder: ['tools: Edit'] }, files);
  const [reviewer, coder] = adopt(repo, ['reviewer', 'coder']).agents;
  const list = /^tools: (.*)/m.exec(repo.read(`${AGENTS}/reviewer.md`))[1];
  assert.match(list, 'mcp__browser-tools__takeScreenshot, mcp__docs, Write, Edit');
  assert.not.match(list, 'mcp__db');
  assert.match(reviewer.notices.join(), "--allow-path 'reviews/*.md'");
  assert.match(coder.notices.join(), "--allow-path 'core/**'");
  run(repo, ['check', 'reviewer', '--allow', 'Write reviews/today.md', '--deny', 'make']);
  assert.not.match(run(repo, ['update', '--json']).stdout, '"updated"');
});

posixTest(
  'an agent that could not follow its prompt stays, and the printed command settles it',
  () => {
    const commit = 'Then commit:\n```bash\ngit commit -m "type(scope): description"\n```';
    const repo = repoWith({
      fixer: ['tools: Edit, Bash', `${commit}\nNever run \`git push\`.`],
      tester: ['tools: Bash', 'Run `pytest <file> -v`.'],
      scribe: ['tools: Write', 'Write the rules to `CLAUDE.md`.'],
      lead: ['tools: Bash, Agent', 'Use the Task tool to hand out the work.'],
      installer: ['tools: Write, Bash', 'Save the agent to `.claude/agents/new.md`.'],
    });
    const before = snapshot(repo.root);
    const { agents } = adopt(repo, ['fixer', 'tester', 'scribe', 'lead', 'installer'], 1);
    assert.equal(snapshot(repo.root), before);
    assert.equal(
      agents.map((agent) => follow(repo, agent).replace('npx create-subagent adopt ', '')),
      [
        "fixer --allow-command 'git commit *'",
        "tester --allow-command 'pytest *'",
        "scribe --allow-path '**' --allow-path CLAUDE.md",
        'lead --tools Bash,Agent',
        'installer --hook work',
      ],
    );
    run(repo, ['check', 'fixer', '--allow', 'git commit -m "fix: it"', '--deny', 'git push']);
  },
);

test('naming a preset or denying the command goes ahead, and allows nothing of the prompt', () => {
  for (const flags of [
    ['--hook', 'work'],
    ['--deny-command', 'git push *'],
  ]) {
    const repo = repoWith({ fixer: ['tools: Edit, Bash', 'Run `git push origin main`.'] });
    assert.equal(adopt(repo, ['fixer', ...flags]).agents[0].policy.run, []);
  }
});

test('a command is an order unless it is forbidden, an example, or part of a script to write', () => {
  const prompt = [
    'Do not guess. Run `make a`. Never run `make b`. `make c` is forbidden.',
    'Tools such as `make d` exist. Suggest `make h` to the author. Flag any `make i`.',
    '- **Install:** `make j`',
    '```bash\n# never skip this\nmake e\n```',
    '```bash\n#!/bin/sh\nmake f\n```',
    '## Never\n- `make g`',
  ].join('\n');
  const ordered = findCommands(prompt).filter(({ isOrdered }) => isOrdered);
  assert.equal(
    ordered.map(({ command }) => command),
    ['make a', 'make e'],
  );
});

test('orders to write name files, and prose with a slash does not', () => {
  for (const [prompt, globs] of [
    ['Save the plan as docs/plans/<name>.md.', ['docs/plans/*.md']],
    ['Create a file named `NOTES.md`', ['NOTES.md']],
    ['Store reports in ./out/', ['out/**']],
    ['Save your findings to a markdown file.', ['']],
    ['Write unit/integration tests. Create / update docs.', []],
    ['Do not write to `notes.md`.', []],
  ]) {
    assert.equal(findWriteOrders(prompt), globs, prompt);
  }
  assert.equal(findNeededTools('Track it with TodoWrite in JavaScript.', []), ['TodoWrite']);
});

test('an example becomes a pattern, unless that would open any program or file', () => {
  for (const [entry, pattern = entry] of [
    ['git commit -m "type(scope): description"', 'git commit *'],
    ['gh pr create --fill', 'gh pr create *'],
    ['cd web && npx jest src', 'cd web && npx jest *'],
    ['python scripts/check.py --all', 'python scripts/check.py *'],
    ['git push', 'git push *'],
    ['kubectl -n shop apply -f a.yml'],
    ['npm test'],
    ['python -c "print(1)"'],
    ['rm -rf dist'],
  ]) {
    assert.is(toPattern(entry), pattern);
  }
});

test('a description shows a job that changes things, but not by saying when to call the agent', () => {
  const agents = {
    tuner: ['Finds slow queries, and applies the best index.', 'tools: Bash'],
    scout: ['Suggests fixes and commits to revert. Use after you deploy it.', 'tools: Bash'],
    reviewer: ['Use after implementing a feature.', 'color: red'],
  };
  const files = Object.entries(agents).map(([name, [description, line]]) => [
    `${AGENTS}/${name}.md`,
    `---\nname: ${name}\ndescription: ${description}\n${line}\n---\nHelp.\n`,
  ]);
  const adopted = adopt(project(Object.fromEntries(files)), Object.keys(agents)).agents;
  assert.equal(
    adopted.map(({ policy }) => policy.shell),
    ['work', 'read-only', 'read-only'],
  );
});

test('a list that never counted takes no tool that the prompt needs', () => {
  const repo = repoWith({
    reviewer: ['allowed-tools: Read', 'Save your notes to `notes.md`.'],
    coder: ['allowed-tools: Read, FileEditor'],
  });
  for (const { tools } of adopt(repo, ['reviewer', 'coder']).agents) {
    assert.equal(tools, ['Read', 'Write', 'Edit']);
  }
  const prompt =
    'Search the team-wiki MCP. Use the available MCP tools. Never use the billing MCP.';
  assert.equal(findNeededTools(prompt, []), ['mcp__team-wiki']);
});

test('an order in plain words stands for its commands', () => {
  for (const [prompt, ...names] of [
    ['When the tests pass, commit your work.', 'git add', 'git commit'],
    ['4. **Commit and push**', 'git add', 'git commit', 'git push'],
    ['Push the branch, then open a draft pull request.', 'git push', 'gh pr create'],
    ['- Post your findings as a comment on the PR', 'gh pr comment'],
    ['You do not\nedit files, commit the result, or open a PR.'],
    ['Create a PR description. Read the commit message.'],
    ['Tell the user to review it and push the branch.'],
    ['The release job will push the tags.'],
    ['```\nCommit your work\n```'],
  ]) {
    const found = findImpliedCommands(prompt).map((command) => command.replace(/ [<-].*/, ''));
    assert.equal(found, names, prompt);
  }
  const prompt = 'Run the linter. Never run the build. Run a search for tests.';
  assert.equal(findRunOrders(prompt), ['run the linter']);
});

posixTest(
  'the printed command settles orders in plain words, and quotes over several lines',
  () => {
    const longQuotes = [
      '```bash',
      'git commit -m "Subject',
      'git push is only text here"',
      `gh pr create --body "$(cat <<'EOF'`,
      'Text',
      'EOF',
      ')"',
      'docker compose -f ci.yml up',
      '```',
    ];
    const agents = {
      shipper: ['tools: Edit, Bash', 'Commit your changes and push the branch.'],
      checker: ['tools: Bash', 'Run the tests, and report.'],
      profiler: ['tools: Bash', 'Run the load tests.'],
      quoter: ['tools: Edit, Bash', longQuotes.join('\n')],
      planner: ['tools: Bash, Skill', 'Invoke the `roadmap` skill.'],
      expert: ['tools: Bash', '* Write or edit files in the house style.'],
    };
    const repo = repoWith(agents, { 'package.json': '{"scripts":{"test":"node --test"}}' });
    const refused = adopt(repo, Object.keys(agents), 1).agents;
    assert.equal(
      refused.map((agent) => follow(repo, agent).replace('npx create-subagent adopt ', '')),
      [
        "shipper --allow-command 'git commit *' --allow-command 'git push *'",
        "checker --allow-command 'npm test'",
        'profiler --hook work',
        "quoter --allow-command 'git commit *' --allow-command 'gh pr create *' --allow-command 'docker compose -f ci.yml up'",
        'planner --tools Bash,Skill',
        "expert --hook work --allow-path '**'",
      ],
    );
    run(repo, [
      'check',
      'shipper',
      '--allow',
      'git add -A && git commit -m x && git push -u origin x',
    ]);
    run(repo, ['check', 'quoter', '--allow', 'docker compose -f ci.yml up', '--deny', 'git push']);
  },
);

test.run();
