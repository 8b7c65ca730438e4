import * as assert from 'uvu/assert';
import { fieldsOf } from '../../generators/agent/frontmatter.ts';
import { policyOf } from '../../generators/catalog/render/policy.ts';
import { toolList } from '../../generators/claude/tools.ts';
import { withGuard, withTools } from '../../generators/install/adopt/frontmatter.ts';
import { keepOriginal } from '../../generators/install/adopt/give-back.ts';
import { adoptedRecord } from '../../generators/install/adopt/record.ts';

export const AGENTS = '.claude/agents';

/** An agent file with these further lines of frontmatter. */
export function agentText(name, lines = '', prompt = 'Do the work.') {
  const fields = [`name: ${name}`, 'description: Use when there is work.', lines];
  return `---\n${fields.filter(Boolean).join('\n')}\n---\n${prompt}\n`;
}

/** Adopts a text without touching the disk. */
export function adoptText(text, overrides = {}, more = {}) {
  const { name } = fieldsOf(text);
  const adopted = { file: 'agents/a.md', ...keepOriginal(text), ...more };
  const record = adoptedRecord({ name, adopted, overrides }, 'project');
  const listed = withTools(text, toolList(fieldsOf(record.text).tools));
  const startCheck = overrides.startCheck !== false;
  const edited = record.hook ? withGuard(listed, name, 'project', startCheck) : listed;
  return { text: edited, fields: fieldsOf(edited), policy: policyOf(record), record };
}

/** Runs the real command, and expects this exit code. */
export function run(repo, args, status = 0) {
  const probes = ['adopt', 'update'].includes(args[0]) && !args.includes('--claude');
  const result = repo.run(probes ? [...args, '--no-probe'] : args);
  assert.is(result.status, status, result.output);
  return result;
}
