import { EDIT_TOOLS, SHELL_TOOLS } from '../claude/tools.ts';
import { managesFiles, type Policy, type RunEntry } from '../guard/index.ts';
import { codeSpan, wrapProse } from './render/markdown.ts';

const READING =
  'Use the shell to read, with commands like `git diff`, `git log`, grep, find, ls, cat and jq, alone or in pipes.';
const SQL =
  'Use the shell to send one reading query at a time to sqlite3 or psql. Never change data or schema.';
const WORKING = 'Run what the job needs inside this checkout. Leave these to whoever called you:';
const NOT_WORK = [
  '- changing history or discarding work: git commit, reset, restore, clean, rebase, a checkout over changes, dropping a stash or a branch;',
  '- reaching beyond the checkout: pushing, publishing, deploying, writing through gh, changing containers or a cloud account, sudo.',
].join('\n');
const AFTER_A_REFUSAL =
  'If a call is refused and the refusal shows an accepted form, use that. Otherwise try no other wording, and report what you could not do.';

/**
 * The policy as orders to the agent. They save it turns on calls that the guard would refuse, and
 * still hold in a tool that runs no hooks.
 */
export function powersForPrompt(policy: Policy | undefined, tools: string[]): string {
  if (!policy) return '';
  const has = (names: string[]): boolean =>
    tools.length === 0 || tools.some((tool) => tool === '*' || names.includes(tool));
  const paragraphs: string[] = [];
  if (has(SHELL_TOOLS)) {
    paragraphs.push(...(policy.shell === 'work' ? workOrders(policy) : allowlistOrders(policy)));
    paragraphs.push(...commandList('Never run these:', policy.deny));
  }
  const edit = has(EDIT_TOOLS) || managesFiles(policy) ? policy.edit : [];
  // `memory` brings the editing tools with it, whatever the allowlist says.
  if (edit.length > 0 || policy.memory) paragraphs.push(editOrders(edit, policy));
  return wrapProse([...paragraphs, AFTER_A_REFUSAL].join('\n\n'));
}

function workOrders({ run }: Policy): string[] {
  return [WORKING, NOT_WORK, ...commandList('You may run these all the same:', run)];
}

function allowlistOrders(policy: Policy): string[] {
  const { shell, run } = policy;
  const reading = shell === 'sql' ? SQL : READING;
  const files = managesFiles(policy)
    ? 'Do not write files from the shell, except with mkdir, mv, cp and rm on the files that you may change.'
    : 'Do not write files from the shell, even temporary ones.';
  if (run.length === 0) {
    return [
      `${reading} Do not run tests, builds, scripts or snippets, or install anything. ${files}`,
    ];
  }
  return [
    ...commandList(`${reading} You may also run these, from the repository root:`, run),
    `Pipe long output into tail or grep. Run no other script or snippet, and install nothing. ${files}`,
  ];
}

function commandList(heading: string, entries: RunEntry[]): string[] {
  if (entries.length === 0) return [];
  const items = entries.map((entry) => {
    if (typeof entry !== 'string') return `- ${codeSpan(entry.exact)}`;
    const command = entry.replace(/ \*$/, '');
    return `- ${codeSpan(command)}${command === entry ? '' : ', with any arguments'}`;
  });
  return [heading, items.join('\n')];
}

function editOrders(globs: string[], { memory, denyPaths, shell }: Policy): string {
  const inCode = (list: string[]): string => list.map(codeSpan).join(', ');
  const isWholeProject = globs.includes('**');
  const places: string[] = [];
  if (isWholeProject) places.push("this project's files");
  else if (globs.length > 0) places.push(`files that match ${inCode(globs)}`);
  if (shell === 'work') places.push('the temporary folder');
  if (memory) places.push('your own memory folder');
  const orders = [`Change only ${places.join(', and ')}.`];
  if (isWholeProject) {
    orders.push(
      'Leave alone `.git` and `.claude`, secrets such as `.env`, instructions to agents, CI workflows and git hooks.',
    );
    const named = globs.filter((glob) => glob !== '**');
    if (named.length > 0) orders.push(`You may change ${inCode(named)} all the same.`);
  }
  if (denyPaths.length > 0) orders.push(`Never change ${inCode(denyPaths)}.`);
  return orders.join(' ');
}
