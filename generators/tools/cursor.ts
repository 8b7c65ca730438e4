import { agentText } from '../agent/frontmatter.ts';
import { holds, type Powers } from '../agent/powers/powers.ts';
import type { Adapter } from './adapter.ts';
import { canEdit } from './limits.ts';

export const cursor: Adapter = {
  id: 'cursor',
  title: 'Cursor',
  signs: ['.cursor', '.cursorrules'],
  format: {
    folder: '.cursor',
    agentsFolder: '.cursor/agents',
    extension: '.md',
    carries: ['background'],
    write({ name, description, prompt, powers }) {
      const readonly = onlyReads(powers);
      const fields = {
        name,
        description,
        model: 'inherit',
        readonly: readonly || undefined,
        is_background: `${powers.fields.background}` === 'true' || undefined,
      };
      const note = readonly
        ? 'It is marked readonly, but has every tool that reads: Cursor has no tool list.'
        : 'It has every tool and can change any file: only its prompt limits it.';
      return { text: agentText(fields, prompt), notes: [note] };
    },
    caveat:
      "This export rests on Cursor's docs, and was not run in Cursor. It cannot carry a guard.",
  },
};

function onlyReads(powers: Powers): boolean {
  const { policy } = powers.guard;
  const hasShell = holds(powers, 'Bash') || holds(powers, 'PowerShell');
  if (!policy) return !hasShell && !canEdit(powers);
  const runsMore = hasShell && (policy.shell === 'work' || policy.run.length > 0);
  const edits = (hasShell || canEdit(powers)) && policy.edit.length > 0;
  return !runsMore && !edits;
}
