import * as assert from 'uvu/assert';
import { headOf } from '../../generators/agent/edit/fields.ts';
import { fieldsOf } from '../../generators/agent/frontmatter.ts';
import { policyOf } from '../../generators/catalog/render/policy.ts';
import { adoptedRecord } from '../../generators/install/adopt/record.ts';

export const AGENTS = '.claude/agents';

/** An agent file with these further lines of frontmatter. */
export function agentText(name, lines = '', prompt = 'Do the work.') {
  const fields = [`name: ${name}`, 'description: Use when there is work.', lines];
  return `---\n${fields.filter(Boolean).join('\n')}\n---\n${prompt}\n`;
}

/** Adopts a text without touching the disk. */
export function adoptText(text, overrides = {}, more = {}) {
  const original = headOf(text);
  const adopted = { file: 'agents/a.md', original, ...more };
  const record = adoptedRecord({ name: fieldsOf(text).name, adopted, overrides }, 'project');
  return {
    text: record.text + text.slice(original.length),
    fields: fieldsOf(record.text),
    policy: policyOf(record),
    heads: { original, adopted: record.text },
  };
}

/** Runs the real command, and expects this exit code. */
export function run(repo, args, status = 0) {
  const probes = ['adopt', 'update'].includes(args[0]) && !args.includes('--claude');
  const result = repo.run(probes ? [...args, '--no-probe'] : args);
  assert.is(result.status, status, result.output);
  return result;
}
