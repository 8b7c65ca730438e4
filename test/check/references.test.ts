import assert from 'node:assert/strict';
import { test } from 'uvu';
import { findReferences } from '../../generators/agent/references/find.ts';
import { lineNumber, planRenaming } from '../../generators/agent/references/reference.ts';
import { Disk } from '../../generators/shared/disk.ts';
import { displayPath } from '../../generators/shared/paths.ts';
import { projectTarget } from '../../generators/wiring/target.ts';
import { agent, repoWith } from './support.ts';

const hook = (matcher) => ({ matcher, hooks: [{ type: 'command', command: 'true' }] });

/** Files that name `name` in every way, beside look-alikes of "orders" that name no agent. */
function filesNaming(name) {
  const settings = {
    agent: name,
    permissions: { deny: [`Agent(${name})`, 'Bash(orders)', 'Agent(orders-2)'] },
    hooks: {
      SubagentStop: [hook(`x|${name}`), hook(`^(?:${name}|y)$`), hook('ord.*')],
      PreToolUse: [hook('orders')],
    },
  };
  const hooks = `hooks:\n  SubagentStart:\n    - matcher: "${name}"\n      hooks: [{type: command, command: orders}]`;
  return {
    '.claude/settings.json': JSON.stringify(settings, null, 2),
    '.claude/agents/lead.md': agent(
      `tools:\n  - Agent(x, ${name}) # Agent(orders)\nobserver: ${name}`,
      'lead',
    ),
    '.claude/skills/orders/SKILL.md': `---\nname: orders\nagent: '${name}' # orders\n${hooks}\n---\nagent: orders\n`,
    '.claude/skills/orders/more.md': `{"subagent_type": "${name}"}`,
    'api/.claude/commands/go.md': `Task(subagent_type=${name}) for orders.\n- **subagent_type**: \`${name}\`\n`,
    'CLAUDE.md': `Use subagent_type: ${name}\nThe subagent_type: orders are placed by it.\n`,
  };
}

for (const [form, save] of [
  ['plain files', (text) => text],
  ['files with a BOM and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
]) {
  test(`renaming changes each name and nothing else, in ${form}`, () => {
    const saved = (name) =>
      Object.fromEntries(Object.entries(filesNaming(name)).map(([file, t]) => [file, save(t)]));
    const repo = repoWith(saved('orders'));
    const references = findReferences(new Disk(), projectTarget(repo.root));
    const plan = planRenaming(references, 'orders', 'stock-checker');
    assert.deepEqual(
      Object.fromEntries(plan.map(({ path, after }) => [displayPath(path, repo.root), after])),
      saved('stock-checker'),
    );
    assert.equal(lineNumber(references.find(({ kind }) => kind === 'skill')), 3);
  });
}

test.run();
